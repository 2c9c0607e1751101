//! Origins, faults, records and limits. What is printed is held against Helm by `./dev conformance`.

use std::path::Path;
use std::sync::Arc;

use manifix_diagnostic::{FileId, FileSpan};
use manifix_filetree::{FileContent, FileTree};
use manifix_helm::template::syntax::{Keyword, SyntaxProblem};
use manifix_helm::template::{Limit, Misprint, Piece, Problem as Template, ReadKind, Role, Source};
use manifix_helm::{ArchiveProblem, Cache, Cause, Options, Problem, Rendering, render, unpack};

const WASM_STACK_BYTES: usize = 1 << 20;

const CHART: &str = "apiVersion: v2\nname: web\nversion: 1.0.0\n";

struct Rendered {
    texts: Vec<String>,
    rendering: Rendering,
}

fn chart(files: &[(&str, &str)]) -> Rendered {
    let all = [&[("Chart.yaml", CHART)], files].concat();
    let tree = FileTree::of_texts(all.iter().copied());
    let run = move || render(&tree, Path::new(""), &Options::default(), &Cache::default());
    let thread = std::thread::Builder::new().stack_size(WASM_STACK_BYTES).spawn(run);
    Rendered {
        texts: all.iter().map(|(_, text)| text.to_string()).collect(),
        rendering: thread.unwrap().join().unwrap(),
    }
}

fn template(values: &str, template: &str) -> Rendered {
    chart(&[("values.yaml", values), ("templates/a.yaml", template)])
}

impl Rendered {
    fn at(&self, span: impl Into<Option<FileSpan>>) -> &str {
        let span = span.into().unwrap();
        &self.texts[span.file.0 as usize][span.start..span.end]
    }

    /// The piece in which `needle` starts.
    fn piece(&self, needle: &str) -> Piece<'_> {
        let output = &self.rendering.templates[0].output;
        output.piece_at(output.text().find(needle).unwrap()).unwrap()
    }

    fn only_problem(&self) -> &Problem {
        assert_eq!(self.rendering.faults.len(), 1, "{:?}", self.rendering.faults);
        &self.rendering.faults[0].problem
    }
}

#[test]
fn results_and_caches_can_cross_threads() {
    let (cache, rendering) = (Arc::new(Cache::default()), template("", "a: 1").rendering);
    let printed = std::thread::spawn(move || (cache, rendering.to_yaml()))
        .join()
        .unwrap()
        .1;
    assert_eq!(printed, "---\n# Source: web/templates/a.yaml\na: 1\n");
}

#[test]
fn a_key_keeps_its_origin_through_a_helper_in_files_with_marks_and_crlf() {
    let rendered = chart(&[
        ("values.yaml", "\u{feff}r:\r\n  limts: {cpu: 'it''s'}\r\n"),
        ("templates/_h.tpl", "\u{feff}{{ define \"h\" }}{{ toYaml . }}{{ end }}"),
        (
            "templates/a.yaml",
            "r: {{- include \"h\" (merge (dict) .Values.r) | nindent 2 }}",
        ),
    ]);
    let key = rendered.piece("limts");
    assert!(matches!(key.source(), Source::Copied { role: Role::Key, span, .. } if rendered.at(span) == "limts"));
    let steps = Vec::from_iter(key.steps().iter().map(|step| &rendered.at(step.span)[..9]));
    assert_eq!(steps, ["{{ toYaml", "include \"", "{{- inclu"]);
    assert!(matches!(rendered.piece("  limts").source(), Source::Padding { call } if rendered.at(call) == "nindent 2"));
    assert_eq!(rendered.at(rendered.piece("'s").place()), "'it''s'");
}

#[test]
fn no_place_is_inside_a_character() {
    let rendered = template("a: éé\n", "{{ trunc 3 .Values.a }}");
    assert_eq!(rendered.at(rendered.piece("é").place()), "éé");
    let not_a_map = template("", "é");
    assert_eq!(not_a_map.at(not_a_map.rendering.faults[0].span), "é");
}

#[test]
fn a_fault_in_tpl_is_in_the_values_file() {
    let rendered = template("t: |\n  a: 1\n  b: {{ .Values.x.y }}\n", "c: 1\n{{ tpl .Values.t . }}");
    let fault = &rendered.rendering.faults[0];
    assert_eq!(rendered.at(fault.span), ".Values.x.y");
    assert_eq!(rendered.at(fault.calls[0].span), "tpl .Values.t .");
    assert_eq!(fault.absent.as_ref().unwrap().to_string(), "x");
    assert_eq!(rendered.rendering.templates[0].output.text(), "c: 1\n");
}

