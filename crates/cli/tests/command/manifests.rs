//! `manifix check`, `fix` and `explain` on manifests.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::{folder, json_lines, manifix, utf_16};

const CLEAN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app # 应用\n";
const BROKEN: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\nname: app # 应用\n";

#[test]
fn text_output_shows_the_source_and_the_fix() {
    let run = manifix(".", "check -", BROKEN);
    assert_eq!(run.status, 1);
    for part in [
        "error[under-indented]: `name` belongs inside `metadata`.",
        "4 | name: app # 应用",
        "fix: Indent it under `metadata`",
        "1 error in 1 file",
    ] {
        assert!(run.stdout.contains(part), "no {part} in\n{}", run.stdout);
    }
}

#[test]
fn json_has_a_line_for_every_manifest_in_a_folder() {
    let files = folder(&[
        ("a.yaml", CLEAN.as_bytes()),
        ("b/c.yml", BROKEN.as_bytes()),
        ("notes.txt", b"x"),
        (".git/d.yaml", b"x"),
    ]);
    let lines = json_lines(&manifix(&files, "check --format json .", ""));
    assert_eq!(lines.len(), 2);
    assert_eq!(lines[0], json!({"file": "./a.yaml", "diagnostics": []}));
    let found = &lines[1]["diagnostics"][0];
    let place = ["line", "column", "end_line", "end_column"].map(|key| found[key].as_u64().unwrap());
    assert_eq!(
        (&found["severity"], &found["code"], place),
        (&json!("error"), &json!("under-indented"), [4, 1, 4, 15])
    );
    assert_eq!(
        (&found["fixes"][0]["title"], &found["fixes"][0]["sure"]),
        (&json!("Indent it under `metadata`"), &json!(true))
    );
}

