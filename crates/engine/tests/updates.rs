//! Objects beside their earlier versions: what is refused, what is paired with what, and where it is shown.

use std::sync::LazyLock;

use anstream::adapter::strip_str;
use manifix_engine::{File, FileId, Files, FixOptions, Role, RuleCode, Severity, Version, Workspace, terminal};
use manifix_update::{Case, Expected};
use serde_json::{Value, json};

static EMPTY: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::v1(34)));

type Texts<'a> = &'a [(&'a str, &'a str)];

fn workspace_of(empty: &Workspace, earlier: Texts, new: Texts) -> (Workspace, Vec<FileId>) {
    let mut previous = empty.clone();
    for (path, text) in earlier {
        previous.add(File::found(*path, text).with_name(format!("earlier:{path}")));
    }
    let mut workspace = empty.clone();
    let files = new
        .iter()
        .map(|(path, text)| workspace.add(File::found(*path, text)))
        .collect();
    workspace.set_previous(Some(previous));
    (workspace, files)
}

/// Each diagnostic as `file: severity code: underlined text`.
fn found(earlier: Texts, new: Texts) -> Vec<String> {
    let (workspace, files) = workspace_of(&EMPTY, earlier, new);
    let mut lines = Vec::new();
    for diagnostic in files.into_iter().flat_map(|file| workspace.check(file)) {
        let span = diagnostic.span;
        let text = &workspace.text(span.file)[span.start..span.end];
        lines.push(format!(
            "{}: {:?} {}: {text}",
            workspace.name(span.file),
            diagnostic.severity,
            diagnostic.code
        ));
    }
    lines
}

fn printed(empty: &Workspace, earlier: Texts, new: Texts) -> String {
    let (workspace, files) = workspace_of(empty, earlier, new);
    let mut styled = Vec::new();
    for file in files {
        terminal::print(&mut styled, &workspace, &workspace.check(file)).unwrap();
    }
    strip_str(str::from_utf8(&styled).unwrap()).to_string()
}

fn binding(namespace: &str, role: &str) -> String {
    format!(
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {{name: a, namespace: '{namespace}'}}\n\
         roleRef: {{kind: ClusterRole, name: {role}}}\n"
    )
}

fn empty_for_cases(version: Version) -> Workspace {
    let mut workspace = Workspace::bundled(version);
    workspace.add(File::new("crd.yaml", Case::CRD).with_role(Role::Context));
    workspace
}

/// The earlier manifest and the new one. An object that was not applied stands only for itself, as a live one does.
fn texts_of(case: &Case) -> [String; 2] {
    let mut earlier = case.earlier();
    if !case.was_applied {
        earlier["metadata"]["uid"] = json!("1");
    }
    [earlier, case.new_manifest()].map(|manifest| manifix_yaml::emit::document(&manifest))
}

