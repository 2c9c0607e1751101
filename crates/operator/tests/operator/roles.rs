//! Each fixture's `role.yaml` is what controller-gen wrote for it. `./dev operator` asks controller-gen again.

use std::fs;
use std::path::{Path, PathBuf};

use manifix_operator::{DEFAULT_ROLE_NAME, SourceFile, rbac};
use serde::Deserialize;
use serde_json::Value;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

fn go_files(folder: &Path) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.extension().is_some_and(|extension| extension == "go") {
            files.push(SourceFile::new(
                path.to_string_lossy(),
                fs::read_to_string(&path).unwrap(),
            ));
        }
    }
    files
}

fn yaml_documents(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    let documents = serde_yaml::Deserializer::from_str(&text);
    documents
        .map(|document| Value::deserialize(document).unwrap())
        .collect()
}

#[test]
fn roles_equal_those_of_controller_gen() {
    let fixtures = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/rbac"));
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let found = rbac(&go_files(&fixture), DEFAULT_ROLE_NAME);
        assert_eq!(found.roles, yaml_documents(&fixture.join("role.yaml")), "{fixture:?}");
        for (_, diagnostic) in &found.diagnostics {
            assert!(!diagnostic.is_error(), "{diagnostic:?}");
        }
    }
}

#[test]
fn what_controller_gen_fails_on_is_an_error() {
    for text in [
        "// +kubebuilder:rbac:groups=apps,resources=deployments\n",
        "// +kubebuilder:rbac\n",
        "func {",
    ] {
        let found = rbac(&[SourceFile::new("a.go", text)], DEFAULT_ROLE_NAME);
        assert!(
            matches!(found.diagnostics.as_slice(), [(0, only)] if only.is_error()),
            "{text}"
        );
    }
}

#[test]
fn an_ignored_marker_gives_a_warning_and_no_role() {
    let found = rbac(
        &[SourceFile::new(
            "",
            "// +kubebuilder:rbac:urls=/metrics,verbs=get\nfunc f() {}\n",
        )],
        "reader",
    );
    assert!(found.roles.is_empty());
    assert_eq!(found.diagnostics[0].1.code.as_str(), "rbac-marker-ignored");
}
