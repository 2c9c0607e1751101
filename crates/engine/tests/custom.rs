//! Custom resources: how a CRD reaches the workspace, what the server does besides JSON Schema, and generated CRDs.

use manifix_engine::{CrdOptions, File, FixOptions, Place, Role, RuleCode, Version, Workspace};

const CRD: &str = r#"apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: services.shop.example.com}
spec:
  group: shop.example.com
  names: {kind: Service, plural: services}
  scope: Namespaced
  versions:
  - {name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, required: [size], properties: {size: {type: integer}}}
          spec:
            type: object
            required: [mode]
            properties:
              mode: {type: string, enum: [Fast, Safe], default: Safe}
              size: {type: integer, format: int32}
              note: {type: string, nullable: true, minLength: 1}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: object}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              spares: {type: array, items: {type: object, nullable: true, required: [name], properties: {name: {type: string}}}}
              source:
                type: object
                properties: {git: {type: string, format: uri}, image: {type: string}}
                oneOf: [{required: [git]}, {required: [image]}]
              tills:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, floor]
                items:
                  type: object
                  required: [name]
                  properties: {name: {type: string, pattern: '^[\w-.]+$'}, floor: {type: integer, default: 0}}
"#;

fn bare() -> Workspace {
    Workspace::bundled(Version::v1(34))
}

fn with_crd(crd: &str) -> Workspace {
    let mut workspace = bare();
    workspace.add(File::new("crd.yaml", crd).with_role(Role::Context));
    workspace
}

fn workspace() -> Workspace {
    with_crd(CRD)
}

/// Its name would not do for the built-in kind of the same name.
fn resource(rest: &str) -> String {
    format!("apiVersion: shop.example.com/v1\nkind: Service\nmetadata:\n  name: 1.a\n{rest}\n")
}

fn said(workspace: &Workspace, text: &str) -> Vec<String> {
    workspace
        .check_text(text)
        .iter()
        .map(|found| format!("{}: {}", found.code.as_str(), found.message))
        .collect()
}

#[test]
fn takes_what_the_server_takes() {
    let workspace = workspace();
    for rest in [
        "spec: {}",
        "spec: {mode: null, note: null, size: null}",
        "spec: {port: 8589934592}",
        "spec: {extra: {anything: {at: all}}}",
        "spec: {template: {apiVersion: v1, kind: Pod, spec: {}}}",
        "spec: {tills: [{name: a}, {name: a, floor: 1}]}",
        "spec: {spares: [null]}",
        "status: {size: many}",
    ] {
        assert_eq!(said(&workspace, &resource(rest)), [""; 0], "{rest}");
    }
}

#[test]
fn refuses_what_the_server_refuses_and_says_so_once() {
    let workspace = workspace();
    for (rest, expected) in [
        (
            "spec: {mode: Slow}",
            "invalid-enum: `mode` must be `Fast` or `Safe`, not `Slow`.",
        ),
        ("spec: {note: ''}", "schema-constraint: `note` must not be empty."),
        (
            "spec: {size: -1}",
            "schema-constraint: `size` counts replicas, so it must be a whole number from 0 to 2147483647.",
        ),
        (
            "spec: {size: [1, 2]}",
            "wrong-type: `size` must be a whole number, but it is a list.",
        ),
        (
            "spec: {extra: {known: {zzz: 1}}}",
            "unknown-field: `zzz` is not a field of the Known.",
        ),
        (
            "spec: {template: {apiVersion: v1}}",
            "missing-field: `template` needs `kind`.",
        ),
        (
            "spec: {template: {apiVersion: v1, kind: My Pod}}",
            "schema-constraint: `kind` must be a letter and then letters, digits and `-`.",
        ),
        (
            "spec: {spares: [{}]}",
            "missing-field: This item of `spares` needs `name`.",
        ),
        (
            "spec: {source: {}}",
            "schema-constraint: `source` needs `git` or `image`.",
        ),
        (
            "spec: {source: {git: 'a:b', image: b}}",
            "schema-constraint: `source` may have only one of `git` and `image`.",
        ),
        (
            "spec: {source: {git: here}}",
            "schema-constraint: `git` must be an absolute URI or path.",
        ),
        (
            "spec: {tills: [{floor: 1}]}",
            "missing-field: This item of `tills` needs `name`.",
        ),
        (
            "spec: {tills: [{name: é}]}",
            r"schema-constraint: `name` must match the pattern `^[\w-.]+$`.",
        ),
        (
            "spec: {tills: [{name: a}, {name: a, floor: 0}]}",
            "repeated-list-key: This item of `tills` has the same `name` and `floor` as an earlier one.",
        ),
        (
            "status: {zzz: 1}",
            "unknown-field: `zzz` is not a field of the ServiceStatus.",
        ),
    ] {
        assert_eq!(said(&workspace, &resource(rest)), [expected], "{rest}");
    }
}