#[test]
fn each_case_holds_in_the_usual_version_and_at_the_ends_of_its_range() {
    let workspaces: Vec<Workspace> = Version::all().map(empty_for_cases).collect();
    let mut failures = String::new();
    for case in manifix_update::cases() {
        let (first, last) = case.versions().into_inner();
        let versions = [
            first.max(Version::OLDEST),
            EMPTY.version().clamp(first, last),
            last.min(Version::NEWEST),
        ];
        let [earlier, new] = texts_of(case);
        for empty in workspaces
            .iter()
            .filter(|workspace| versions.contains(&workspace.version()))
        {
            let (workspace, files) = workspace_of(empty, &[("a.yaml", &earlier)], &[("a.yaml", &new)]);
            let mut diagnostics = workspace.check(files[0]);
            diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Warning);
            let expected = match case.expected {
                Expected::Accepted => None,
                Expected::Refused(code) => Some(code),
                Expected::Unknown => Some(RuleCode::NotChecked),
            };
            if !diagnostics.iter().map(|diagnostic| diagnostic.code).eq(expected) {
                failures += &format!("{earlier}---\n{new}in {}: {diagnostics:?}\n\n", empty.version());
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn what_a_user_sees_of_the_cases() {
    let empty = empty_for_cases(EMPTY.version());
    let mut snapshot = String::new();
    let in_version = manifix_update::cases().filter(|case| case.versions().contains(&empty.version()));
    for case in in_version.filter(|case| case.expected != Expected::Accepted) {
        let [earlier, new] = texts_of(case);
        snapshot += &printed(&empty, &[("a.yaml", &earlier)], &[("a.yaml", &new)]);
    }
    insta::assert_snapshot!(snapshot);
}

#[test]
fn a_namespace_may_be_left_out_on_either_side() {
    for (earlier, new, is_refused) in [("", "shop", true), ("shop", "", true), ("shop", "bank", false)] {
        let lines = found(
            &[("a.yaml", &binding(earlier, "view"))],
            &[("a.yaml", &binding(new, "edit"))],
        );
        assert_eq!(lines.len(), usize::from(is_refused), "{earlier} to {new}");
    }
    let in_two = [binding("shop", "view"), binding("bank", "edit")].join("---\n");
    let lines = found(&[("live.yaml", &in_two)], &[("a.yaml", &binding("", "edit"))]);
    assert_eq!(lines, ["a.yaml: Info not-checked: a"]);
}

#[test]
fn each_environment_is_compared_with_itself() {
    let (view, edit) = (binding("", "view"), binding("", "edit"));
    let earlier = [("old/dev/a.yaml", edit.as_str()), ("old/prod/a.yaml", &view)];
    let new = [
        ("dev/a.yaml", edit.as_str()),
        ("prod/a.yaml", &view),
        ("test/a.yaml", &edit),
    ];
    assert!(found(&earlier, &new).is_empty());

    let moved = [("dev/a.yaml", edit.as_str()), ("prod/access/binding.yaml", &edit)];
    assert_eq!(
        found(&earlier, &moved),
        ["prod/access/binding.yaml: Error immutable-field: edit"]
    );
}

#[test]
fn a_manifest_with_errors_is_not_compared() {
    let broken = binding("", "view").replace("ClusterRole,", "Clusterrole,");
    assert!(found(&[("a.yaml", &broken)], &[("a.yaml", &binding("", "view"))]).is_empty());
    assert_eq!(
        found(&[("a.yaml", &binding("", "view"))], &[("a.yaml", &broken)]).len(),
        1
    );
}

#[test]
fn an_object_that_its_tool_creates_again_may_change() {
    let hook = binding("", "edit").replace("name: a,", "name: a, annotations: {helm.sh/hook: pre-upgrade},");
    assert!(found(&[("a.yaml", &binding("", "view"))], &[("a.yaml", &hook)]).is_empty());
}

#[test]
fn a_placeholder_hides_whether_a_value_has_changed() {
    let lines = found(
        &[("a.yaml", &binding("", "view"))],
        &[("a.yaml", &binding("", "'${ROLE}'"))],
    );
    assert_eq!(lines, ["a.yaml: Info not-checked: '${ROLE}'"]);
}

#[test]
fn no_fix_takes_a_change_back() {
    let new = binding("", "edit");
    let (mut workspace, files) = workspace_of(&EMPTY, &[("a.yaml", &binding("", "view"))], &[("a.yaml", &new)]);
    workspace.fix(&files, FixOptions::default().guess(true).warnings(true));
    assert_eq!(workspace.text(files[0]), new);

    workspace.change(files[0], binding("", "view"));
    assert!(workspace.check(files[0]).is_empty());
}

fn live_list(mut object: Value, last_applied: Option<&Value>) -> String {
    object["metadata"]["uid"] = json!("1");
    object["metadata"]["resourceVersion"] = json!("20");
    if let Some(manifest) = last_applied {
        let annotation = manifest.to_string();
        object["metadata"]["annotations"] = json!({"kubectl.kubernetes.io/last-applied-configuration": annotation});
    }
    json!({"apiVersion": "v1", "kind": "List", "items": [object]}).to_string()
}

#[test]
fn a_live_object_loses_only_what_was_applied() {
    let class = |parameters| {
        json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "a"},
               "provisioner": "a", "parameters": parameters})
    };
    let earlier = class(json!({"a": "1", "b": "2"}));
    let new = class(json!({"a": "1"})).to_string();
    let lines = |last_applied| {
        found(
            &[("live.yaml", &live_list(earlier.clone(), last_applied))],
            &[("a.yaml", &new)],
        )
    };
    assert!(lines(None).is_empty());
    assert_eq!(lines(Some(&earlier)).len(), 1);
}

#[test]
fn a_live_claim_tells_whether_it_is_bound() {
    let claim = |size, phase| {
        json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "a"},
               "spec": {"accessModes": ["ReadWriteOnce"], "storageClassName": "a",
                        "resources": {"requests": {"storage": size}}},
               "status": {"phase": phase}})
    };
    let new = claim("2Gi", "").to_string();
    let lines = |phase| {
        found(
            &[("live.yaml", &live_list(claim("1Gi", phase), None))],
            &[("a.yaml", &new)],
        )
    };
    assert_eq!(lines("Pending"), ["a.yaml: Error immutable-field: \"2Gi\""]);
    assert_eq!(lines("Bound"), ["a.yaml: Info not-checked: \"2Gi\""]);
}

#[test]
fn an_older_export_is_stale_and_a_newer_one_is_not() {
    let export = |version| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "resourceVersion": version}});
    let is_stale = |version| {
        let lines = found(
            &[("live.yaml", &live_list(export(""), None))],
            &[("a.yaml", &export(version).to_string())],
        );
        lines.iter().any(|line| line.contains("stale-export"))
    };
    assert!(is_stale("9"));
    assert!(!is_stale("20") && !is_stale("100"));
}

