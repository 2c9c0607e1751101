//! Charts and overlays on disk: which files are read, reported on and written.

use std::fs;

use tempfile::TempDir;

use crate::{folder, json_lines, manifix, utf_16};

const ACCOUNT: &str = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: shop\n  labels: {app: shop}\n";

fn chart() -> TempDir {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ include \"name\" . }}\n\
        data:\n  text: {{ .Files.Get .Values.file | quote }}\n";
    folder(&[
        ("shop/Chart.yaml", b"{apiVersion: v2, name: shop, version: 1.0.0}"),
        ("shop/values.yaml", b"file: note.txt\nsuffix: a\n"),
        ("shop/note.txt", b"hello"),
        (
            "shop/templates/_helpers.tpl",
            b"{{ define \"name\" }}{{ .Release.Name }}-{{ .Values.suffix }}{{ end }}",
        ),
        ("shop/templates/map.yaml", template.as_bytes()),
        ("mine.yaml", b"suffix: b\n"),
        ("secret.txt", b"hunter2"),
    ])
}

fn overlay(account: &str) -> TempDir {
    folder(&[
        ("base/kustomization.yaml", b"resources: [account.yaml]"),
        ("base/account.yaml", account.as_bytes()),
        ("prod/Kustomization", b"resources: [../base]\nnamePrefix: prod-\n"),
    ])
}

#[test]
fn render_takes_values_from_flags_and_from_the_settings() {
    let folder = chart();
    let name = |args| {
        let run = manifix(&folder, args, "");
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
        let line = run.stdout.lines().find_map(|line| line.strip_prefix("  name: "));
        line.unwrap().to_owned()
    };
    assert_eq!(name("render shop"), "release-name-a");
    assert_eq!(name("render --values mine.yaml --release web shop"), "web-b");
    assert_eq!(name("render --set suffix=c --values mine.yaml shop"), "release-name-c");
    fs::write(
        folder.path().join("manifix.toml"),
        "values = ['mine.yaml']\nrelease = 'till'",
    )
    .unwrap();
    assert_eq!(name("render shop"), "till-b");
    assert_eq!(name("render --release web --set suffix=c shop"), "web-c");
}

