//! An operator's Go files: `manifix check`, `fix`, `rbac` and `scaffold`.

use std::fs;

use crate::{folder, json_lines, manifix};

const MARKER: &str =
    "package controller\n\n// +kubebuilder:rbac:groups=core,resources=service,verbs=get\n\nfunc f() {}\n";

#[test]
fn go_files_are_checked_and_mended_beside_manifests() {
    let folder = folder(&[("a.go", MARKER.as_bytes()), ("b.yaml", b""), ("vendor/c.go", b"not Go")]);
    let reports = json_lines(&manifix(&folder, "check --format json .", ""));
    let codes: Vec<_> = reports
        .iter()
        .map(|report| report["diagnostics"][0]["code"].as_str())
        .collect();
    assert_eq!(codes, [None, Some("rbac-unknown-resource")]);

    manifix(&folder, "fix --warnings .", "");
    assert_eq!(
        fs::read_to_string(folder.path().join("a.go")).unwrap(),
        MARKER.replace("service", "services")
    );
    let role = manifix(&folder, "rbac --role-name reader .", "").stdout;
    assert!(
        role.contains("  name: reader\n") && role.contains("  resources:\n  - services\n"),
        "{role}"
    );
}

#[test]
fn a_scaffold_checks_clean_and_never_overwrites() {
    let folder = folder(&[]);
    let scaffold = "scaffold --group shop.example.com --version v1 --kind Cargo --owns Deployment queue";
    assert_eq!(manifix(&folder, scaffold, "").status, 0);
    let checked = manifix(&folder, "check --crd queue/config/crd/bases queue", "");
    assert!(
        checked.status == 0 && !checked.stdout.contains("warning"),
        "{}",
        checked.stdout
    );

    let again = manifix(&folder, scaffold, "");
    assert!(
        again.status == 2 && again.stderr.contains("not an empty folder"),
        "{}",
        again.stderr
    );
    let misnamed = manifix(
        &folder,
        "scaffold --group shop.example.com --version v1 --kind ../Queue other",
        "",
    );
    assert!(
        misnamed.status == 2 && !folder.path().join("other").exists(),
        "{}",
        misnamed.stderr
    );
}