#[test]
fn the_version_decides_the_verdict() {
    let budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\n";
    assert_eq!(manifix(".", "check --k8s 1.21 -", budget).status, 0);
    assert_eq!(manifix(".", "check -", budget).status, 1);
    let unsupported = manifix(".", "check --k8s 1.2 -", "");
    assert!(unsupported.status == 2 && unsupported.stderr.contains("from 1.21 to 1.37"));
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let files = folder(&[("latin.yaml", b"a: caf\xe9"), ("b.yaml", BROKEN.as_bytes())]);
    let run = manifix(&files, "fix gone.yaml latin.yaml b.yaml", "");
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("cannot read gone.yaml")
            && run.stderr.contains("cannot read latin.yaml: it is neither UTF-8")
    );
    assert_eq!(fs::read_to_string(files.path().join("b.yaml")).unwrap(), CLEAN);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let files = folder(&[]);
    fs::File::create(files.path().join("huge.yaml"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let run = manifix(&files, "check huge.yaml", "");
    assert!(run.status == 2 && run.stderr.contains("limit of 32 MiB"));
}

#[test]
fn fix_keeps_the_encoding_and_the_line_ends() {
    let saved = |text: &str| utf_16(&text.replace('\n', "\r\n"));
    let files = folder(&[("a.yaml", &saved(BROKEN))]);
    assert_eq!(manifix(&files, "fix a.yaml", "").status, 0);
    assert_eq!(fs::read(files.path().join("a.yaml")).unwrap(), saved(CLEAN));
}

#[test]
fn fix_mends_standard_input_to_standard_output() {
    assert_eq!(manifix(".", "fix -", BROKEN).stdout, CLEAN);
    assert_eq!(manifix(".", "fix -", CLEAN).stdout, CLEAN);
}

#[test]
fn a_diff_writes_nothing() {
    let files = folder(&[("a.yaml", BROKEN.as_bytes())]);
    assert!(
        manifix(&files, "fix --diff a.yaml", "")
            .stdout
            .contains("-name: app # 应用\n+  name: app # 应用\n")
    );
    assert_eq!(fs::read_to_string(files.path().join("a.yaml")).unwrap(), BROKEN);
}

#[test]
fn a_file_that_cannot_be_written_stays_whole() {
    let files = folder(&[("a.yaml", BROKEN.as_bytes())]);
    let path = files.path().join("a.yaml");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let run = manifix(&files, "fix a.yaml", "");
    assert!(run.status == 2 && run.stderr.contains("cannot write a.yaml: it is read-only"));
    assert_eq!(fs::read_to_string(path).unwrap(), BROKEN);
}

#[cfg(unix)]
#[test]
fn fix_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let files = folder(&[("real.yaml", BROKEN.as_bytes())]);
    let (real, link) = (files.path().join("real.yaml"), files.path().join("link.yaml"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    manifix(&files, "fix link.yaml", "");
    assert!(link.is_symlink() && fs::read_to_string(&real).unwrap() == CLEAN);
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_manifest_cannot_command_the_terminal() {
    let files = folder(&[("a\u{1b}[2J.yaml", format!("{CLEAN}\"\\e[2J\": \u{1b}[31m\n").as_bytes())]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_manifix"));
    let output = command
        .args(["check", "."])
        .current_dir(&files)
        .env("CLICOLOR_FORCE", "1")
        .output()
        .unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert!(
        shown.contains("error") && !shown.contains("\u{1b}[2J") && !shown.contains(" \u{1b}[31m\n"),
        "{shown:?}"
    );
}

#[test]
fn sarif_places_each_result_and_describes_its_rule() {
    let folder = folder(&[("my apps/a.yaml", BROKEN.as_bytes()), ("b.yaml", CLEAN.as_bytes())]);
    let run = manifix(&folder, "check --format sarif .", "");
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let (result, rule) = (
        &log["runs"][0]["results"][0],
        &log["runs"][0]["tool"]["driver"]["rules"][0],
    );
    assert_eq!(
        (run.status, &log["version"], &result["level"]),
        (1, &json!("2.1.0"), &json!("error"))
    );
    assert_eq!(
        (&result["ruleId"], &rule["id"]),
        (&json!("under-indented"), &json!("under-indented"))
    );
    let region = json!({"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 15});
    let place = json!({"artifactLocation": {"uri": "my%20apps/a.yaml"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        "  "
    );
}

#[test]
fn explain_describes_a_field_or_says_where_it_may_go() {
    let explain = |path: &str| manifix(".", &format!("explain {path}"), "");
    let field = explain("Pod.spec.topologySpreadConstraints");
    assert!(
        field.stdout.contains("\n  maxSkew  <integer>") && field.stdout.contains("topology domains"),
        "{}",
        field.stdout
    );
    assert!(
        explain("topologySpreadConstraints")
            .stdout
            .contains("Deployment.spec.template.spec.topologySpreadConstraints\n")
    );
    let slip = explain("Pod.spec.volums");
    assert!(
        slip.status == 2 && slip.stderr.contains("Pod.spec.volumes"),
        "{}",
        slip.stderr
    );
}

#[test]
fn explain_says_which_name_it_took() {
    for (asked, note) in [
        (
            "pod.spec.container",
            "Took `pod.spec.container` to mean `Pod.spec.containers`.\n",
        ),
        ("toleration", "Took `toleration` to mean `tolerations`.\n"),
        ("apps/v1/Deployment.spec", ""),
        ("tolerations", ""),
    ] {
        let run = manifix(".", &format!("explain {asked}"), "");
        assert_eq!((run.status, run.stderr.as_str()), (0, note));
    }
}

#[test]
fn a_folder_without_manifests_does_not_pass_for_clean() {
    let folder = folder(&[("notes.txt", b"")]);
    let run = manifix(folder.path(), "check .", "");
    assert!(
        run.status == 2 && run.stderr.contains("holds no file") && run.stdout.contains("1 failed"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_long_list_is_cut_short_with_a_count() {
    let shown = manifix(".", "check -", &"a\n---\n".repeat(130)).stdout;
    assert_eq!(
        (
            shown.matches("error[").count(),
            shown.contains("30 more"),
            shown.contains("130 errors")
        ),
        (100, true, true)
    );
}
