//! `--previous` and `--since`.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{folder, json_lines, manifix};

fn binding(role: &str) -> String {
    format!(
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata:\n  name: a\n\
         roleRef:\n  kind: ClusterRole\n  name: {role}\n"
    )
}

fn git(folder: &Path, arguments: &str) {
    let mut command = Command::new("git");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]);
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn repository(files: &[(&str, &[u8])]) -> TempDir {
    let repository = folder(files);
    for arguments in ["init", "add .", "commit -m first"] {
        git(repository.path(), arguments);
    }
    repository
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[test]
fn the_earlier_version_may_be_a_file_in_the_folder_or_standard_input() {
    let (view, edit) = (binding("view"), binding("edit"));
    let home = folder(&[("live.yaml", view.as_bytes()), ("a.yaml", edit.as_bytes())]);
    let reports = json_lines(&manifix(&home, "check --format json --previous live.yaml .", ""));
    assert_eq!(reports.len(), 1);
    let error = &reports[0]["diagnostics"][0];
    assert_eq!(
        (&error["line"], &error["labels"][0]["file"]),
        (&7.into(), &"live.yaml".into())
    );

    assert_eq!(manifix(&home, "check --previous - a.yaml", &view).status, 1);
    assert_eq!(manifix(&home, "check --previous - a.yaml", &edit).status, 0);

    let run = manifix(&home, "fix --guess --previous live.yaml a.yaml", "");
    assert_eq!(run.status, 1);
    assert_eq!(fs::read_to_string(home.path().join("a.yaml")).unwrap(), edit);
}

#[test]
fn an_earlier_file_that_cannot_be_used_stops_the_run() {
    let home = folder(&[
        ("a.yaml", binding("edit").as_bytes()),
        ("empty.yaml", b""),
        ("broken.yaml", b"apiVersion: v1\nkind: [\n"),
    ]);
    for (arguments, complaint) in [
        ("--previous empty.yaml a.yaml", "holds no Kubernetes object"),
        ("--previous broken.yaml a.yaml", "syntax error"),
        ("--previous missing.yaml a.yaml", "cannot read missing.yaml"),
        ("--previous - -", "standard input cannot be both"),
        ("--since HEAD a.yaml", "needs a Git repository"),
        ("--since HEAD --previous a.yaml a.yaml", "cannot be used with"),
    ] {
        let run = manifix(&home, &format!("check {arguments}"), "");
        assert!(
            run.status == 2 && run.stderr.contains(complaint),
            "{arguments}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_ref_must_name_one_commit() {
    let home = repository(&[("a.yaml", binding("view").as_bytes())]);
    for (name, complaint) in [
        ("--all", "is none"),
        ("nowhere", "has no commit"),
        ("^HEAD", "is not one"),
    ] {
        let run = manifix(&home, &format!("check --since={name} ."), "");
        assert!(
            run.status == 2 && run.stderr.contains(complaint),
            "{name}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_new_file_has_no_earlier_version_and_a_moved_one_has() {
    let home = repository(&[("dev/a.yaml", binding("view").as_bytes())]);
    write(&home, "prod/a.yaml", &binding("edit"));
    for path in [".", "prod"] {
        let run = manifix(&home, &format!("check --since HEAD {path}"), "");
        assert!(run.status == 0 && run.stdout.contains("1 without"), "{}", run.stdout);
    }

    fs::remove_dir_all(home.path().join("dev")).unwrap();
    write(&home, "manifix.toml", "since = \"HEAD\"\n");
    let run = manifix(home.path().join("prod"), "check a.yaml", "");
    assert!(
        run.status == 1 && run.stdout.contains("HEAD:dev/a.yaml:7:9"),
        "{}",
        run.stdout
    );
}

#[test]
fn an_overlay_is_built_from_the_base_of_its_own_time() {
    let home = repository(&[
        ("base/a.yaml", binding("view").as_bytes()),
        ("base/kustomization.yaml", b"resources: [a.yaml]\n"),
        ("prod/kustomization.yaml", b"namespace: prod\nresources: [../base]\n"),
    ]);
    assert_eq!(manifix(&home, "check --since HEAD prod", "").status, 0);
    write(&home, "base/a.yaml", &binding("edit"));
    let run = manifix(&home, "check --since HEAD prod", "");
    assert!(
        run.status == 1 && run.stdout.contains("the overlay `prod`"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_chart_is_rendered_with_the_values_of_its_own_time() {
    let template = binding("{{ .Values.role }}");
    let chart = |folder: &str| {
        [
            (
                format!("{folder}/Chart.yaml"),
                "apiVersion: v2\nname: web\nversion: 1.0.0\n",
            ),
            (format!("{folder}/templates/a.yaml"), template.as_str()),
            (format!("{folder}/prod.yaml"), "role: view\n"),
        ]
    };
    let files = [chart("old"), chart("web")].concat();
    let home = repository(&Vec::from_iter(
        files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())),
    ));
    write(&home, "web/prod.yaml", "role: edit\n");
    for earlier in ["--since HEAD", "--previous old"] {
        let run = manifix(&home, &format!("check {earlier} --values web/prod.yaml web"), "");
        assert!(
            run.status == 1 && run.stdout.contains("web/prod.yaml:1:7"),
            "{earlier}: {}",
            run.stdout
        );
    }
}
