//! What a repository's CI relies on: which files are read, its settings, and the formats for annotations.

use serde_json::Value;

use crate::{folder, json_lines, manifix};

const CLEAN: &[u8] = b"apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n";
const MISSPELT: &[u8] = b"apiVersion: v1\nkind: Namespace\nmetadata:\n  name: b\n  lables: {}\n";
const CUSTOM: &[u8] = b"apiVersion: shop.example/v1\nkind: Cart\nmetadata:\n  name: a\n";

fn files_read(folder: impl AsRef<std::path::Path>, args: &str) -> Vec<String> {
    let lines = json_lines(&manifix(folder, &format!("check --format json {args}"), ""));
    lines
        .iter()
        .map(|line| line["file"].as_str().unwrap().replace('\\', "/"))
        .collect()
}

#[test]
fn what_git_ignores_is_left_out_of_a_folder_but_read_if_named() {
    let files = [
        (".gitignore", &b"out/\n*.gen.yaml\n"[..]),
        ("app/a.yaml", CLEAN),
        ("app/b.gen.yaml", MISSPELT),
        ("out/c.yaml", MISSPELT),
    ];
    let repository = folder(&files);
    assert_eq!(files_read(&repository, "."), ["./app/a.yaml"]);
    assert_eq!(files_read(repository.path().join("app"), "."), ["./a.yaml"]);
    assert_eq!(
        files_read(&repository, "app/b.gen.yaml out"),
        ["app/b.gen.yaml", "out/c.yaml"]
    );
}

#[test]
fn excludes_match_as_in_gitignore_whether_a_file_is_found_or_named() {
    let repository = folder(&[
        ("a.yaml", CLEAN),
        ("docs/b.yaml", MISSPELT),
        ("app/docs/c.yaml", MISSPELT),
    ]);
    assert_eq!(files_read(&repository, "--exclude docs ."), ["./a.yaml"]);
    assert_eq!(
        files_read(&repository, "--exclude ./docs --exclude a.* ."),
        ["./app/docs/c.yaml"]
    );
    assert_eq!(
        files_read(&repository, "--exclude app/** a.yaml app/docs/c.yaml"),
        ["a.yaml"]
    );
    assert_eq!(manifix(&repository, "check --exclude {a .", "").status, 2);
}

#[test]
fn settings_are_found_above_the_working_folder_and_their_paths_start_beside_them() {
    let settings = b"k8s = \"1.30\"\nexclude = [\"app/old\"]\n";
    let repository = folder(&[
        ("manifix.toml", settings),
        ("app/a.yaml", CLEAN),
        ("app/old/b.yaml", MISSPELT),
    ]);
    let app = repository.path().join("app");
    assert!(
        manifix(&app, "check .", "")
            .stdout
            .ends_with("Kubernetes 1.30: no errors in 1 file.\n")
    );
    assert!(
        manifix(&app, "check --k8s 1.34 .", "")
            .stdout
            .contains("Kubernetes 1.34")
    );
}

#[test]
fn a_misspelt_setting_stops_the_run() {
    let repository = folder(&[("manifix.toml", b"strcit = true\n"), ("a.yaml", CLEAN)]);
    let run = manifix(&repository, "check .", "");
    assert_eq!(run.status, 2);
    assert!(
        run.stderr.contains("manifix.toml") && run.stderr.contains("strcit"),
        "{}",
        run.stderr
    );
}

#[test]
fn notes_in_a_folder_are_counted_and_shown_only_on_request_and_fail_a_strict_run() {
    let repository = folder(&[("a.yaml", CLEAN), ("b.yaml", CUSTOM), ("values.yaml", b"a: 1\n")]);
    let quiet = manifix(&repository, "check .", "");
    assert_eq!((quiet.status, quiet.stdout.lines().count()), (0, 2));
    assert!(
        quiet
            .stdout
            .starts_with("Objects: 1 checked, 1 not checked. Add --verbose"),
        "{}",
        quiet.stdout
    );

    let verbose = manifix(&repository, "check --verbose .", "").stdout;
    assert!(
        verbose.contains("[not-checked]") && verbose.contains("values.yaml: skipped, because"),
        "{verbose}"
    );
    let strict = manifix(&repository, "check --strict .", "");
    assert!(
        strict.status == 1 && strict.stdout.contains("[not-checked]"),
        "{}",
        strict.stdout
    );
    assert_eq!(manifix(&repository, "check --strict a.yaml", "").status, 0);
}

#[cfg(unix)]
#[test]
fn a_files_name_cannot_break_out_of_its_github_annotation() {
    let repository = folder(&[("a,b:%\n::error::x.yaml", MISSPELT)]);
    let run = manifix(&repository, "check --format github .", "");
    let expected = "::error file=a%2Cb%3A%25%0A%3A%3Aerror%3A%3Ax.yaml,line=5,endLine=5,col=3,endColumn=9,\
        title=unknown-field::`lables` is not a field of the metadata.%0Afix: Rename it to `labels`";
    assert_eq!((run.status, run.stdout.lines().next()), (1, Some(expected)));
}

#[test]
fn sarif_describes_each_rule_in_full_and_doubles_braces() {
    let text = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${APP}\n";
    let log: Value = serde_json::from_str(&manifix(".", "check --format sarif -", text).stdout).unwrap();
    let run = &log["runs"][0];
    assert!(
        run["results"][0]["message"]["text"]
            .as_str()
            .unwrap()
            .starts_with("`${{APP}}`")
    );
    let description = run["tool"]["driver"]["rules"][0]["fullDescription"]["text"]
        .as_str()
        .unwrap();
    assert!(description.contains("`${{NAME}}`"), "{description}");
}

#[test]
fn many_files_are_reported_in_the_order_of_their_names() {
    let names: Vec<String> = (0..60).map(|number| format!("{number:02}.yaml")).collect();
    let repository = folder(&Vec::from_iter(names.iter().map(|name| (name.as_str(), MISSPELT))));
    assert_eq!(
        files_read(&repository, ". 07.yaml"),
        Vec::from_iter(names.iter().map(|name| format!("./{name}")))
    );
}

#[test]
fn in_a_folder_what_is_not_text_is_skipped_unless_it_may_be_a_manifest() {
    let repository = folder(&[
        ("a.yaml", CLEAN),
        ("LIES.md", b"Gr\xfc\xdfe"),
        ("data.json", b"\x00\xff\x01"),
    ]);
    let run = manifix(&repository, "fix .", "");
    assert!(
        run.status == 0 && run.stderr.contains("skipped 2 files"),
        "{}",
        run.stderr
    );
    assert_eq!(
        std::fs::read(repository.path().join("LIES.md")).unwrap(),
        b"Gr\xfc\xdfe"
    );

    let in_latin_1 = folder(&[("a.yaml", &[CLEAN, b"# Gr\xfc\xdfe\n"].concat())]);
    assert_eq!(manifix(&in_latin_1, "check .", "").status, 2);
}