#[test]
fn the_earlier_value_of_a_secret_is_never_shown() {
    let secret = |value| {
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nimmutable: true\ndata:\n  key: {value}\n")
    };
    let shown = printed(&EMPTY, &[("a.yaml", &secret("b2xk"))], &[("a.yaml", &secret("bmV3"))]);
    assert!(shown.contains("immutable-field") && !shown.contains("b2xk"), "{shown}");
}

/// A CRD whose `spec` has this schema.
fn crd(spec: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: carts.example.com}}
spec:
  group: example.com
  names: {{kind: Cart, plural: carts}}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {{type: object, {spec}}}
"
    )
}

#[test]
fn a_value_that_breaks_a_tightened_schema_passes_while_it_stays() {
    let tight = crd("properties: {size: {type: integer, maximum: 5}, note: {type: string}}");
    let cart = |spec| format!("apiVersion: example.com/v1\nkind: Cart\nmetadata: {{name: a}}\nspec: {spec}\n");
    let severity = |minor, spec| {
        let mut empty = Workspace::bundled(Version::v1(minor));
        empty.add(File::new("crd.yaml", &tight).with_role(Role::Context));
        let (workspace, files) = workspace_of(&empty, &[("a.yaml", &cart("{size: 9}"))], &[("a.yaml", &cart(spec))]);
        Vec::from_iter(workspace.check(files[0]).iter().map(|diagnostic| diagnostic.severity))
    };
    assert_eq!(severity(30, "{size: 9, note: a}"), [Severity::Warning]);
    assert_eq!(severity(29, "{size: 9, note: a}"), [Severity::Error]);
    assert_eq!(severity(30, "{size: 8}"), [Severity::Error]);
}

#[test]
fn a_broken_rule_is_placed_on_the_change_that_breaks_it() {
    let rules = crd(
        "properties: {a: {type: integer}, b: {type: integer}}, x-kubernetes-validations: [{rule: self.b == oldSelf.b}]",
    );
    let file =
        |spec| format!("{rules}---\napiVersion: example.com/v1\nkind: Cart\nmetadata: {{name: a}}\nspec: {spec}\n");
    let lines = found(
        &[("a.yaml", &file("{a: 1, b: 2}"))],
        &[("a.yaml", &file("{a: 3, b: 4}"))],
    );
    assert_eq!(lines, ["a.yaml: Error cel-rule: 4"]);
}

#[test]
fn changes_to_a_crd_that_break_it_and_those_that_do_not() {
    let field = |schema| crd(&format!("properties: {{a: {{{schema}}}}}"));
    let breaking = [
        (field("type: string"), crd("properties: {b: {type: string}}")),
        (field("type: string"), field("type: integer")),
        (
            field("type: string"),
            crd("required: [a], properties: {a: {type: string}}"),
        ),
        (field("type: integer, maximum: 9"), field("type: integer, maximum: 5")),
        (field("type: string"), field("type: string, minLength: 1")),
        (field("type: string, enum: [a, b]"), field("type: string, enum: [a, c]")),
        (field("type: string"), field("type: string, enum: [a]")),
        (field("type: string"), field("type: string, pattern: ^a")),
        (field("type: string"), field("type: string, allOf: [{maxLength: 3}]")),
        (
            field("type: string"),
            field("type: string, oneOf: [{pattern: ^a}, {pattern: ^b}]"),
        ),
        (field("type: string"), field("type: string, not: {pattern: ^a}")),
        (field("type: string, default: a"), field("type: string, default: b")),
        (
            field("type: object, x-kubernetes-preserve-unknown-fields: true"),
            field("type: object"),
        ),
        (
            field("type: integer"),
            field("type: integer, x-kubernetes-validations: [{rule: self > 1}]"),
        ),
        (
            field("type: string"),
            field("type: string").replace("served: true", "served: false"),
        ),
    ];
    let mut snapshot = String::new();
    for (earlier, new) in breaking {
        let (workspace, files) = workspace_of(&EMPTY, &[("a.yaml", &earlier)], &[("a.yaml", &new)]);
        let [warning] = &workspace.check(files[0])[..] else {
            panic!("not one diagnostic for {new}")
        };
        assert_eq!(warning.code, RuleCode::BreakingCrdChange);
        snapshot += &format!("{}: {}\n", &new[warning.span.start..warning.span.end], warning.message);
    }
    insta::assert_snapshot!(snapshot);

    let harmless = [
        (field("type: integer"), field("type: number")),
        (field("type: integer"), field("x-kubernetes-int-or-string: true")),
        (
            field("type: integer, maximum: 5"),
            field("type: integer, maximum: 9, format: int64"),
        ),
        (
            field("type: string, enum: [a]"),
            field("type: string, enum: [b, a], minLength: 0, description: New."),
        ),
        (field("type: string"), crd("x-kubernetes-preserve-unknown-fields: true")),
        (
            field("type: string"),
            crd("required: [a], properties: {a: {type: string, default: a}}"),
        ),
        (
            field("type: string"),
            crd("properties: {a: {type: string}, b: {type: object, required: [c], properties: {c: {type: string}}}}"),
        ),
    ];
    for (earlier, new) in harmless {
        assert_eq!(found(&[("a.yaml", &earlier)], &[("a.yaml", &new)]), [""; 0], "{new}");
    }
}

