//! Custom resources: how a CRD reaches the engine, what the server does besides JSON Schema, and generated CRDs.

use manifix_engine::{CrdOptions, Crds, Engine, FixOptions, SourceFile, Version};
use manifix_schema::bundled_pack;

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

fn bare() -> Engine {
    Engine::new(bundled_pack(Version::v1(34))).unwrap()
}

fn engine() -> Engine {
    let mut crds = Crds::default();
    crds.read(CRD).unwrap();
    bare().with_crds(&crds)
}

/// Its name would not do for the built-in kind of the same name.
fn resource(rest: &str) -> String {
    format!("apiVersion: shop.example.com/v1\nkind: Service\nmetadata:\n  name: 1.a\n{rest}\n")
}

fn said(engine: &Engine, text: &str) -> Vec<String> {
    engine.check(text).iter().map(|found| format!("{}: {}", found.code, found.message)).collect()
}

#[test]
fn takes_what_the_server_takes() {
    let engine = engine();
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
        assert_eq!(said(&engine, &resource(rest)), [""; 0], "{rest}");
    }
}

#[test]
fn refuses_what_the_server_refuses_and_says_so_once() {
    let engine = engine();
    for (rest, expected) in [
        ("spec: {mode: Slow}", "invalid-enum: `mode` must be `Fast` or `Safe`, not `Slow`."),
        ("spec: {note: ''}", "schema-constraint: `note` must not be empty."),
        (
            "spec: {size: -1}",
            "schema-constraint: `size` counts replicas, so it must be a whole number from 0 to 2147483647.",
        ),
        ("spec: {size: [1, 2]}", "wrong-type: `size` must be a whole number, but it is a list."),
        ("spec: {extra: {known: {zzz: 1}}}", "unknown-field: `zzz` is not a field of the Known."),
        ("spec: {template: {apiVersion: v1}}", "missing-field: `template` needs `kind`."),
        (
            "spec: {template: {apiVersion: v1, kind: My Pod}}",
            "schema-constraint: `kind` must be a letter and then letters, digits and `-`.",
        ),
        ("spec: {spares: [{}]}", "missing-field: This item of `spares` needs `name`."),
        ("spec: {source: {}}", "schema-constraint: `source` needs `git` or `image`."),
        (
            "spec: {source: {git: 'a:b', image: b}}",
            "schema-constraint: `source` may have only one of `git` and `image`.",
        ),
        ("spec: {source: {git: here}}", "schema-constraint: `git` must be an absolute URI or path."),
        ("spec: {tills: [{floor: 1}]}", "missing-field: This item of `tills` needs `name`."),
        ("spec: {tills: [{name: é}]}", r"schema-constraint: `name` must match the pattern `^[\w-.]+$`."),
        (
            "spec: {tills: [{name: a}, {name: a, floor: 0}]}",
            "repeated-list-key: This item of `tills` has the same `name` and `floor` as an earlier one.",
        ),
        ("status: {zzz: 1}", "unknown-field: `zzz` is not a field of the ServiceStatus."),
    ] {
        assert_eq!(said(&engine, &resource(rest)), [expected], "{rest}");
    }
}

#[test]
fn a_pattern_that_is_too_large_leaves_only_its_own_values_unchecked() {
    let huge = r"pattern: '^[\pL\pN]{1,1000}$'";
    let fields = format!(
        "              title: {{type: string, maxLength: 3, {huge}}}
              owner: {{type: object, properties: {{id: {{type: string}}}}, not: {{properties: {{id: {{{huge}}}}}}}}}\n"
    );
    let mut crds = Crds::default();
    crds.read(&format!("{CRD}{fields}")).unwrap();
    let engine = bare().with_crds(&crds);
    let unchecked = "not-checked: Not checked: the CRD's pattern is too large to compile.";
    for (rest, expected) in [
        ("spec: {title: abc}", unchecked),
        ("spec: {owner: {id: a}}", unchecked),
        ("spec: {title: abcd}", "schema-constraint: `title` must have at most 3 characters."),
        ("spec: {tills: [{name: é}]}", r"schema-constraint: `name` must match the pattern `^[\w-.]+$`."),
    ] {
        assert_eq!(said(&engine, &resource(rest)), [expected], "{rest}");
    }
}

#[test]
fn a_crd_settles_its_own_kind_and_no_other() {
    let engine = engine();
    let code =
        |from, to| engine.check(&resource("").replace(from, to)).iter().map(|found| found.code).collect::<Vec<_>>();
    assert_eq!(code("/v1", "/v0"), ["unserved-version"]);
    assert_eq!(code("/v1", "/v2"), ["unknown-kind"]);
    assert_eq!(code("Service", "Servise"), ["unknown-kind"]);
    assert_eq!(code("Service", "Basket"), ["not-checked"]);
}

