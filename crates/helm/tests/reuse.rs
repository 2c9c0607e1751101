//! What is taken over from an earlier rendering must be just what a fresh one would give.

use std::path::Path;

use manifix_diagnostic::FileId;
use manifix_filetree::{FileContent, FileTree};
use manifix_helm::{Cache, Options, Rendering, render, render_after};

const CHART: (&str, &str) = ("Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");

/// The outputs with their origins, the faults and the reads.
fn describe(rendering: &Rendering) -> String {
    let outputs = rendering.templates.iter().map(|template| {
        let places = template.output.pieces().map(|piece| (piece.place(), piece.inputs()));
        (&template.output, Vec::from_iter(places), template.changes_values)
    });
    let reads = rendering.reads().map(|read| (read.path(), read.kind, read.span));
    let (outputs, reads) = (Vec::from_iter(outputs), Vec::from_iter(reads));
    format!(
        "{outputs:?} {:?} {reads:?} {:?}",
        rendering.faults,
        rendering.stand_ins()
    )
}

/// The file names of the templates that had to run, once the result is known to be right.
fn ran_again(files: &[(&str, &str)], change: impl FnOnce(&mut FileTree, &mut Options)) -> Vec<String> {
    let mut tree = FileTree::of_texts([&[CHART], files].concat());
    let (mut options, cache) = (Options::default(), Cache::default());
    let earlier = render(&tree, Path::new(""), &options, &cache);
    change(&mut tree, &mut options);
    let later = render_after(&[&earlier], &tree, Path::new(""), &options, &cache);
    let fresh = render(&tree, Path::new(""), &options, &Cache::default());
    assert_eq!(describe(&later), describe(&fresh));

    let kept = |output| earlier.templates.iter().any(|old| old.output.is_same(output));
    let ran = later.templates.iter().filter(|template| !kept(&template.output));
    ran.map(|template| template.name.rsplit('/').next().unwrap().to_owned())
        .collect()
}

fn after_edit(files: &[(&str, &str)], path: &str, text: &str) -> Vec<String> {
    ran_again(files, |tree, _| {
        let id: FileId = tree.file(Path::new(path)).unwrap().id;
        tree.insert(Path::new(path), id, FileContent::Text(text.into()));
    })
}

fn with_values(files: &[(&str, &str)], given: &str) -> Vec<String> {
    let files = [files, &[("given.yaml", given)]].concat();
    ran_again(&files, |_, options| options.values_files.push("given.yaml".into()))
}

