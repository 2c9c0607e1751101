//! Faults in CEL, as they are placed and fixed in YAML and in Go. The cases of the rules cover what is a fault.

use manifix_diagnostic::{Edit, Patch};
use manifix_engine::{File, Place, Version, Workspace};

fn workspace() -> Workspace {
    Workspace::bundled(Version::v1(34))
}

/// For each diagnostic: its code, the number of its line, what it underlines, and what its fixes put there.
fn check(name: &str, text: &str) -> Vec<String> {
    let mut workspace = workspace();
    let file = workspace.add(File::new(name, text));
    let mut found = Vec::new();
    for diagnostic in workspace.check(file) {
        let span = diagnostic.span.span();
        let line = text[..span.start].matches('\n').count() + 1;
        let mut brief = format!("{} in {line} at {}", diagnostic.code, span.of(text));
        for fix in &diagnostic.fixes {
            assert!(!fix.sure, "{}", fix.title);
            brief += &format!(" -> {}", fix.edits[0].text);
        }
        found.push(brief);
    }
    found
}

fn crd(rule: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: pools.example.com}}
spec:
  group: example.com
  names: {{kind: Pool, plural: pools}}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size:
                type: integer
            x-kubernetes-validations:
            - message: too small
              rule: {rule}
"
    )
}

#[test]
fn a_typo_is_underlined_and_mended_in_any_style_of_scalar() {
    for (rule, line) in [
        ("self.sise > 0", 23),
        ("'''a'' != '''' && self.sise > 0'", 23),
        (r#""\"a\" != '' &&\n self.sise > 0""#, 23),
        ("|\n                true &&\n                self.sise > 0", 25),
    ] {
        let text = crd(rule);
        assert_eq!(
            check("crd.yaml", &text),
            [format!("invalid-cel in {line} at sise -> size")]
        );
        let edits: Vec<Edit> = workspace().check_text(&text).remove(0).fixes.remove(0).edits;
        assert_eq!(Patch::of(&edits).apply(&text), text.replace("sise", "size"));
    }
}

#[test]
fn a_rule_that_would_compile_one_level_down_is_not_moved() {
    assert_eq!(check("crd.yaml", &crd("self > 0")), ["invalid-cel in 23 at >"]);
}

#[test]
fn another_fault_is_mended_without_moving_a_bad_rule() {
    let text = crd("size > 0").replace("served:", "servd:");
    let found = workspace().check_text(&text);
    let codes: Vec<_> = found.iter().map(|diagnostic| diagnostic.code.as_str()).collect();
    assert_eq!(codes, ["unknown-field", "invalid-cel"]);
}

fn go_types(fields: &str) -> String {
    format!(
        "// +groupName=example.com
package v1

import metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"

// +kubebuilder:object:root=true
type Pool struct {{
	metav1.TypeMeta   `json:\",inline\"`
	metav1.ObjectMeta `json:\"metadata,omitempty\"`
{fields}
}}
"
    )
}

#[test]
fn of_two_markers_with_the_same_rule_only_the_wrong_one_is_reported() {
    let marker = r#"// +kubebuilder:validation:XValidation:message="no",rule="self != \"\"""#;
    let text = go_types(&format!(
        "{marker}\nName string `json:\"name\"`\n{marker}\nSize int32 `json:\"size\"`"
    ));
    assert_eq!(check("types.go", &text), ["invalid-cel in 12 at !="]);
}

#[test]
fn a_costly_rule_in_go_names_the_marker_that_it_needs() {
    let marker = "// +kubebuilder:validation:XValidation:rule=`self.all(a, self.exists_one(b, a == b))`";
    let mut workspace = workspace();
    let file = workspace.add(File::new(
        "types.go",
        go_types(&format!("{marker}\nPorts []int32 `json:\"ports\"`")),
    ));
    let message = workspace.check(file).remove(0).message;
    assert!(
        message.ends_with("Give `ports` a `+kubebuilder:validation:MaxItems`."),
        "{message}"
    );
}

#[test]
fn a_type_that_is_not_given_is_no_fault_of_a_rule() {
    let marker = "// +kubebuilder:validation:XValidation:rule=`self.size > 0`";
    let found = check(
        "types.go",
        &go_types(&format!("{marker}\nSpec PoolSpec `json:\"spec\"`")),
    );
    assert!(found.iter().all(|brief| !brief.starts_with("invalid-cel")), "{found:?}");
}

#[test]
fn a_rule_on_a_type_that_no_kind_uses_is_checked_without_its_types() {
    let text = "package v1

// +kubebuilder:validation:XValidation:rule=`self.size > 0`
// +kubebuilder:validation:XValidation:rule=`len(self.name) > 0`
type Shared struct{}
";
    assert_eq!(check("types.go", text), ["invalid-cel in 4 at len -> size"]);
}

#[test]
fn a_crd_with_a_bad_rule_still_checks_its_resources() {
    let pool = "---\napiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\nspec: {size: large}\n";
    let found = workspace().check_text(&(crd("size > 0") + pool));
    let codes: Vec<_> = found.iter().map(|diagnostic| diagnostic.code.as_str()).collect();
    assert!(
        codes.contains(&"invalid-cel") && codes.contains(&"wrong-type"),
        "{codes:?}"
    );
}

#[test]
fn cel_needs_the_full_build() {
    assert!(workspace().needs_full_build(&crd("true")));
    let selecting = "apiVersion: apps/v1\nkind: Deployment\nspec: {selector: {matchExpressions: []}}";
    assert!(!workspace().needs_full_build(selecting));
}