#[test]
fn what_is_computed_knows_its_inputs() {
    let source =
        "a: {{ printf \"%s:%s\" .Values.u (upper .Values.p) | b64enc | sha256sum | trunc 5 }}\nb: {{ randAlpha 4 }}";
    let rendered = template("u: ada\nanchor: &p secret\np: *p\n", source);
    let inputs = rendered.rendering.templates[0].output.piece_at(3).unwrap().inputs();
    assert_eq!(
        Vec::from_iter(inputs.iter().map(|&span| rendered.at(span))),
        ["ada", "secret"]
    );
    assert!(rendered.piece("fake").is_stand_in());
    assert_eq!(rendered.rendering.stand_ins(), ["randAlpha"]);
}

#[test]
fn misprints_and_reads_are_recorded() {
    let source = "# {{ .Values.big }} {{ printf \"%d\" .Values.big }} {{ .Values.m }} {{ .Values.m.none }}";
    let rendered = template("big: 1000000\nm: {a: 1}\nunread: 1\n", source);
    assert_eq!(rendered.piece("1e+06").misprint(), Some(Misprint::Exponent));
    assert_eq!(rendered.piece("%!d").misprint(), Some(Misprint::FloatAsInteger));
    assert_eq!(rendered.piece("map[").misprint(), Some(Misprint::RawMap));
    let reads = Vec::from_iter(
        rendered
            .rendering
            .reads()
            .map(|read| (read.path().to_string(), read.kind)),
    );
    assert!(reads.contains(&("m".into(), ReadKind::Whole)) && reads.contains(&("m.none".into(), ReadKind::Absent)));
    assert!(reads.iter().all(|(path, _)| path != "unread"));
    assert!(rendered.rendering.templates[0].gave_no_document());
}

#[test]
fn a_missing_end_is_blamed_by_indentation_and_stops_no_other_template() {
    let broken = "{{ if 1 }}\n  {{ with 2 }}\n  a: 1\n{{ end }}\n";
    let rendered = chart(&[("templates/a.yaml", broken), ("templates/b.yaml", "b: 1")]);
    let unclosed = Template::Syntax(SyntaxProblem::UnclosedBlock(Keyword::With));
    assert_eq!(rendered.only_problem(), &Problem::Template(unclosed));
    assert_eq!(rendered.at(rendered.rendering.faults[0].span), "{{ with 2 }}");
    assert!(rendered.rendering.templates[1].is_complete && rendered.rendering.helm_fails());
}

#[test]
fn only_what_a_missing_dependency_could_supply_follows_from_it() {
    let rendered = chart(&[
        ("requirements.yaml", "dependencies: [{name: common}]"),
        ("templates/a.yaml", "{{ include \"common.name\" . }}"),
        ("templates/b.yaml", "{{ .Values.common.a }}"),
        ("templates/c.yaml", "{{ include \"web.name\" . }}"),
        ("templates/d.yaml", "{{ .Values.other.a }}"),
    ]);
    let causes = Vec::from_iter(rendered.rendering.faults.iter().map(|fault| fault.follows_from));
    let follows = Some(Cause::MissingDependency);
    assert_eq!(causes, [None, follows, follows, None, None]);
}