#[test]
fn an_edit_runs_the_template_and_those_that_include_it() {
    let files = [
        ("templates/_h.tpl", r#"{{ define "h" }}1{{ end }}"#),
        ("templates/a", r#"a: {{ include "h" . }}"#),
        ("templates/b", r#"b: {{ include "web/templates/c" . | sha256sum }}"#),
        ("templates/c", "c: {{ randAlpha 3 }}"),
    ];
    assert_eq!(after_edit(&files, "templates/a", "a: 2"), ["a"]);
    assert_eq!(after_edit(&files, "templates/c", "c: 2"), ["b", "c"]);
    assert_eq!(
        after_edit(&files, "templates/_h.tpl", r#"{{ define "h" }}2{{ end }}"#),
        ["a"]
    );
}

#[test]
fn a_helper_that_takes_the_place_of_another_runs_its_callers() {
    let files = [
        ("templates/a", "a: 1"),
        ("templates/b", r#"b: {{ include "h" . }}"#),
        ("templates/c", r#"{{ define "h" }}1{{ end }}"#),
    ];
    assert_eq!(
        after_edit(&files, "templates/a", r#"{{ define "h" }}2{{ end }}"#),
        ["a", "b"]
    );
}

/// Templates run from the last name to the first.
#[test]
fn a_change_to_the_values_reaches_only_the_templates_that_run_after_it() {
    let files = [
        ("values.yaml", "n: 0\nm: {}\n"),
        ("templates/a", "a: {{ .Values.m.x.y }}"),
        ("templates/b", "b: 1"),
        ("templates/c", r#"{{ $_ := set .Values.m.x "y" 1 }}"#),
        ("templates/d", r#"{{ $_ := set .Values "m" (dict "x" (dict)) }}"#),
        ("templates/e", "e: {{ .Values.m }}"),
    ];
    assert_eq!(after_edit(&files, "templates/a", "z: {{ .Values.m.x.y }}"), ["a"]);
    assert_eq!(after_edit(&files, "templates/e", "z: {{ toJson .Values.m }}"), ["e"]);
    assert_eq!(after_edit(&files, "templates/c", "c: 1"), ["a", "b", "c"]);
    assert_eq!(
        after_edit(&files, "templates/b", r#"{{ $_ := unset .Values.m.x "y" }}"#),
        ["a", "b"]
    );
}

#[test]
fn other_values_run_only_the_templates_that_read_them() {
    let files = [
        ("values.yaml", "m: {x: 1, z: 2}\nempty: {}\n"),
        ("templates/a", "a: {{ .Values.m.x }}"),
        ("templates/b", "b: {{ .Values.m.z }}"),
        (
            "templates/c",
            "c: {{ if .Values.empty }}1{{ end }}{{ .Values.m.absent }}",
        ),
    ];
    assert_eq!(with_values(&files, "m: {x: 5}"), ["a"]);
    assert_eq!(with_values(&files, "m: {z: null}"), ["b"]);
    assert_eq!(with_values(&files, "m: {absent: 1}"), ["c"]);
    assert_eq!(with_values(&files, "empty: {k: 1}"), ["c"]);
    // The same number, but an error in it is now to be mended in the other file.
    assert_eq!(with_values(&files, "m: {x: 1}"), ["a"]);
}

#[test]
fn each_way_to_look_into_a_map_is_a_dependency() {
    let pipelines = [
        "len .Values.m",
        "keys .Values.m",
        "toJson .Values.m",
        "deepCopy .Values | toJson",
        r#"deepEqual .Values.m (dict "x" "1")"#,
        r#"has .Values.m (list (dict "x" "1"))"#,
        r#"omit .Values.m "x" | empty"#,
        r#"pick .Values "m" | keys"#,
        r#"merge (dict "k" (dict)) (dict "k" .Values.m) | toJson"#,
        r#"merge (deepCopy .Values.m) (dict "z" 1) | len"#,
        r#"tpl "{{ .Values.m.z }}" ."#,
        "int .Values.m",
    ];
    for pipeline in pipelines {
        let template = format!("# {{{{ {pipeline} }}}}");
        let files = [("values.yaml", "m: {x: '1'}\n"), ("templates/a", &template)];
        assert_eq!(with_values(&files, "m: {z: 2}"), ["a"], "{pipeline}");
    }
}

#[test]
fn a_global_that_a_subchart_shares_with_its_parent_is_told_apart_once_it_differs() {
    let files = [
        ("values.yaml", "global: {a: {b: {c: 1}}}\n"),
        ("templates/p", "p: {{ .Values.global.a.b.d }}"),
        ("charts/db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0\n"),
        ("charts/db/templates/s", "s: {{ .Values.global.a.b.d }}"),
    ];
    assert!(with_values(&files, "db: {global: {a: {b: {d: 2}}}}").contains(&"s".to_owned()));
    assert_eq!(with_values(&files, "global: {a: {b: {d: 2}}}"), ["s", "p"]);
}

#[test]
fn an_edit_to_any_other_file_or_option_runs_all() {
    let files = [
        ("file", "1"),
        ("templates/a", r#"a: {{ .Files.Get "file" }}-{{ .Release.Name }}"#),
    ];
    assert_eq!(after_edit(&files, "file", "2"), ["a"]);
    assert_eq!(ran_again(&files, |_, options| options.release = "other".into()), ["a"]);
}