#[test]
fn a_pattern_that_is_too_large_leaves_only_its_own_values_unchecked() {
    let huge = r"pattern: '^[\pL\pN]{1,1000}$'";
    let fields = format!(
        "              title: {{type: string, maxLength: 3, {huge}}}
              owner: {{type: object, properties: {{id: {{type: string}}}}, not: {{properties: {{id: {{{huge}}}}}}}}}\n"
    );
    let workspace = with_crd(&format!("{CRD}{fields}"));
    let unchecked = "not-checked: Not checked: the CRD's pattern is too large to compile.";
    for (rest, expected) in [
        ("spec: {title: abc}", unchecked),
        ("spec: {owner: {id: a}}", unchecked),
        (
            "spec: {title: abcd}",
            "schema-constraint: `title` must have at most 3 characters.",
        ),
        (
            "spec: {tills: [{name: é}]}",
            r"schema-constraint: `name` must match the pattern `^[\w-.]+$`.",
        ),
    ] {
        assert_eq!(said(&workspace, &resource(rest)), [expected], "{rest}");
    }
}

#[test]
fn a_crd_settles_its_own_kind_and_no_other() {
    let workspace = workspace();
    let code = |from, to| {
        workspace
            .check_text(&resource("").replace(from, to))
            .iter()
            .map(|found| found.code.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(code("/v1", "/v0"), ["unserved-version"]);
    assert_eq!(code("/v1", "/v2"), ["unknown-kind"]);
    assert_eq!(code("Service", "Servise"), ["unknown-kind"]);
    assert_eq!(code("Service", "Basket"), ["not-checked"]);
}

#[test]
fn only_a_namespaced_kind_needs_a_valid_namespace() {
    let codes = |scope| {
        let text = format!(
            "{}---\n{}",
            CRD.replace("Namespaced", scope),
            resource("  namespace: my_team")
        );
        bare()
            .check_text(&text)
            .iter()
            .map(|found| found.code.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (codes("Namespaced"), codes("Cluster")),
        (vec!["invalid-namespace"], vec![])
    );
}

#[test]
fn repairs_reach_custom_kinds() {
    let mended = resource("spec:\n  mode: Fast # why not\n  port: \"0.5\"\n  tills:\n  - name: a\n    floor: 2");
    let flat: String = mended.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    let slips = [
        ("Fast", "fast"),
        ("\"0.5\"", "0.5"),
        ("    floor", "  floor"),
        ("tills", "tils"),
    ];
    for broken in slips
        .map(|(right, wrong)| mended.replace(right, wrong))
        .into_iter()
        .chain([flat])
    {
        assert_eq!(
            workspace().fix_text(&broken, FixOptions::default()).text,
            mended,
            "{broken}"
        );
    }
    // Only the CRD's author knows how its versions differ.
    let old = mended.replace("/v1", "/v0");
    assert_eq!(workspace().fix_text(&old, FixOptions::default()).text, old);
    assert_eq!(
        workspace().fix_text(&old, FixOptions::default().guess(true)).text,
        mended
    );
}

#[test]
fn a_crd_in_the_same_text_counts_for_that_text_alone() {
    let (workspace, wrong) = (bare(), resource("spec: {mode: Slow}"));
    let codes = |text: &str| {
        workspace
            .check_text(text)
            .iter()
            .map(|found| found.code.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(codes(&format!("{CRD}---\n{wrong}")), ["invalid-enum"]);
    assert_eq!(codes(&format!("{wrong}---\n{CRD}")), ["invalid-enum"]);
    assert_eq!(codes(&format!("{}---\n{wrong}", CRD.replace("Fast", "Slow"))), [""; 0]);
    assert_eq!(codes(&wrong), ["not-checked"]);
    let broken = CRD.replace("default: Safe", "default: Sorry");
    assert_eq!(
        codes(&format!("{broken}---\n{wrong}")),
        ["invalid-default", "not-checked"]
    );
}

#[test]
fn a_crd_that_is_too_large_can_lose_its_descriptions_and_nothing_else() {
    let sentence = ["Words <without> end"; 40].join(" ");
    let field = |name| {
        format!(
            "              {name}:\n                description: |-\n                  {sentence}\n                type: string\n"
        )
    };
    let fields: String = (0..300).map(|at| field(format!("field{at}"))).collect();
    let large = format!("{CRD}{fields}");
    let workspace = bare();
    let found = workspace.check_text(&large);
    assert_eq!(
        found
            .iter()
            .map(|found| (found.code.as_str(), found.fixes.len()))
            .collect::<Vec<_>>(),
        [("crd-too-large", 1)]
    );

    let fixed = workspace.fix_text(&large, FixOptions::default().warnings(true).guess(true));
    let bare_fields: String = (0..300)
        .map(|at| format!("              field{at}:\n                type: string\n"))
        .collect();
    assert_eq!((fixed.text, fixed.diagnostics), (format!("{CRD}{bare_fields}"), vec![]));

    let with_sentences = large.replace(
        "|-\n                  Words",
        "|\n                  Short.\n                  Words",
    );
    let fixed = workspace.fix_text(&with_sentences, FixOptions::default().warnings(true).guess(true));
    assert_eq!(
        fixed.text,
        format!(
            "{CRD}{}",
            bare_fields.replace("type:", "description: \"Short.\"\n                type:")
        )
    );
}

#[test]
fn an_inferred_crd_has_a_plain_file_name_and_its_warning_is_on_its_own_sample() {
    let fields: String = (0..10_000).map(|at| format!("field{at}: 1\n")).collect();
    let mut workspace = bare();
    let files = ["kind: A/B".to_owned(), format!("kind: Wide\n{fields}")]
        .map(|rest| workspace.add(File::new("a.yaml", format!("apiVersion: a.io/v1\n{rest}"))));
    let generated = workspace.generate_crds();
    let names: Vec<_> = generated.documents.iter().map(|crd| &crd.file_name).collect();
    assert_eq!(names, ["a.io_a_bs.yaml", "a.io_wides.yaml"]);
    let is_too_large = |file| {
        generated
            .diagnostics
            .iter()
            .any(|found| found.span.file == file && found.code == RuleCode::CrdTooLarge)
    };
    assert_eq!(files.map(is_too_large), [false, true]);
}

#[test]
fn what_the_server_would_refuse_in_a_generated_crd_is_shown_on_its_marker() {
    let vetted = |markers: &str, group: &str| {
        let text = format!("type PetSpec struct {{\n\t// {markers}\n\tName string `json:\"name\"`\n}}\n");
        let mut options = CrdOptions::default();
        options.group = Some(group.into());
        let mut workspace = bare();
        workspace.set_crd_options(options);
        workspace.add(File::new("types.go", &text));
        workspace
            .generate_crds()
            .diagnostics
            .iter()
            .map(|it| format!("{} at {}", it.code.as_str(), it.span.span().of(&text)))
            .collect::<Vec<_>>()
    };
    let default = "+kubebuilder:validation:Enum=Rex;Tom\n\t// +kubebuilder:default=";
    assert_eq!(
        vetted(&format!("{default}Rex"), "pets.k8s.io"),
        ["unapproved-group at PetSpec"]
    );
    assert_eq!(
        vetted(&format!("{default}Bob"), "a.example"),
        ["invalid-default at Bob"]
    );
    assert_eq!(
        vetted("+kubebuilder:validation:XValidation:rule=\"self >\"", "a.example"),
        ["invalid-cel at >"]
    );
    assert_eq!(vetted("+optional", "pets"), ["invalid-crd-name at PetSpec"]);
}

/// A CRD with CEL rules on a field, on the spec and on the whole object, and a resource with `rest` after its header.
fn with_rules(rest: &str) -> (Workspace, String) {
    let crd = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.shop.example.com}
spec:
  group: shop.example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations: [{rule: self.spec.workers != 99, message: not 99}]
        properties:
          spec:
            type: object
            x-kubernetes-validations:
            - {rule: self.workers <= self.limit, message: over the limit}
            - {rule: self.workers % 2 == 0, message: odd}
            properties:
              limit: {type: integer}
              topic: {type: string}
              workers: {type: integer, default: 2, x-kubernetes-validations: [{rule: self < 50, message: too many}]}
";
    (
        with_crd(crd),
        format!("apiVersion: shop.example.com/v1\nkind: Queue\n{rest}"),
    )
}

#[test]
fn every_failing_cel_rule_is_reported() {
    let (workspace, text) = with_rules("metadata:\n  name: a\nspec:\n  limit: 4\n  workers: 99\n");
    let mut found = said(&workspace, &text);
    found.sort();
    assert_eq!(
        found,
        [
            "cel-rule: not 99.",
            "cel-rule: odd.",
            "cel-rule: over the limit.",
            "cel-rule: too many."
        ]
    );
    // Rules on a value that does not fit its schema would only repeat that fault.
    assert_eq!(workspace.check_text(&text.replace("99", "many")).len(), 1);
}

#[test]
fn a_field_gets_the_same_fix_whether_or_not_its_value_breaks_a_cel_rule() {
    for broken in [
        "workers: N\nmetadata:\n  name: a\nspec:\n  limit: 4\n",
        "metadata:\n  name: a\n  workers: N\nspec:\n  limit: 4\n",
        "metadata:\n  name: a\nspec:\n  limit: 4\nworkers: N\n",
        "metadata:\n  name: a\nspec:\n  limit: 4\n  wrokers: N\n",
        "metadata:\n  name: a\nspec:\n  limit: 4\n  workers: \"N\"\n",
    ] {
        let best_fix = |value: &str| {
            let (workspace, text) = with_rules(&broken.replace('N', value));
            let found = workspace
                .check_text(&text)
                .into_iter()
                .find(|found| found.code != RuleCode::CelRule)
                .unwrap();
            (
                found.code.as_str(),
                found.fixes.first().map(|fix| (fix.title.clone(), fix.sure)),
            )
        };
        assert!(best_fix("4").1.is_some(), "{broken}");
        assert_eq!(
            [best_fix("6"), best_fix("99")],
            [best_fix("4"), best_fix("4")],
            "{broken}"
        );
    }
}

#[test]
fn a_group_under_k8s_io_draws_a_warning_until_the_kind_has_its_approval() {
    let warnings = |markers: &str| {
        let text = format!("// +groupName=pets.k8s.io\npackage v1\n\n{markers}type PetSpec struct{{}}\n");
        let mut workspace = bare();
        workspace.add(File::new("types.go", &text));
        let generated = workspace.generate_crds();
        assert!(!generated.has_errors() && generated.documents.len() == 1);
        Vec::from_iter(
            generated
                .diagnostics
                .iter()
                .map(|it| format!("{} at {}", it.code.as_str(), it.span.span().of(&text))),
        )
    };
    assert_eq!(warnings(""), ["unapproved-group at pets.k8s.io"]);
    let approval = "// +kubebuilder:metadata:annotations=\"api-approved.kubernetes.io=https://example.com/1\"\n";
    assert_eq!(warnings(approval), [""; 0]);
}

#[test]
fn dropping_descriptions_is_advised_only_while_there_are_some() {
    let fields: String = (0..6)
        .map(|at| format!("\tT{at} corev1.PodTemplateSpec `json:\"t{at}\"`\n"))
        .collect();
    let text = format!("type FleetSpec struct {{\n{fields}}}\n");
    let generate = |max_desc_len| {
        let mut options = CrdOptions::default();
        options.max_desc_len = max_desc_len;
        let mut workspace = bare();
        workspace.set_crd_options(options);
        workspace.add(File::new("types.go", &text));
        workspace.generate_crds().clone()
    };
    assert!(
        generate(None).diagnostics[0]
            .message
            .contains("Set the description length to 0")
    );
    let without = generate(Some(0));
    assert!(without.diagnostics[0].message.contains("Embed fewer or smaller types"));
    assert!(said(&bare(), &without.text())[0].contains("Give it fewer fields"));
}