#[test]
fn a_schema_violation_is_at_the_value() {
    let schema = r#"{"properties": {"a": {"properties": {"b": {"type": "string"}}}}}"#;
    let rendered = chart(&[("values.yaml", "a:\n  b: 12\n"), ("values.schema.json", schema)]);
    assert_eq!(rendered.at(rendered.rendering.faults[0].span), "12");
    let remote = chart(&[("values.schema.json", r#"{"$ref": "https://schemas.invalid/a.json"}"#)]);
    assert_eq!(remote.only_problem(), &Problem::SchemaNotChecked);
}

#[test]
fn a_trial_runs_the_users_of_a_helper_and_what_changes_their_values() {
    let rendered = chart(&[
        ("templates/_h.tpl", "{{ define \"h\" }}{{ end }}"),
        ("templates/a.yaml", "{{ include \"h\" . }}"),
        ("templates/b.yaml", "b: 1"),
        ("templates/c.yaml", "{{ $_ := set .Values \"a\" 1 }}"),
    ]);
    let affected = rendered.rendering.affected_by(&[FileId(1)]).unwrap();
    assert_eq!(affected, ["web/templates/a.yaml", "web/templates/c.yaml"]);
}

#[test]
fn a_cache_gives_each_rendering_values_of_its_own() {
    let source = "a: {{ .Values.m.a }}{{ $_ := set .Values.m \"a\" (dict) }}";
    let mut tree = FileTree::of_texts([("Chart.yaml", CHART), ("values.yaml", ""), ("templates/a.yaml", source)]);
    let cache = Cache::default();
    for number in [1, 1, 2, 1] {
        tree.insert(
            Path::new("values.yaml"),
            FileId(1),
            FileContent::Text(format!("m: {{a: {number}}}").into()),
        );
        let rendering = render(&tree, Path::new(""), &Options::default(), &cache);
        assert_eq!(rendering.templates[0].output.text(), format!("a: {number}"));
    }
}

#[test]
fn runaway_templates_stop_at_a_limit() {
    let too_nested = format!("{{{{ {}1{} }}}}", "(".repeat(5000), ")".repeat(5000));
    for (source, limit) in [
        (
            r#"{{ define "a" }}{{ include "a" . }}{{ end }}{{ template "a" }}"#,
            Limit::CallDepth,
        ),
        (
            r#"{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#,
            Limit::CallDepth,
        ),
        (r#"{{ tpl "{{ tpl . . }}" "{{ tpl . . }}" }}"#, Limit::CallDepth),
        (r#"{{ $d := dict }}{{ set $d "d" $d | toYaml }}"#, Limit::ValueDepth),
        (
            r#"{{ $l := list }}{{ range 50000 }}{{ $l = list $l }}{{ end }}{{ $l }}"#,
            Limit::ValueDepth,
        ),
        (
            r#"{{ range 99999 }}{{ $_ := repeat 9999999 "a" }}{{ end }}"#,
            Limit::Steps,
        ),
        (
            r#"{{ $s := repeat 999999 "a" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}"#,
            Limit::TextBytes,
        ),
        ("{{ until 9999999999 }}", Limit::Items),
        (&too_nested, Limit::SyntaxDepth),
    ] {
        let rendered = template("", source);
        let (Problem::Template(Template::Limit(found))
        | Problem::Template(Template::Syntax(SyntaxProblem::Limit(found)))) = rendered.only_problem()
        else {
            panic!("{source}: {:?}", rendered.only_problem());
        };
        assert_eq!(*found, limit, "{source}");
    }
}

#[test]
fn values_at_the_depth_limit_can_be_written_at_the_call_limit() {
    let source = r#"{{ define "a" }}{{ if lt .n 100 }}{{ include "a" (set . "n" (add1 .n)) }}{{ else }}{{ toYaml .l | len }}{{ end }}{{ end }}
        {{- $l := list }}{{ range 240 }}{{ $l = list $l }}{{ end }}a: {{ include "a" (dict "n" 0 "l" $l) }}"#;
    assert_eq!(template("", source).rendering.templates[0].output.text(), "a: 482");
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = Vec::new();
    for (name, content) in files {
        let mut header = [0; 512];
        header[..name.len()].copy_from_slice(name.as_bytes());
        header[124..135].copy_from_slice(format!("{:011o}", content.len()).as_bytes());
        tar.extend(header);
        tar.extend(*content);
        tar.resize(tar.len().next_multiple_of(512), 0);
    }
    [
        &[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0],
        &miniz_oxide::deflate::compress_to_vec(&tar, 0)[..],
    ]
    .concat()
}

#[test]
fn text_in_an_archive_leads_to_its_dependency() {
    let metadata = format!("{CHART}dependencies: [{{name: db, version: '*'}}]");
    let mut tree = FileTree::of_texts([("Chart.yaml", &*metadata)]);
    let packed = archive(&[
        ("db/Chart.yaml", b"name: db\nversion: 1.0.0"),
        ("db/templates/a.yaml", b"a: 1"),
    ]);
    tree.insert(
        Path::new("charts/db.tgz"),
        FileId(1),
        FileContent::Binary(packed.into()),
    );
    let rendering = render(&tree, Path::new(""), &Options::default(), &Cache::default());
    let place = rendering.templates[0].output.source_map().nearest_source(0);
    assert_eq!(&metadata[place.start..place.end], "db");
}

#[test]
fn bad_archives_are_refused() {
    let problem = |bytes: &[u8]| unpack(bytes).unwrap_err();
    assert_eq!(
        problem(&archive(&[("a/../../b", b"")])),
        ArchiveProblem::BadPath("a/../../b".into())
    );
    assert_eq!(
        problem(&archive(&[("a/b", &vec![0; 6 << 20])])),
        ArchiveProblem::TooLarge
    );
    assert_eq!(problem(&archive(&[("a/b", b"c")])[..40]), ArchiveProblem::Corrupt);
}
