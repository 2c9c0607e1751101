//! Completion and hover in templates and in values files. `¦` marks the cursor.

use manifix_engine::answer::{Completions, Summary};

use crate::harness::Folder;

const CHART: &str = r#"
-- c/Chart.yaml --
apiVersion: v2
name: shop
version: 1.2.3
-- c/values.yaml --
image:
  repository: shop # Where it is pulled from.
  # -- Overrides the tag.
  tag: "1"
  digest:
  pull-policy: Always
hosts:
  - hostname: a
    paths: []
-- c/templates/_helpers.tpl --
{{/* The name of the release. */}}
{{- define "shop.name" }}{{ .Release.Name }}{{ .Values.nameOverride }}{{ end }}
-- c/templates/main.yaml --
{{ include "shop.image" (dict "image" .Values.image "root" $) }}{{ include "shop.name" . }}
"#;

const TEMPLATE: &str = "c/templates/a.yaml";

fn with_cursor(name: &str, marked: &str) -> (Folder, usize) {
    let (before, after) = marked.split_once('¦').expect("it has a cursor");
    let mut folder = Folder::new(CHART).with(&format!("-- my.yaml --\nimage: {{tag: mine}}\n-- {TEMPLATE} --"));
    folder.workspace.change(folder.id(name), format!("{before}{after}"));
    (folder.with_values("my.yaml"), before.len())
}

fn complete(name: &str, marked: &str) -> Option<Completions> {
    let (folder, offset) = with_cursor(name, marked);
    folder.workspace.complete(folder.id(name), offset)
}

fn offers_in(name: &str, marked: &str) -> Vec<String> {
    let items = complete(name, marked).map_or(Vec::new(), |completions| completions.items);
    items.into_iter().map(|item| item.label).collect()
}

fn offers(marked: &str) -> Vec<String> {
    offers_in(TEMPLATE, marked)
}

fn hover_in(name: &str, marked: &str) -> Summary {
    let (folder, offset) = with_cursor(name, marked);
    folder.workspace.hover(folder.id(name), offset).expect("a hover").field
}

fn description(marked: &str) -> String {
    hover_in(TEMPLATE, marked).description.unwrap_or_default()
}