#[test]
fn render_prints_nothing_of_a_chart_that_fails() {
    let folder = chart();
    fs::write(folder.path().join("shop/templates/bad.yaml"), "{{ if .Values.file }}").unwrap();
    let run = manifix(&folder, "render shop", "");
    assert_eq!((run.status, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("shop/templates/bad.yaml:1"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_chart_cannot_read_outside_its_folder() {
    let folder = chart();
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    link("../secret.txt", "shop/link.txt");
    link("..", "shop/up");
    link(".", "shop/here");
    link("note.txt", "shop/inner.txt");
    for file in ["../secret.txt", "link.txt", "up/secret.txt"] {
        let run = manifix(&folder, &format!("render --set file={file} shop"), "");
        assert!(run.stdout.contains("text: \"\""), "{}", run.stdout);
    }
    assert!(
        manifix(&folder, "render --set file=inner.txt shop", "")
            .stdout
            .contains("hello")
    );
}

#[cfg(unix)]
#[test]
fn fix_does_not_write_through_a_link_out_of_a_chart() {
    let folder = chart();
    let misspelt = ACCOUNT.replace("labels", "lables");
    fs::write(folder.path().join("outside.yaml"), &misspelt).unwrap();
    std::os::unix::fs::symlink("../../outside.yaml", folder.path().join("shop/templates/link.yaml")).unwrap();
    manifix(&folder, "fix shop", "");
    assert_eq!(
        fs::read_to_string(folder.path().join("outside.yaml")).unwrap(),
        misspelt
    );
}

#[test]
fn fix_reports_on_a_base_that_its_own_fix_brings_in() {
    let folder = overlay(&ACCOUNT.replace("labels", "nonsense"));
    fs::write(folder.path().join("prod/kustomization.yaml"), "resorces:\n- ../base\n").unwrap();
    let run = manifix(&folder, "fix prod", "");
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("base/account.yaml"), "{}", run.stderr);
}

#[test]
fn a_file_outside_the_root_is_an_error_though_it_is_not_read() {
    let folder = overlay(ACCOUNT);
    fs::write(
        folder.path().join("prod/kustomization.yaml"),
        "resources: [../base/account.yaml]\n",
    )
    .unwrap();
    let run = manifix(&folder, "check prod", "");
    assert!(run.stdout.contains("error[outside-root]"), "{}", run.stdout);
}

#[test]
fn the_flags_of_charts_are_refused_where_there_is_none() {
    let run = manifix(overlay(ACCOUNT).path(), "check --set a=b prod", "");
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("are for charts"), "{}", run.stderr);
}

#[test]
fn a_base_outside_the_named_folder_is_built_reported_on_and_mended() {
    assert!(
        manifix(overlay(ACCOUNT).path(), "render prod", "")
            .stdout
            .contains("name: prod-shop")
    );

    let folder = overlay(&ACCOUNT.replace("labels", "lables"));
    let lines = json_lines(&manifix(folder.path().join("prod"), "check --format json .", ""));
    let account = lines
        .iter()
        .find(|line| line["file"] == "../base/account.yaml")
        .unwrap();
    assert_eq!(account["diagnostics"][0]["line"], 5);

    let text = || fs::read_to_string(folder.path().join("base/account.yaml")).unwrap();
    manifix(&folder, "fix --exclude base prod", "");
    assert_ne!(text(), ACCOUNT);
    assert_eq!(manifix(&folder, "fix prod", "").status, 0);
    assert_eq!(text(), ACCOUNT);
}

#[test]
fn a_base_is_not_mended_where_that_breaks_an_overlay_which_was_not_named() {
    let misspelt = ACCOUNT.replace("labels", "lables");
    let folder = overlay(&misspelt);
    let kustomization = "resources: [../base]
patches:
- target: {kind: ServiceAccount}
  patch: '- {op: remove, path: /metadata/lables}'
";
    fs::create_dir(folder.path().join("dev")).unwrap();
    fs::write(folder.path().join("dev/kustomization.yaml"), kustomization).unwrap();
    let text = || fs::read_to_string(folder.path().join("base/account.yaml")).unwrap();
    assert_eq!(manifix(&folder, "fix prod", "").status, 1);
    assert_eq!(text(), misspelt);

    fs::write(folder.path().join("dev/kustomization.yaml"), "resources: [../base]").unwrap();
    assert_eq!(manifix(&folder, "fix prod", "").status, 0);
    assert_eq!(text(), ACCOUNT);
}

#[test]
fn the_base_of_a_broken_kustomization_is_read_so_that_its_fix_can_be_tried() {
    let folder = overlay(ACCOUNT);
    let path = folder.path().join("prod/Kustomization");
    fs::write(&path, "resorces:\n- ../base\n").unwrap();
    assert_eq!(manifix(&folder, "fix prod", "").status, 0);
    assert_eq!(fs::read_to_string(&path).unwrap(), "resources:\n- ../base\n");

    fs::write(&path, "resources:\n- ../bases\n").unwrap();
    assert_eq!(manifix(&folder, "fix --guess prod", "").status, 0);
}

#[test]
fn a_missing_file_that_git_ignores_is_only_not_checked() {
    let kustomization = b"secretGenerator:\n- {name: db, envs: [db.env]}\n";
    let folder = folder(&[("prod/kustomization.yaml", kustomization)]);
    let code = || json_lines(&manifix(&folder, "check --format json prod", ""))[0]["diagnostics"][0]["code"].clone();
    assert_eq!(code(), "missing-file");
    fs::write(folder.path().join(".gitignore"), "*.env\n").unwrap();
    assert_eq!(code(), "not-checked");
}

#[test]
fn what_cannot_be_checked_by_itself_is_told_how_to_be() {
    let folder = chart();
    fs::write(folder.path().join("shop/values-prod.yaml"), "suffix: b\n").unwrap();
    let hint = "`manifix check --values shop/values-prod.yaml shop`";
    for (args, is_hinted) in [
        ("check shop/values-prod.yaml", true),
        ("check --verbose shop", true),
        ("check shop", false),
        ("check --verbose --values shop/values-prod.yaml shop", false),
    ] {
        assert_eq!(manifix(&folder, args, "").stderr.contains(hint), is_hinted, "{args}");
    }
    fs::write(folder.path().join("shop.tgz"), b"\x1f\x8b\x08\x00").unwrap();
    assert!(manifix(&folder, "check shop.tgz", "").stderr.contains("unpack it"));
}

#[test]
fn fix_says_why_it_leaves_a_sure_fix() {
    let misspelt = ACCOUNT.replace("labels", "lables");
    let page = format!("```yaml\n{misspelt}```\n");
    let folder = folder(&[
        ("docs/page.md", page.as_bytes()),
        ("base/kustomization.yaml", b"resources: [account.yaml]"),
        ("base/account.yaml", misspelt.as_bytes()),
        (
            "prod/kustomization.yaml",
            b"resources: [../base]\npatches: [{path: patch.yaml}]\n",
        ),
        ("prod/patch.yaml", ACCOUNT.as_bytes()),
    ]);
    assert!(manifix(&folder, "fix docs", "").stderr.contains("Add --warnings"));
    let log = manifix(&folder, "fix prod/patch.yaml", "").stderr;
    assert!(log.contains("account.yaml: not changed. Name it"), "{log}");
}

#[test]
fn data_in_utf_16_keeps_its_bytes_and_values_in_utf_16_are_read() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n\
        binaryData:\n  start.ps1: {{ .Files.Get .Values.file | b64enc }}\n";
    let folder = folder(&[
        ("shop/Chart.yaml", b"{apiVersion: v2, name: shop, version: 1.0.0}"),
        ("shop/values.yaml", &utf_16("file: start.ps1\n")),
        ("shop/start.ps1", &utf_16("ls")),
        ("shop/templates/map.yaml", template.as_bytes()),
        (
            "base/kustomization.yaml",
            b"configMapGenerator: [{name: a, files: [start.ps1]}]",
        ),
        ("base/start.ps1", &utf_16("ls")),
    ]);
    for args in ["render shop", "render base"] {
        let run = manifix(&folder, args, "");
        assert!(
            run.stdout.contains("binaryData:\n  start.ps1: //5sAHMA\n"),
            "{}",
            run.stdout
        );
    }
}
