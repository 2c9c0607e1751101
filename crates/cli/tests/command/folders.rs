//! What the command passes over, and what it must not.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{folder, json_lines, manifix};

const BROKEN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\nname: app\n";
const OTHERS: [(&str, &str); 5] = [
    (
        "chart/templates/a.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Release.Name }}\n",
    ),
    ("chart/values.yaml", "kind: Deployment\nlabels: {}\n"),
    ("empty.yaml", "# later\n"),
    (
        "overlay/scale/up.yaml",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  $patch: replace\n  replicas: 3\n",
    ),
    ("package.json", "{\"name\": \"a\"}"),
];

fn repository() -> TempDir {
    let files = OTHERS.into_iter().chain([("app.yaml", BROKEN)]);
    folder(&Vec::from_iter(files.map(|(name, text)| (name, text.as_bytes()))))
}

#[test]
fn a_folders_other_files_are_skipped_counted_and_left_alone() {
    let repository = repository();
    let run = manifix(&repository, "fix --guess .", "");
    let summary = "applied 1 fix, leaving no errors in 1 file; \
        skipped 5 files (2 of other tools, 1 template, 1 patch, 1 with no object).\n";
    assert!(run.status == 0 && run.stderr.ends_with(summary), "{}", run.stderr);
    for (name, text) in OTHERS {
        assert_eq!(fs::read_to_string(repository.path().join(name)).unwrap(), text);
    }
}

#[test]
fn json_says_why_a_file_was_skipped() {
    let repository = repository();
    let lines = json_lines(&manifix(&repository, "check --format json overlay", ""));
    assert_eq!(
        lines[0],
        json!({"file": "overlay/scale/up.yaml", "diagnostics": [], "skipped": "patch"})
    );
}

#[test]
fn a_named_file_is_judged_unless_the_hooks_flag_is_given() {
    let (repository, hooks) = (repository(), include_str!("../../../../.pre-commit-hooks.yaml"));
    let names = OTHERS.map(|(name, _)| name).join(" ");
    assert_eq!(manifix(&repository, &format!("check {names}"), "").status, 1);
    let entries: Vec<_> = hooks
        .lines()
        .filter_map(|line| line.strip_prefix("  entry: manifix "))
        .collect();
    let statuses = entries
        .iter()
        .map(|entry| manifix(&repository, &format!("{entry} {names}"), "").status);
    assert_eq!(Vec::from_iter(statuses), [0, 0]);
    assert_eq!(
        manifix(&repository, &format!("{} app.yaml {names}", entries[0]), "").status,
        1
    );
}

#[test]
fn input_without_an_object_is_an_error() {
    let repository = repository();
    for args in ["check -", "fix -", "check --skip-others -", "check empty.yaml"] {
        let run = manifix(&repository, args, "");
        assert!(
            run.status == 1 && (run.stdout + &run.stderr).contains("error[no-object]"),
            "{args}"
        );
    }
}

#[test]
fn the_log_gives_each_change_and_the_reason_for_stopping() {
    let run = manifix(".", "fix -", &format!("{BROKEN}data:\n  a: b\nowner: me\n"));
    for part in [
        "-:4: Indent it under `metadata`\n",
        "-: stopped, because the fixes that are left are not sure.",
    ] {
        assert!(run.stderr.contains(part), "no {part} in\n{}", run.stderr);
    }
    let repository = repository();
    let values = manifix(&repository, "fix --guess chart/values.yaml", "");
    assert!(
        values
            .stderr
            .contains("what is not a Kubernetes manifest is never written"),
        "{}",
        values.stderr
    );
}

#[test]
fn a_named_template_is_mended_only_where_its_output_is_at_fault() {
    // As plain YAML, the braces would be wrong too.
    let template = format!("{BROKEN}data:\n  a: {{{{ .Values.a }}}}\n");
    let files = [
        ("Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
        ("values.yaml", "a: b"),
        ("templates/a.yaml", &template),
    ];
    let repository = folder(&files.map(|(name, text)| (name, text.as_bytes())));
    let run = manifix(&repository, "fix --guess templates/a.yaml", "");
    assert!(
        run.status == 0 && run.stderr.contains("applied 1 fix,"),
        "{}",
        run.stderr
    );
}