#[test]
fn only_a_namespaced_kind_needs_a_valid_namespace() {
    let codes = |scope| {
        let text = format!("{}---\n{}", CRD.replace("Namespaced", scope), resource("  namespace: my_team"));
        bare().check(&text).iter().map(|found| found.code).collect::<Vec<_>>()
    };
    assert_eq!((codes("Namespaced"), codes("Cluster")), (vec!["invalid-namespace"], vec![]));
}

#[test]
fn repairs_reach_custom_kinds() {
    let mended = resource("spec:\n  mode: Fast # why not\n  port: \"0.5\"\n  tills:\n  - name: a\n    floor: 2");
    let flat: String = mended.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    let slips = [("Fast", "fast"), ("\"0.5\"", "0.5"), ("    floor", "  floor"), ("tills", "tils")];
    for broken in slips.map(|(right, wrong)| mended.replace(right, wrong)).into_iter().chain([flat]) {
        assert_eq!(engine().fix(&broken, FixOptions::default()).text, mended, "{broken}");
    }
    // Only the CRD's author knows how its versions differ.
    let old = mended.replace("/v1", "/v0");
    assert_eq!(engine().fix(&old, FixOptions::default()).text, old);
    assert_eq!(engine().fix(&old, FixOptions::default().guess(true)).text, mended);
}

#[test]
fn a_crd_in_the_same_text_counts_for_that_text_alone() {
    let (engine, wrong) = (bare(), resource("spec: {mode: Slow}"));
    let codes = |text: &str| engine.check(text).iter().map(|found| found.code).collect::<Vec<_>>();
    assert_eq!(codes(&format!("{CRD}---\n{wrong}")), ["invalid-enum"]);
    assert_eq!(codes(&format!("{wrong}---\n{CRD}")), ["invalid-enum"]);
    assert_eq!(codes(&format!("{}---\n{wrong}", CRD.replace("Fast", "Slow"))), [""; 0]);
    assert_eq!(codes(&wrong), ["not-checked"]);
    let broken = CRD.replace("default: Safe", "default: Sorry");
    assert_eq!(codes(&format!("{broken}---\n{wrong}")), ["invalid-default", "not-checked"]);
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
    let engine = bare();
    let found = engine.check(&large);
    assert_eq!(found.iter().map(|found| (found.code, found.fixes.len())).collect::<Vec<_>>(), [("crd-too-large", 1)]);

    let fixed = engine.fix(&large, FixOptions::default().warnings(true).guess(true));
    let bare_fields: String =
        (0..300).map(|at| format!("              field{at}:\n                type: string\n")).collect();
    assert_eq!((fixed.text, fixed.diagnostics), (format!("{CRD}{bare_fields}"), vec![]));

    let with_sentences =
        large.replace("|-\n                  Words", "|\n                  Short.\n                  Words");
    let fixed = engine.fix(&with_sentences, FixOptions::default().warnings(true).guess(true));
    assert_eq!(
        fixed.text,
        format!("{CRD}{}", bare_fields.replace("type:", "description: \"Short.\"\n                type:"))
    );
}

#[test]
fn an_inferred_crd_has_a_plain_file_name_and_its_warning_is_on_its_own_sample() {
    let fields: String = (0..10_000).map(|at| format!("field{at}: 1\n")).collect();
    let files = ["kind: A/B".to_owned(), format!("kind: Wide\n{fields}")]
        .map(|rest| SourceFile::new("a.yaml", format!("apiVersion: a.io/v1\n{rest}")));
    let generated = bare().generate_crds(&files, &CrdOptions::default(), None);
    let names: Vec<_> = generated.documents.iter().map(|crd| &crd.file_name).collect();
    assert_eq!(names, ["a.io_a_bs.yaml", "a.io_wides.yaml"]);
    let is_too_large = |file: usize| generated.diagnostics[file].iter().any(|found| found.code == "crd-too-large");
    assert_eq!([0, 1].map(is_too_large), [false, true]);
}

#[test]
fn what_the_server_would_refuse_in_a_generated_crd_is_shown_on_its_marker() {
    let vetted = |markers: &str, group: &str| {
        let text = format!("type PetSpec struct {{\n\t// {markers}\n\tName string `json:\"name\"`\n}}\n");
        let (files, mut options) = ([SourceFile::new("types.go", &text)], CrdOptions::default());
        options.group = Some(group.into());
        let found = bare().generate_crds(&files, &options, None).diagnostics.remove(0);
        found.iter().map(|it| format!("{} at {}", it.code, it.span.of(&text))).collect::<Vec<_>>()
    };
    let default = "+kubebuilder:validation:Enum=Rex;Tom\n\t// +kubebuilder:default=";
    assert_eq!(vetted(&format!("{default}Rex"), "pets.k8s.io"), [""; 0]);
    assert_eq!(vetted(&format!("{default}Bob"), "a.example"), ["invalid-default at Bob"]);
    assert_eq!(vetted("+kubebuilder:validation:XValidation:rule=\"self >\"", "a.example"), ["invalid-cel at self >"]);
    assert_eq!(vetted("+optional", "pets"), ["invalid-crd-name at PetSpec"]);
}
