//! Faults in a chart are reported on the line to edit, and mended there.

use manifix_engine::{FileDiagnostic, FixOptions};

use crate::harness::Folder;

const CHART: &str = r#"
-- Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
-- values.yaml --
image:
  repository: registry.example/shop
  tag: "2.1"
service:
  port: 80
  metrics:
    enabled: true
resources:
  limits:
    memory: 128Mi
  requests:
    cpu: 50m
extraEnv:
  - name: MODE
    value: "8"
sidecar:
  enabled: false
-- templates/_helpers.tpl --
{{- define "shop.labels" -}}
app: {{ .Chart.Name }}
release: {{ .Release.Name }}
{{- end }}
{{- define "shop.metadata" -}}
name: {{ .Release.Name }}
labels:
  {{- include "shop.labels" . | nindent 2 }}
{{- end }}
-- templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "shop.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "shop.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "shop.labels" . | nindent 8 }}
    spec:
      containers:
        - name: shop
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
          ports:
            - name: web
              containerPort: 8080
          env:
            - name: METRICS
              value: {{ .Values.service.metrics.enabled | quote }}
            {{- toYaml .Values.extraEnv | nindent 12 }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
        {{- if .Values.sidecar.enabled }}
        - name: sidecar
          image: busybox
          workingDir: /data
        {{- end }}
-- templates/service.yaml --
# The shop's front door.
{{- $port := .Values.service.port }}
apiVersion: v1
kind: Service
metadata:
  {{- include "shop.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "shop.labels" . | nindent 4 }}
  ports:
    - port: {{ $port }}
      targetPort: web
"#;

const VALUES: &str = "values.yaml";
const HELPERS: &str = "templates/_helpers.tpl";
const DEPLOYMENT: &str = "templates/deployment.yaml";
const SERVICE: &str = "templates/service.yaml";

fn chart() -> Folder {
    Folder::new(CHART)
}

fn texts(folder: &Folder) -> [&str; 4] {
    [VALUES, HELPERS, DEPLOYMENT, SERVICE].map(|name| folder.text(name))
}

fn guess() -> FixOptions {
    FixOptions::default().guess(true)
}

#[track_caller]
fn only_diagnostic(folder: &Folder, name: &str) -> FileDiagnostic {
    assert_eq!(folder.problems().len(), 1, "{:?}", folder.problems());
    folder.workspace.check(folder.id(name)).remove(0)
}

/// One fault: the edit that puts it in, and the line and the code of its diagnostic.
struct Damage {
    file: &'static str,
    old: &'static str,
    new: &'static str,
    problem: &'static str,
}

fn damage(file: &'static str, old: &'static str, new: &'static str, problem: &'static str) -> Damage {
    Damage {
        file,
        old,
        new,
        problem,
    }
}

/// Each fault gives just its one diagnostic, and fixing with `options` brings back the very text.
#[track_caller]
fn assert_restored(options: FixOptions, damages: &[Damage]) {
    let whole = chart();
    let mut failures = String::new();
    for Damage {
        file,
        old,
        new,
        problem,
    } in damages
    {
        let broken = whole.clone().edit(file, old, new);
        let problems = broken.problems();
        let is_restored = texts(&broken.clone().fixed(options)) == texts(&whole);
        if problems != [format!("{file}:{problem}")] || !is_restored {
            let found = broken.workspace.check(broken.id(file));
            failures += &format!("{new:?}: {problems:?}, restored: {is_restored}\n  {found:?}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn a_healthy_chart_has_nothing_to_report() {
    assert_eq!(chart().problems(), [""; 0]);
}

#[test]
fn a_wrong_width_is_mended_for_sure() {
    assert_restored(
        FixOptions::default(),
        &[
            damage(
                DEPLOYMENT,
                "resources | nindent 12",
                "resources | nindent 10",
                "25 under-indented",
            ),
            damage(
                DEPLOYMENT,
                "extraEnv | nindent 12",
                "extraEnv | nindent 14",
                "23 over-indented",
            ),
            damage(
                DEPLOYMENT,
                "extraEnv | nindent 12",
                "extraEnv | nindent 8",
                "23 under-indented",
            ),
            damage(SERVICE, "nindent 2", "nindent 0", "6 under-indented"),
            damage(SERVICE, "nindent 4", "nindent 2", "9 under-indented"),
            damage(HELPERS, "nindent 2", "nindent 0", "8 under-indented"),
        ],
    );
}

#[test]
fn the_message_says_the_width_that_is_wanted() {
    let broken = chart().edit(DEPLOYMENT, "resources | nindent 12", "resources | nindent 10");
    assert_eq!(
        only_diagnostic(&broken, DEPLOYMENT).message,
        "`nindent 10` indents too little. What this prints belongs inside `resources`, which takes 12."
    );
}

#[test]
fn lines_that_are_joined_are_parted_again() {
    assert_restored(
        guess(),
        &[
            damage(
                DEPLOYMENT,
                "resources | nindent",
                "resources | indent",
                "25 bad-line-break",
            ),
            damage(DEPLOYMENT, "resources | nindent 12", "resources", "25 under-indented"),
            damage(SERVICE, "nindent 4", "indent 4", "9 bad-line-break"),
            damage(SERVICE, " | nindent 4", "", "9 under-indented"),
            damage(SERVICE, "port }}\napi", "port -}}\napi", "2 bad-line-break"),
        ],
    );
}

#[test]
fn literal_text_and_values_are_mended_for_sure() {
    assert_restored(
        FixOptions::default(),
        &[
            damage(DEPLOYMENT, "containerPort", "containerPrt", "19 unknown-field"),
            damage(DEPLOYMENT, "  ports:", "   ports:", "17 over-indented"),
            damage(DEPLOYMENT, "  containerPort", "containerPort", "19 under-indented"),
            damage(DEPLOYMENT, "enabled | quote", "enabled", "22 wrong-type"),
            damage(HELPERS, "labels:", "lables:", "7 unknown-field"),
            damage(VALUES, "requests", "reqests", "11 unknown-field"),
            damage(VALUES, "\"8\"", "8", "15 wrong-type"),
            damage(VALUES, "  tag:", "   tag:", "3 over-indented"),
            damage(VALUES, "  repository", "repository", "2 under-indented"),
        ],
    );
}

#[test]
fn a_key_that_the_templates_miss_is_mended_in_the_values() {
    assert_restored(
        guess(),
        &[
            damage(VALUES, "metrics:", "metrcs:", "6 template-failure"),
            damage(VALUES, "  metrics:", "metrics:", "6 under-indented"),
            damage(VALUES, "  limits:", "    limits:", "9 over-indented"),
            damage(VALUES, "    memory", "  memory", "10 under-indented"),
            damage(VALUES, "  tag:", "\ttag:", "3 bad-whitespace"),
        ],
    );
}

#[test]
fn faults_of_the_template_language_are_mended() {
    assert_restored(
        guess(),
        &[
            damage(
                DEPLOYMENT,
                "toYaml .Values.res",
                "toYml .Values.res",
                "25 template-syntax",
            ),
            damage(DEPLOYMENT, "\n        {{- end }}", "", "26 template-syntax"),
            damage(DEPLOYMENT, "{{- if", "{{-if", "26 template-syntax"),
            damage(
                DEPLOYMENT,
                ".Values.image.tag",
                ".Values.imge.tag",
                "16 template-failure",
            ),
            damage(SERVICE, "shop.labels", "shop.lables", "9 template-failure"),
            damage(
                SERVICE,
                "include \"shop.labels",
                "template \"shop.labels",
                "9 template-failure",
            ),
            damage(SERVICE, "{{ $port }}", "{{ $port }", "11 template-syntax"),
            damage(SERVICE, "{{ $port }}", "{ { $port } }", "11 bad-punctuation"),
            damage(SERVICE, "{{ $port }}", "{{ $port | quote }}", "11 wrong-type"),
            damage(
                DEPLOYMENT,
                "{{- toYaml .Values.resources | nindent 12 }}",
                "{{ .Values.resources }}",
                "25 printed-go-value",
            ),
        ],
    );
}

#[test]
fn a_fault_in_the_values_has_a_label_on_the_action_that_prints_it() {
    let broken = chart().edit(VALUES, "requests", "reqests");
    let label = only_diagnostic(&broken, VALUES).labels.remove(0);
    assert_eq!(label.span.file, broken.id(DEPLOYMENT));
    let action = &broken.text(DEPLOYMENT)[label.span.start..label.span.end];
    assert_eq!(action, "{{- toYaml .Values.resources | nindent 12 }}");
}

#[test]
fn several_faults_are_each_found_and_mended() {
    let broken = chart()
        .edit(VALUES, "  tag:", "   tag:")
        .edit(DEPLOYMENT, "nindent 6", "indent 6")
        .edit(DEPLOYMENT, "containerPort", "containerPrt")
        .edit(DEPLOYMENT, "extraEnv | nindent 12", "extraEnv | nindent 10")
        .edit(SERVICE, "include \"shop.labels", "inclde \"shop.labels");
    let expected = [
        "values.yaml:3 over-indented",
        "templates/deployment.yaml:8 bad-line-break",
        "templates/deployment.yaml:19 unknown-field",
        "templates/deployment.yaml:23 under-indented",
        "templates/service.yaml:9 template-syntax",
    ];
    assert_eq!(broken.problems(), expected);
    assert_eq!(texts(&broken.fixed(guess())), texts(&chart()));
}

#[test]
fn line_breaks_of_windows_are_kept() {
    let with_crlf = |mut folder: Folder| {
        let text = folder.text(DEPLOYMENT).replace('\n', "\r\n");
        folder.workspace.change(folder.id(DEPLOYMENT), text);
        folder
    };
    let broken = chart().edit(DEPLOYMENT, "\n        {{- end }}", "");
    let broken = with_crlf(broken.edit(DEPLOYMENT, "resources | nindent 12", "resources | nindent 10"));
    assert_eq!(texts(&broken.fixed(guess())), texts(&with_crlf(chart())));
}

#[test]
fn a_block_that_is_switched_off_is_checked_with_the_values_under_ci() {
    let broken = chart().edit(DEPLOYMENT, "workingDir", "workngDir");
    assert_eq!(broken.problems(), [""; 0]);

    let broken =
        broken.with("-- ci/sidecar-values.yaml --\nsidecar: {enabled: true}\n-- mine.yaml --\nextraEnv: [{name: A}]");
    let message = only_diagnostic(&broken, DEPLOYMENT).message;
    assert!(
        message.ends_with("with the values in `ci/sidecar-values.yaml`."),
        "{message}"
    );
    assert_eq!(broken.clone().with_values("mine.yaml").problems(), [""; 0]);
    assert_eq!(texts(&broken.fixed(FixOptions::default())), texts(&chart()));
}

#[test]
fn a_fix_that_changes_another_use_of_a_value_is_not_sure() {
    let config_map = "
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  resources: {{ toJson .Values.resources | quote }}";
    let broken = chart().with(config_map).edit(VALUES, "requests", "reqests");
    assert!(!only_diagnostic(&broken, VALUES).fixes[0].sure);
}

#[test]
fn a_line_of_the_values_that_fits_in_two_places_has_no_sure_fix() {
    let broken = chart().edit(VALUES, "sidecar:", "extra:\n  one:\n    two: 2\n   three: 3\nsidecar:");
    let fixes = only_diagnostic(&broken, VALUES).fixes;
    assert!(fixes.len() > 1 && fixes.iter().all(|fix| !fix.sure), "{fixes:?}");
}

#[test]
fn an_empty_list_after_the_items_of_the_template_is_left_out() {
    let broken = chart().with("-- mine.yaml --\nextraEnv: []").with_values("mine.yaml");
    assert_eq!(broken.problems(), ["templates/deployment.yaml:23 syntax"]);
    let mended = broken.fixed(guess());
    assert!(
        mended
            .text(DEPLOYMENT)
            .contains("{{- with .Values.extraEnv }}\n            {{- toYaml . | nindent 12 }}")
    );
    assert_eq!(mended.problems(), [""; 0]);
}

#[test]
fn a_default_that_clashes_with_the_users_values_is_reported_in_those() {
    let strategy = "spec:\n  strategy:\n    {{- toYaml .Values.strategy | nindent 4 }}\n";
    let broken = chart()
        .edit(DEPLOYMENT, "spec:\n", strategy)
        .edit(
            VALUES,
            "sidecar:",
            "strategy:\n  rollingUpdate:\n    maxSurge: 1\nsidecar:",
        )
        .with("-- mine.yaml --\nstrategy:\n  type: Recreate")
        .with_values("mine.yaml");
    assert_eq!(broken.problems(), ["mine.yaml:2 invalid-rollout"]);
    assert_eq!(
        broken.fixed(guess()).text("mine.yaml"),
        "strategy:\n  type: Recreate\n  rollingUpdate: null\n"
    );
}

#[test]
fn warnings_and_references_are_placed_in_the_source() {
    let twice = "{{- include \"shop.labels\" . | nindent 8 }}";
    let broken = chart().edit(DEPLOYMENT, twice, &format!("{twice}\n        {twice}"));
    assert_eq!(broken.problems(), ["templates/deployment.yaml:13 duplicate-key"]);

    let broken = chart().edit(SERVICE, "targetPort: web", "targetPort: wbe");
    assert_eq!(broken.problems(), ["templates/service.yaml:12 target-port-miss"]);
    assert_eq!(texts(&broken.fixed(guess().warnings(true))), texts(&chart()));
}

#[test]
fn a_chart_that_needs_values_is_not_checked_until_it_is_given_some() {
    let image = "\"{{ .Values.image.repository }}:{{ .Values.image.tag }}\"";
    for demand in ["{{ required \"Name an image\" .Values.app }}", "{{ .Values.app }}"] {
        let folder = chart()
            .edit(DEPLOYMENT, image, demand)
            .edit(VALUES, "image:", "app: \"\"\nimage:");
        let folder = folder.edit(SERVICE, "targetPort", "targetPrt");
        let expected = [
            "templates/deployment.yaml:16 not-checked",
            "templates/service.yaml:12 unknown-field",
        ];
        assert_eq!(folder.problems(), expected);

        let folder = folder
            .with("-- mine.yaml --\nservice: {port: 81}")
            .with_values("mine.yaml");
        assert!(folder.workspace.check(folder.id(DEPLOYMENT))[0].is_error());
    }
}

#[test]
fn a_chart_with_no_defaults_needs_values() {
    for demand in ["{{ .Values.host.name }}", "{{ index .Values \"host\" \"name\" }}"] {
        let folder = Folder::new("-- Chart.yaml --\napiVersion: v2\nname: shop\nversion: 1.0.0");
        let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name:";
        let folder = folder.with(&format!("-- templates/hosts.yaml --\n{template} {demand}"));
        assert_eq!(folder.problems(), ["templates/hosts.yaml:4 not-checked"]);

        let folder = folder.with("-- values.yaml --\nreplicas: 1");
        assert_eq!(folder.problems(), ["templates/hosts.yaml:4 template-failure"]);
    }
}

#[test]
fn what_follows_from_a_missing_dependency_or_another_version_is_not_checked() {
    let dependency = "version: 1.0.0\ndependencies:\n  - name: common\n    version: 2.x";
    let folder = chart().edit("Chart.yaml", "version: 1.0.0", dependency);
    let folder = folder
        .edit(SERVICE, "shop.labels", "common.labels")
        .edit(DEPLOYMENT, "containerPort", "containerPrt");
    assert_eq!(
        folder.problems(),
        ["Chart.yaml:5 not-checked", "templates/deployment.yaml:19 unknown-field"]
    );

    let folder = chart().edit("Chart.yaml", "version: 1.0.0", "version: 1.0.0\nkubeVersion: <1.16.0");
    let folder = folder.edit(DEPLOYMENT, "apps/v1", "extensions/v1beta1");
    assert_eq!(folder.problems(), ["Chart.yaml:4 not-checked"]);
}

#[test]
fn a_kind_from_the_charts_own_crds_is_checked() {
    let folder = chart().with(
        "
-- crds/basket.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: baskets.shop.example.com}
spec:
  group: shop.example.com
  names: {kind: Basket, plural: baskets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {capacity: {type: integer}}}
-- templates/basket.yaml --
apiVersion: shop.example.com/v1
kind: Basket
metadata:
  name: {{ .Release.Name }}
spec:
  capcity: 3",
    );
    assert_eq!(folder.problems(), ["templates/basket.yaml:6 unknown-field"]);
}

#[test]
fn a_helper_that_never_ends_is_refused_and_the_rest_is_checked() {
    let endless = "-- templates/loop.yaml --\n{{ define \"a\" }}{{ include \"a\" . }}{{ end }}{{ include \"a\" . }}";
    let folder = chart().with(endless).edit(SERVICE, "targetPort", "targetPrt");
    assert_eq!(
        folder.problems(),
        [
            "templates/service.yaml:12 unknown-field",
            "templates/loop.yaml:1 template-failure"
        ]
    );
}

#[test]
fn given_values_of_the_wrong_shape_are_blamed_and_not_the_template() {
    for (values, line) in [
        ("extraEnv:\n  MODE: dim", 2),
        ("image: shop", 1),
        ("service:\n  metrics: null", 2),
    ] {
        let folder = chart()
            .with(&format!("-- mine.yaml --\n{values}"))
            .with_values("mine.yaml");
        let problems = folder.problems();
        assert!(
            !problems.is_empty() && problems.iter().all(|it| it.starts_with(&format!("mine.yaml:{line} "))),
            "{problems:?}"
        );
    }
}

#[test]
fn a_wrong_value_is_not_hidden_by_moving_it_out_of_what_is_printed() {
    let folder = chart()
        .with("-- mine.yaml --\nresources:\n  limits: 2Gi")
        .with_values("mine.yaml");
    assert_eq!(folder.problems(), ["mine.yaml:2 wrong-type"]);
}

#[test]
fn the_fix_of_another_error_is_no_rival() {
    let broken = chart()
        .edit(DEPLOYMENT, "containerPort", "containerPrt")
        .edit(DEPLOYMENT, "resources:", "resouces:");
    let diagnostics = broken.workspace.check(broken.id(DEPLOYMENT));
    let fixes = diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes);
    assert_eq!(Vec::from_iter(fixes.map(|fix| fix.sure)), [true, true]);
}

#[test]
fn fixes_of_several_lines_are_made_at_the_indentation_of_the_values() {
    let cases = [
        (
            "resources:\n  limits:\n  cpu: 1\n  memory: 1Gi",
            "resources:\n  limits:\n    cpu: 1\n    memory: 1Gi\n",
        ),
        ("extraEnv:\n  MODE: dim", "extraEnv:\n  - name: MODE\n    value: dim\n"),
    ];
    for (written, meant) in cases {
        let folder = chart().edit(
            DEPLOYMENT,
            "- name: METRICS\n              value: {{ .Values.service.metrics.enabled | quote }}\n            ",
            "",
        );
        let folder = folder.edit(VALUES, "  limits:\n    memory: 128Mi\n", "");
        let folder = folder
            .with(&format!("-- mine.yaml --\n{written}"))
            .with_values("mine.yaml");
        assert_eq!(folder.fixed(guess()).text("mine.yaml"), meant);
    }
}

#[test]
fn a_separator_that_is_joined_to_the_line_above_is_parted_from_it() {
    let account = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name:";
    let whole = chart().with(&format!(
        "-- templates/a.yaml --\n{{{{- if true }}}}\n{account} a\n{{{{- end }}}}\n---\n{account} b"
    ));
    let mended = whole
        .clone()
        .edit("templates/a.yaml", "end }}", "end -}}")
        .fixed(guess().warnings(true));
    assert_eq!(mended.text("templates/a.yaml"), whole.text("templates/a.yaml"));
}

#[test]
fn a_value_that_no_file_has_gives_one_error() {
    let broken = chart().edit(SERVICE, ".Values.service.port", ".Values.front.port");
    assert_eq!(broken.problems(), ["templates/service.yaml:2 template-failure"]);
}

#[test]
fn a_key_that_has_slid_among_the_entries_of_a_range_is_moved_back() {
    let routes = "-- templates/routes.yaml --\n{{- range .Values.routes }}{{ if .enabled }}# on{{ end }}{{ end }}";
    let whole = chart().with(routes).edit(
        VALUES,
        "sidecar:",
        "routes:\n  main:\n    enabled: false\n    secure: true\nsidecar:",
    );
    let broken = whole.clone().edit(VALUES, "    secure", "  secure");
    assert_eq!(broken.problems(), ["values.yaml:19 under-indented"]);
    assert_eq!(texts(&broken.fixed(guess())), texts(&whole));
}

#[test]
fn an_action_in_a_value_that_tpl_runs_is_mended_there() {
    let selector = "selector: |\n  matchLabels:\n    {{- include \"shop.labels\" . | nindent 2 }}\nsidecar:";
    let written = "matchLabels:\n      {{- include \"shop.labels\" . | nindent 6 }}";
    let whole = chart().edit(VALUES, "sidecar:", selector);
    let whole = whole.edit(DEPLOYMENT, written, "{{- tpl .Values.selector . | nindent 4 }}");
    for slip in [" | nindent 0", ""] {
        let broken = whole.clone().edit(VALUES, " | nindent 2", slip);
        assert_eq!(broken.problems(), ["values.yaml:18 under-indented"]);
        assert_eq!(texts(&broken.fixed(guess())), texts(&whole));
    }
}

/// With a ConfigMap whose `data` is this text.
fn with_data(data: &str) -> Folder {
    let config = format!("-- {CONFIG} --\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n{data}");
    chart().with(&config)
}

const CONFIG: &str = "templates/config.yaml";

#[test]
fn both_quotes_go_on_the_line_of_their_scalar() {
    for data in [
        "  {{- if true }}\n  a: VALUE\n  {{- end }}\n  b: c\n",
        "  {{- if true }}\n  a: VALUE\n  {{- else }}\n  a: two\n  {{- end }}\n",
        "  {{- range list \"a\" \"b\" }}\n  {{ . }}: VALUE\n  {{- end }}\n",
        "  {{- define \"entry\" }}a: VALUE{{ end }}\n  {{ include \"entry\" . }}\n",
    ] {
        let fixed = with_data(&data.replace("VALUE", "1")).fixed(FixOptions::default());
        assert_eq!(
            fixed.text(CONFIG),
            with_data(&data.replace("VALUE", "\"1\"")).text(CONFIG)
        );
    }
}

#[test]
fn each_missing_quote_of_a_template_is_sure() {
    let data = "  a: {{ .Values.service.port }}\n  b: {{ .Values.sidecar.enabled }}\n";
    let fixed = with_data(data).fixed(FixOptions::default());
    assert_eq!(
        fixed.text(CONFIG),
        with_data(&data.replace(" }}", " | quote }}")).text(CONFIG)
    );
}

#[test]
fn quote_does_not_keep_a_number_that_helm_has_respelt() {
    let folder = with_data("  a: {{ .Values.version }}\n").edit(VALUES, "sidecar:", "version: 1.10\nsidecar:");
    assert_eq!(
        folder.clone().fixed(FixOptions::default()).text(CONFIG),
        folder.text(CONFIG)
    );
    let guessed = folder.fixed(guess());
    assert!(guessed.text(VALUES).contains("version: \"1.10\"\n"));
    assert!(guessed.text(CONFIG).contains(".Values.version | quote"));
}

#[test]
fn no_shift_leaves_a_switched_off_block_behind() {
    let broken = chart().edit(DEPLOYMENT, "  template:", "template:").edit(
        DEPLOYMENT,
        "resources | nindent 12",
        "resources | nindent 10",
    );
    // The first container has to stay level with the sidecar.
    assert!(
        broken
            .fixed(guess())
            .text(DEPLOYMENT)
            .contains("\n        - name: shop\n")
    );
}

#[test]
fn a_key_that_a_switched_off_template_reads_is_not_respelt_for_sure() {
    let broken = chart().edit(VALUES, "requests", "reqests");
    for read in [
        "{{ .Values.resources.reqests.cpu | quote }}",
        "{{ with .Values.resources }}{{ .reqests.cpu | quote }}{{ end }}",
        r#"{{ index .Values "resources" "reqests" "cpu" | quote }}"#,
    ] {
        let folder = broken.clone().edit(DEPLOYMENT, "/data", read);
        let fixed = folder.clone().fixed(FixOptions::default());
        assert_eq!(fixed.text(VALUES), folder.text(VALUES), "{read}");
        assert_eq!(folder.fixed(guess()).text(VALUES), chart().text(VALUES), "{read}");
    }
}

#[test]
fn a_key_in_a_list_that_a_switched_off_template_reads_is_not_respelt_for_sure() {
    let broken = chart().edit(VALUES, "value:", "valeu:");
    let read = "/{{ range .Values.extraEnv }}{{ .valeu }}{{ end }}";
    let folder = broken.clone().edit(DEPLOYMENT, "/data", read);
    assert_eq!(folder.fixed(FixOptions::default()).text(VALUES), broken.text(VALUES));
    assert_eq!(broken.fixed(FixOptions::default()).text(VALUES), chart().text(VALUES));
}

#[test]
fn a_switched_off_template_keeps_a_key_in_braces_or_behind_an_alias() {
    let requests = "  requests:\n    cpu: 50m\n";
    for (values, path) in [
        ("resources: {reqests: {cpu: 50m}}\nold:\n", "resources"),
        ("resources: &all\n  reqests: {cpu: 50m}\ncopy: *all\nold:\n", "copy"),
    ] {
        let folder = chart().edit(VALUES, requests, "").edit(VALUES, "resources:\n", values);
        let folder = folder.edit(DEPLOYMENT, "/data", &format!("/{{{{ .Values.{path}.reqests.cpu }}}}"));
        assert_eq!(folder.problems().len(), 1);
        assert_eq!(
            folder.clone().fixed(FixOptions::default()).text(VALUES),
            folder.text(VALUES)
        );
    }
}

#[test]
fn quotes_do_not_switch_on_a_condition_that_is_not_reached() {
    let broken = chart().edit(VALUES, "\"8\"", "false");
    let read = "/{{ range .Values.extraEnv }}{{ if .value }}on{{ end }}{{ end }}";
    let folder = broken.clone().edit(DEPLOYMENT, "/data", read);
    assert_eq!(folder.fixed(FixOptions::default()).text(VALUES), broken.text(VALUES));
    assert!(
        broken
            .fixed(FixOptions::default())
            .text(VALUES)
            .contains("value: \"false\"")
    );
}

#[test]
fn a_typo_that_hides_more_typos_is_mended_and_takes_in_no_other_lines() {
    let mounts =
        "          volumeMounts:\n            - {name: a, mountPath: /a}\n            - {name: a, mountPath: /b}\n";
    let whole = chart()
        .edit(DEPLOYMENT, "          ports:\n", &format!("{mounts}          ports:\n"))
        .edit(
            DEPLOYMENT,
            "      containers:",
            "      volumes: [{name: a}]\n      containers:",
        );
    assert_eq!(whole.problems(), [""; 0]);
    let mut broken = whole.clone();
    for (right, wrong) in [
        ("volumeMounts", "volumeMouts"),
        ("mountPath", "mountPth"),
        ("mountPath", "mountPth"),
        ("containerPort", "containerPrt"),
    ] {
        broken = broken.edit(DEPLOYMENT, right, wrong);
    }
    assert!(
        broken.problems().iter().all(|it| it.ends_with("unknown-field")),
        "{:?}",
        broken.problems()
    );
    assert_eq!(broken.fixed(guess()).text(DEPLOYMENT), whole.text(DEPLOYMENT));
}