#[test]
fn values_are_completed_in_every_scope_and_in_unfinished_actions() {
    for marked in [
        "{{ .Values.image.¦ }}",
        "é: {{ .Values.image.ta¦\nb: {{ .Release.Name }}",
        "{{ if (eq .Values.image.¦",
        "{{ with .Values.image }}{{ .¦ }}{{ end }}",
        "{{ with .Values.image }}\n{{ .¦",
        "{{ range .Values.hosts }}{{ $.Values.image.¦ }}{{ end }}",
        "{{ with .Values.hosts }}{{ else }}{{ .Values.image.¦ }}{{ end }}",
        "{{ $image := .Values.image | default dict }}{{ $image.¦ }}",
        "{{ (.Values.image).¦ }}",
        r#"{{ define "shop.image" }}{{ .image.¦ }}{{ end }}"#,
        r#"{{ define "uncalled" }}{{ .Values.image.¦ }}{{ end }}"#,
    ] {
        assert_eq!(offers(marked), ["digest", "repository", "tag"], "{marked}");
    }
    assert_eq!(
        offers("{{ range .Values.hosts }}{{ .¦ }}{{ end }}"),
        ["hostname", "paths"]
    );
    assert_eq!(
        offers("{{ range $i, $host := .Values.hosts }}{{ $¦"),
        ["$host", "$i", "$"]
    );
    assert!(offers(r#"{{ index .Values.image "¦"#).contains(&"pull-policy".to_owned()));
}

#[test]
fn a_completion_replaces_the_whole_word() {
    for (marked, word) in [
        ("{{ .Values.im¦age.tag }}", "image"),
        (r#"{{ include "shop.¦ }}"#, "shop."),
        (r#"{{ template "sh¦op" . }}"#, "shop"),
        ("{{ .Values.image | to¦ }}", "to"),
    ] {
        let range = complete(TEMPLATE, marked).expect(marked).range;
        assert_eq!(&marked.replace('¦', "")[range.start..range.end], word);
    }
}

#[test]
fn helpers_objects_and_functions_are_completed() {
    assert_eq!(offers(r#"{{ include "¦"#), ["shop.name"]);
    assert_eq!(offers("{{ .¦ }}")[..3], ["Values", "Release", "Chart"]);
    assert_eq!(offers("{{ .Release.¦ }}")[..2], ["Name", "Namespace"]);
    assert_eq!(offers("{{ ¦ }}")[0], "if");
    assert_eq!(offers("{{ . | ¦ }}")[0], "include");
    assert!(offers("{{/* .Values.¦ */}}").is_empty());
    assert!(offers(r#"{{ print ".Values.¦" }}"#).is_empty());
}

#[test]
fn a_hover_gives_the_merged_value_and_the_comment() {
    assert_eq!(
        description("{{ .Values.image.t¦ag }}"),
        "Value: \"mine\"\n\nOverrides the tag."
    );
    assert_eq!(
        description("{{ with .Values.image }}{{ .¦repository }}{{ end }}"),
        "Value: \"shop\"\n\nWhere it is pulled from."
    );
    assert_eq!(description("{{ .Values.image.¦digest }}"), "Not set.");
    assert_eq!(
        description(r#"{{ include "¦shop.name" . }}"#),
        "The name of the release."
    );
    assert!(description("{{ .Chart.¦Version }}").starts_with("Value: \"1.2.3\""));
    assert_eq!(hover_in(TEMPLATE, "{{ . | nin¦dent 2 }}").type_name, "WIDTH TEXT");
}

#[test]
fn the_literal_text_has_the_help_of_a_manifest() {
    let start = "{{- if .Values.é }}\napiVersion: {{ include \"v\" . }}\nkind: Deployment\nspec:\n  \
        {{- with .Values.image }}\n  selector: {{- toYaml . | nindent 4 }}\n  {{- end }}\n";
    assert!(offers(&format!("{start}  rep¦\n{{{{ end }}}}")).contains(&"replicas".to_owned()));
    assert_eq!(
        hover_in(TEMPLATE, &format!("{start}  pau¦sed: {{{{ .a }}}}")).name,
        "paused"
    );
    assert!(offers(&format!("{start}  {{{{ .Values.absent.¦ }}}}")).is_empty());
}

#[test]
fn a_values_file_is_offered_the_keys_of_the_chart() {
    let offers = |marked| offers_in("my.yaml", marked);
    assert_eq!(offers("¦"), ["hosts", "image", "nameOverride"]);
    assert_eq!(
        offers("image:\n  tag: a\n  re¦\n  digest: b\n"),
        ["pull-policy", "repository"]
    );
    assert_eq!(offers("hosts:\n- hostname: a\n  ¦\n- paths: []\n"), ["paths"]);
    assert_eq!(offers("hosts:\n  - hostname: a\n  - ¦"), ["hostname", "paths"]);
    assert!(offers("image: |\n  ¦").is_empty());
    assert!(offers("image: ¦").is_empty());

    let items = complete("my.yaml", "¦").expect("keys").items;
    assert_eq!([&items[1].insert, &items[2].insert], ["image:\n  ", "nameOverride: "]);
    let tag = hover_in("my.yaml", "image:\n  t¦ag: b\n");
    assert_eq!(tag.description.as_deref(), Some("Value: \"b\"\n\nOverrides the tag."));
}

#[test]
fn no_offset_of_a_broken_text_panics() {
    let text = "\u{feff}é: {{- range $é := (index . \"é }}\r\n- {{/* é {{ end }}{{ define `é }} {{ $.é.";
    for name in [TEMPLATE, "my.yaml"] {
        let (folder, _) = with_cursor(name, &format!("¦{text}"));
        for offset in 0..text.len() + 2 {
            let hovered = folder.workspace.hover(folder.id(name), offset).map(|hover| hover.range);
            let completed = folder.workspace.complete(folder.id(name), offset).map(|all| all.range);
            for range in hovered.into_iter().chain(completed) {
                assert!(text.get(range.start..range.end).is_some(), "{name} at {offset}");
            }
        }
    }
}