fn go_types(item_fields: &str) -> String {
    format!(
        "// +groupName=example.com
package v1

import metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"

// +kubebuilder:object:root=true
type Cart struct {{
	metav1.TypeMeta   `json:\",inline\"`
	metav1.ObjectMeta `json:\"metadata,omitempty\"`
	Spec CartSpec `json:\"spec\"`
}}

type CartSpec struct {{
	Items []Item `json:\"items\"`
	Gift  *Item  `json:\"gift,omitempty\"`
}}

type Item struct {{
	{item_fields}
}}
"
    )
}

#[test]
fn a_change_to_go_types_is_shown_once_on_its_field() {
    let earlier = go_types("Count int32 `json:\"count,omitempty\"`\n\tNote string `json:\"note,omitempty\"`");
    let new = go_types("Count string `json:\"count,omitempty\"`");
    assert_eq!(
        found(&[("api/v1/types.go", &earlier)], &[("api/v1/types.go", &new)]),
        [
            "api/v1/types.go: Warning breaking-crd-change: Item",
            "api/v1/types.go: Warning breaking-crd-change: Count"
        ]
    );
    let running = crd("properties: {colour: {type: string}}, required: [items]");
    let lines = found(&[("live.yaml", &running)], &[("api/v1/types.go", &new)]);
    assert!(
        lines.contains(&"api/v1/types.go: Warning breaking-crd-change: CartSpec".to_owned()),
        "{lines:?}"
    );
}

#[test]
fn an_overlay_is_compared_with_itself_and_with_no_other() {
    let base = binding("", "view");
    let overlay = |role: &str| {
        format!(
            "resources: [../base]\npatches:\n- target: {{kind: RoleBinding}}\n  patch: |\n    \
             - {{op: replace, path: /roleRef/name, value: {role}}}\n"
        )
    };
    let (edit, admin) = (overlay("edit"), overlay("admin"));
    let shared = [
        ("base/a.yaml", base.as_str()),
        ("base/kustomization.yaml", "resources: [a.yaml]\n"),
    ];
    let with = |overlays: &[(&'static str, &'_ str)], earlier: &[(&'static str, &'_ str)]| {
        found(&[&shared[..], earlier].concat(), &[&shared[..], overlays].concat())
    };
    let earlier = [
        ("dev/kustomization.yaml", admin.as_str()),
        ("prod/kustomization.yaml", &edit),
    ];
    assert_eq!(
        with(
            &[("prod/kustomization.yaml", &edit), ("test/kustomization.yaml", &edit)],
            &earlier
        ),
        [""; 0]
    );
    assert_eq!(
        with(
            &[("dev/kustomization.yaml", &admin), ("prod/kustomization.yaml", &admin)],
            &earlier
        ),
        ["prod/kustomization.yaml: Error immutable-field: admin"]
    );
}

#[test]
fn a_chart_is_rendered_on_both_sides() {
    let template = "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata:\n  name: {{ .Release.Name }}\n\
        roleRef:\n  kind: ClusterRole\n  name: {{ .Values.role }}\n";
    let chart = |values| {
        [
            ("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
            ("web/values.yaml", values),
            ("web/templates/binding.yaml", template),
        ]
    };
    assert_eq!(found(&chart("role: view\n"), &chart("role: view\n")), [""; 0]);
    assert_eq!(
        found(&chart("role: view\n"), &chart("role: edit\n")),
        ["web/values.yaml: Error immutable-field: edit"]
    );
}

#[test]
fn the_two_names_of_an_ingress_class_may_differ_in_an_update() {
    let earlier = "apiVersion: networking.k8s.io/v1\nkind: Ingress\n\
        metadata: {name: a, annotations: {kubernetes.io/ingress.class: old}}\n\
        spec:\n  defaultBackend: {service: {name: a, port: {number: 80}}}\n";
    let new = format!("{earlier}  ingressClassName: new\n");
    assert_eq!(found(&[], &[("a.yaml", &new)]), ["a.yaml: Error invalid-ingress: old"]);
    assert_eq!(
        found(&[("a.yaml", earlier)], &[("a.yaml", &new)]),
        ["a.yaml: Warning invalid-ingress: old"]
    );
}
