//! What Helm accepts in silence: keys that nothing reads, keys written twice, misprinted numbers, and dormant templates.

use manifix_engine::{FileDiagnostic, FixOptions, RuleCode};

use crate::harness::Folder;

const CHART: &str = r#"
-- c/Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - {name: db, version: 1.0.0}
  - {name: cache, version: 1.0.0, condition: cache.enabled, tags: [fast]}
-- c/values.yaml --
image:
  repository: shop
  tag: "1"
replicaCount: 1
podAnnotations: {}
size: 10
env: {}
greeting: hello
hosts: []
metrics:
  enabled: false
cache:
  enabled: false
-- c/templates/_helpers.tpl --
{{- define "shop.probe" }}{{ .probe.path }}{{ .root.Values.probePort }}{{ end }}
-- c/templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {{- toYaml .Values.podAnnotations | nindent 4 }}
data:
  image: {{ .Values.image.repository }}:{{ .Values.image.tag }}
  replicas: {{ .Values.replicaCount | quote }}
  size: {{ .Values.size | quote }}
  greeting: {{ tpl .Values.greeting . | quote }}
  {{- range $name, $value := .Values.env }}
  {{ $name }}: {{ $value | quote }}
  {{- end }}
-- c/templates/metrics.yaml --
{{- if .Values.metrics.enabled }}
{{- $metrics := .Values.metrics }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: metrics
  labels: {{- toYaml $metrics.labels | nindent 4 }}
data:
  probe: {{ include "shop.probe" (dict "probe" $metrics.probe "root" $) | quote }}
  {{- with .Values.metrics }}
  interval: {{ .interval | default (index . "scrape-interval") | quote }}
  {{- end }}
  hosts: "{{ range .Values.hosts }}{{ .hostname }}{{ end }}"
{{- end }}
-- c/charts/db/Chart.yaml --
apiVersion: v2
name: db
version: 1.0.0
-- c/charts/db/values.yaml --
auth:
  username: shop
image:
  digest: ""
-- c/charts/db/templates/db.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: db
data:
  user: "{{ .Values.auth.username }}{{ .Values.global.region }}"
-- c/charts/cache/Chart.yaml --
apiVersion: v2
name: cache
version: 1.0.0
"#;

const SETTINGS: &str = "c/templates/settings.yaml";

fn with_values(values: &str) -> Folder {
    Folder::new(CHART)
        .with(&format!("-- my.yaml --\n{values}"))
        .with_values("my.yaml")
}

fn found_in(folder: &Folder, name: &str) -> Vec<FileDiagnostic> {
    folder.workspace.check(folder.id(name))
}

fn guessed(folder: Folder) -> Folder {
    folder.fixed(FixOptions::default().guess(true).warnings(true))
}

#[track_caller]
fn assert_mended(values: &str, expected: &str) {
    let folder = with_values(values);
    let found = found_in(&folder, "my.yaml");
    assert!(found.iter().flat_map(|one| &one.fixes).all(|fix| !fix.sure));
    let folder = guessed(folder);
    assert_eq!(folder.text("my.yaml"), expected, "{found:#?}");
    assert_eq!(found_in(&folder, "my.yaml"), []);
}

#[track_caller]
fn assert_quiet(values: &str) {
    assert_eq!(found_in(&with_values(values), "my.yaml"), [], "{values}");
}

#[test]
fn a_misspelt_key_is_renamed() {
    let found = found_in(&with_values("metrics:\n  enable: true"), "my.yaml");
    assert_eq!(
        found[0].message,
        "The chart never reads `metrics.enable`, so it has no effect. Did you mean `metrics.enabled`?"
    );
    assert_mended("replicacount: 2 # two", "replicaCount: 2 # two\n");
    assert_mended("replicas: 2", "replicaCount: 2\n");
    assert_mended("{\"image\": {\"tga\": \"2\"}}", "{\"image\": {\"tag\": \"2\"}}\n");
}

#[test]
fn keys_count_that_only_a_closed_branch_reads() {
    assert_quiet("metrics:\n  interval: 5s\n  scrape-interval: 5s\n  probe: {path: /}\nprobePort: 1");
    assert_mended("metrics:\n  intervall: 5s", "metrics:\n  interval: 5s\n");
    assert_mended("metrics:\n  probe: {pth: /}", "metrics:\n  probe: {path: /}\n");
    assert_mended("hosts:\n- hostName: a", "hosts:\n- hostname: a\n");
}

#[test]
fn keys_that_may_have_an_effect_are_left_alone() {
    assert_quiet("podAnnotations:\n  image.tag: a\n  replicaCount: b");
    assert_quiet("metrics:\n  labels:\n    interval: a");
    assert_quiet("env:\n  replicaCount: a");
    assert_quiet("greeting: '{{ .Values.greetings }}'\ngreetings: hi");
    assert_quiet("sizes: &size 3\nsize: *size");
    assert_quiet("cache:\n  size: 1\n  image: {tga: a}");
    assert_quiet("unrelated: 1\nenabled: true\n_size: 2");
}

#[test]
fn no_key_is_renamed_to_its_opposite_or_to_one_of_another_shape() {
    let count = |values| {
        let folder = with_values(values).edit("c/values.yaml", "size:", "maxReplicas: 1\nsecure: true\nsize:");
        found_in(&folder, "my.yaml").len()
    };
    let values = [
        "minReplicas: 1",
        "insecure: true",
        "extraHosts: [a]",
        "extraHosts: [{hostname: a}]",
    ];
    assert_eq!(values.map(count), [0, 0, 0, 1]);
}

#[test]
fn conditions_tags_and_globals_are_keys_too() {
    assert_mended("cache:\n  enable: true", "cache:\n  enabled: true\n");
    assert_mended("tags:\n  Fast: true", "tags:\n  fast: true\n");
    assert_mended(
        "cache: {enabled: true}\nglobal:\n  regoin: eu",
        "cache: {enabled: true}\nglobal:\n  region: eu\n",
    );
    // The subchart that is switched off may read any global.
    assert_quiet("global:\n  regions: eu");
}

#[test]
fn a_missing_library_may_read_what_is_not_plainly_a_typo() {
    let call = r#"{{ if .Values.metrics.enabled }}{{ include "common.all" . }}{{ end }}"#;
    let count = |values| {
        let folder = with_values(values).with(&format!("-- c/templates/all.yaml --\n{call}"));
        found_in(&folder, "my.yaml").len()
    };
    assert_eq!(
        ["tag: a", "replicas: 1", "sizes: 1", "szie: 1"].map(count),
        [0, 0, 0, 1]
    );
}

#[test]
fn a_computed_key_does_not_make_every_key_count_as_read() {
    let template = r#"{{ if .Values.metrics.enabled }}{{ $part := index .Values (lower "Image") }}
{{ $part }}{{ $part.tags }}{{ end }}"#;
    let count = |values| {
        let folder = with_values(values).with(&format!("-- c/templates/part.yaml --\n{template}"));
        found_in(&folder, "my.yaml").len()
    };
    assert_eq!(["image: {tags: a}", "image: {tga: a}", "szie: 1"].map(count), [0, 1, 1]);
}

#[test]
fn a_key_at_the_wrong_depth_is_moved() {
    assert_mended(
        "metrics:\n  enabled: false\n# often\ninterval: 5s",
        "metrics:\n  enabled: false\n  # often\n  interval: 5s\n",
    );
    assert_mended(
        "image:\n    repository: a\nsize: 1\ntag: b",
        "image:\n    repository: a\n    tag: b\nsize: 1\n",
    );
    assert_mended("image:\n  tag: a\n  size: 1", "image:\n  tag: a\nsize: 1\n");
    assert_mended("image:\n  size: 1", "size: 1\n");
    assert_mended("auth:\n  username: a", "db:\n  auth:\n    username: a\n");
    assert_mended("image:\n  digest: a", "db:\n  image:\n    digest: a\n");
}

#[test]
fn a_dotted_key_is_nested() {
    assert_mended("image.tag: a # b", "image:\n  tag: a # b\n");
    assert_mended("image.tag: a\nimage: {}", "image:\n  tag: a\n");
    assert_mended(
        "image.tag: a\nimage.repository: b",
        "image:\n  tag: a\n  repository: b\n",
    );
    assert_mended("podAnnotations.a.io/b: |\n  c", "podAnnotations:\n  a.io/b: |\n    c\n");

    let taken = found_in(&with_values("image.tag: a\nimage:\n  tag: b"), "my.yaml");
    assert_eq!((taken.len(), taken[0].fixes.len()), (1, 0));
}

#[test]
fn line_ends_and_a_byte_order_mark_survive() {
    let mut folder = with_values("");
    let text = "\u{feff}image.tag: a\r\nimage:\r\n  repository: b";
    folder.workspace.change(folder.id("my.yaml"), text.to_owned());
    let expected = "\u{feff}image:\r\n  repository: b\r\n  tag: a\r\n";
    assert_eq!(guessed(folder).text("my.yaml"), expected);
}

#[test]
fn two_maps_under_one_key_are_merged_if_nothing_is_lost() {
    assert_mended(
        "db:\n  auth:\n    a: 1\nsize: 1\ndb:\n  auth:\n    b: 2 # two\n  c: 3",
        "db:\n  auth:\n    a: 1\n    b: 2 # two\n  c: 3\nsize: 1\n",
    );
    assert_mended("size: 1\nsize: 1", "size: 1\n");
    let found = found_in(&with_values("image:\n  tag: a\nimage:\n  tag: b"), "my.yaml");
    assert_eq!((found[0].code, found[0].fixes.len()), (RuleCode::DuplicateKey, 0));
}

#[test]
fn the_charts_own_values_and_those_for_ci_are_checked() {
    let folder = Folder::new(CHART)
        .edit("c/values.yaml", "replicaCount", "replicaCont")
        .with("-- c/ci/a-values.yaml --\nszie: 1");
    for name in ["c/values.yaml", "c/ci/a-values.yaml"] {
        let codes = Vec::from_iter(found_in(&folder, name).iter().map(|found| found.code));
        assert_eq!(codes, [RuleCode::UnreadValue], "{name}");
    }
}

#[test]
fn a_typo_in_a_template_is_mended_there_if_the_readme_agrees_with_the_defaults() {
    let folder = Folder::new(CHART).edit(SETTINGS, "replicaCount", "replicaCont");
    let folder = folder.with("-- c/README.md --\nSet `replicaCount`.");
    assert_eq!(found_in(&folder, SETTINGS)[0].code, RuleCode::UnreadValue);
    assert_eq!(guessed(folder).text(SETTINGS), Folder::new(CHART).text(SETTINGS));
}

#[test]
fn a_large_number_goes_through_int64() {
    let folder = with_values("size: 2000000");
    let found = found_in(&folder, SETTINGS);
    assert_eq!(found[0].code, RuleCode::MisprintedNumber);
    assert_eq!(found[0].labels[0].span.file, folder.id("my.yaml"));
    assert!(
        guessed(folder)
            .text(SETTINGS)
            .contains("{{ .Values.size | int64 | quote }}")
    );

    let folder = with_values("").edit(
        SETTINGS,
        ".Values.size",
        r#"printf "%s:%d" .Values.image.tag .Values.size"#,
    );
    let mended = r#"{{ printf "%s:%d" .Values.image.tag (int64 .Values.size) | quote }}"#;
    assert!(guessed(folder).text(SETTINGS).contains(mended));
}

#[test]
fn a_large_number_among_strings_is_quoted() {
    assert_mended("env:\n  A: 2000000\n  B: b", "env:\n  A: \"2000000\"\n  B: b\n");
}

#[test]
fn a_large_number_that_stays_a_number_is_right() {
    let lease = "apiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: a}\n\
        spec:\n  leaseDurationSeconds: {{ .Values.long }}";
    let folder = with_values("long: 2000000").with(&format!("-- c/templates/lease.yaml --\n{lease}"));
    assert_eq!(found_in(&folder, "c/templates/lease.yaml"), []);
}

#[test]
fn one_note_tells_what_never_rendered() {
    let found = found_in(&Folder::new(CHART), "c/Chart.yaml");
    assert_eq!(
        found[0].message,
        "Nothing was rendered from `metrics.yaml`. No values switched on the subchart `cache` (by `cache.enabled`). \
         To check what is switched off, give values with `--values`, or in `ci/*-values.yaml`."
    );
    assert_eq!(found[0].labels[0].message, "needs `metrics.enabled=true`");

    let values = "metrics: {enabled: true, probe: {path: a}}\ncache: {enabled: true}";
    let folder = Folder::new(CHART).with(&format!("-- c/ci/all-values.yaml --\n{values}"));
    assert_eq!(found_in(&folder, "c/Chart.yaml"), []);
}

#[test]
fn helpers_that_call_themselves_and_symbols_that_double_end() {
    let doubling = "{{ $a = list $a $a }}".repeat(60);
    let template = format!(
        r#"{{{{ define "r" }}}}{{{{ range . }}}}{{{{ include "r" . }}}}{{{{ end }}}}{{{{ end }}}}
{{{{ if .Values.metrics.enabled }}}}{{{{ include "r" .Values.tree }}}}{{{{ $a := .Values.pair }}}}{doubling}{{{{ end }}}}"#
    );
    let folder = with_values("tree: {a: {b: {size: 1}}}\npair: {size: 1}\nszie: 1");
    let folder = folder.with(&format!("-- c/templates/r.yaml --\n{template}"));
    assert_eq!(found_in(&folder, "my.yaml").len(), 1);
}
