//! Each fixture's `role.yaml` is what controller-gen wrote for it. `./dev operator` asks controller-gen again.

use std::fs;
use std::path::Path;

use manifix_operator::{DEFAULT_ROLE_NAME, SourceFile, rbac};
use serde::Deserialize;
use serde_json::Value;

#[test]
fn roles_equal_those_of_controller_gen() {
    let entries = |folder: &Path| Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    let fixtures = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/rbac"));
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let sources = entries(&fixture)
            .into_iter()
            .filter(|path| path.extension().is_some_and(|it| it == "go"));
        let read = |path: &Path| fs::read_to_string(path).unwrap();
        let files: Vec<_> = sources
            .map(|path| SourceFile::new(path.to_string_lossy(), read(&path)))
            .collect();
        let expected = read(&fixture.join("role.yaml"));
        let documents = serde_yaml::Deserializer::from_str(&expected).map(|it| Value::deserialize(it).unwrap());
        let found = rbac(&files, DEFAULT_ROLE_NAME);
        assert_eq!(found.roles, Vec::from_iter(documents), "{fixture:?}");
        assert!(
            found.diagnostics.iter().all(|(_, it)| !it.is_error()),
            "{:?}",
            found.diagnostics
        );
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
