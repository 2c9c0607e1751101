//! A misplaced field of a template moves with its actions, and keeps its conditions.

use manifix_engine::FixOptions;

use crate::harness::Folder;

const DEPLOYMENT: &str = "templates/deployment.yaml";

const CHART: &str = "
-- Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
-- values.yaml --
replicas: 2
enabled: true
disabled: false
strategy:
  type: Recreate
selector:
  disk: ssd
-- templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  # What it owns.
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
";

const IN_DEPLOYMENT: &str = "  # What it owns.\n";
const IN_POD: &str = "      containers:\n";
const IN_CONTAINER: &str = "          image: shop:1\n";

/// With `lines` above the line `place`.
fn chart_with(lines: &str, place: &str) -> Folder {
    Folder::new(CHART).edit(DEPLOYMENT, place, &format!("{lines}{place}"))
}

#[track_caller]
fn assert_mended(broken: Folder, whole: &Folder) {
    let fixed = broken.fixed(FixOptions::default());
    assert_eq!(fixed.text(DEPLOYMENT), whole.text(DEPLOYMENT));
}

#[test]
fn a_field_keeps_the_action_that_prints_its_value() {
    assert_mended(
        chart_with("      replicas: {{ .Values.replicas }}\n", IN_POD),
        &chart_with("  replicas: {{ .Values.replicas }}\n", IN_DEPLOYMENT),
    );
}

#[test]
fn windows_line_ends_are_kept() {
    let from_windows = |folder: Folder| {
        let text = folder.text(DEPLOYMENT).to_owned();
        folder.edit(DEPLOYMENT, &text, &text.replace('\n', "\r\n"))
    };
    assert_mended(
        from_windows(chart_with("      replicas: {{ .Values.replicas }}\n", IN_POD)),
        &from_windows(chart_with("  replicas: {{ .Values.replicas }}\n", IN_DEPLOYMENT)),
    );
}

#[test]
fn widths_follow_the_field() {
    assert_mended(
        chart_with(
            "      strategy:\n        {{- toYaml .Values.strategy | nindent 8 }}\n",
            IN_POD,
        ),
        &chart_with(
            "  strategy:\n    {{- toYaml .Values.strategy | nindent 4 }}\n",
            IN_DEPLOYMENT,
        ),
    );
    assert_mended(
        chart_with(
            "  nodeSelector:\n{{ toYaml .Values.selector | indent 4 }}\n",
            IN_DEPLOYMENT,
        ),
        &chart_with(
            "      nodeSelector:\n{{ toYaml .Values.selector | indent 8 }}\n",
            IN_POD,
        ),
    );
}

#[test]
fn a_condition_around_the_field_moves_with_it() {
    for (opening, end) in [
        ("{{- if .Values.enabled }}", "{{- end }}"),
        ("{{ if .Values.enabled }}", "{{ end }}"),
        ("{{- with .Values.replicas }}", "{{- end }}"),
    ] {
        let field = |margin: &str| format!("{margin}{opening}\n{margin}replicas: 2\n{margin}{end}\n");
        assert_mended(
            chart_with(&field("      "), IN_POD),
            &chart_with(&field("  "), IN_DEPLOYMENT),
        );
    }
}

#[test]
fn lines_of_the_field_that_are_switched_off_move_with_it() {
    let field = |margin: &str| {
        let lines = [
            "nodeSelector:",
            "  a: b",
            "  {{- if .Values.disabled }}",
            "  c: d",
            "  {{- end }}",
        ];
        lines.map(|line| format!("{margin}{line}\n")).concat()
    };
    assert_mended(
        chart_with(&field("  "), IN_DEPLOYMENT),
        &chart_with(&field("      "), IN_POD),
    );
}

#[test]
fn a_parent_that_is_missing_is_added() {
    let broken = chart_with("      privileged: {{ .Values.enabled }}\n", IN_POD);
    let field = "          securityContext:\n            privileged: {{ .Values.enabled }}\n";
    let fixed = broken.fixed(FixOptions::default().guess(true));
    assert_eq!(fixed.text(DEPLOYMENT), chart_with(field, IN_CONTAINER).text(DEPLOYMENT));
}

#[test]
fn a_field_does_not_leave_a_condition_that_it_shares() {
    for trim in ["", "-"] {
        let lines = "      {{~ if .Values.enabled }}\n      replicas: 2\n      hostname: a\n      {{~ end }}\n";
        let broken = chart_with(&lines.replace('~', trim), IN_POD);
        assert_eq!(broken.problems(), ["templates/deployment.yaml:14 misplaced-field"]);
        assert_mended(broken.clone(), &broken);
    }
}

#[test]
fn a_field_does_not_enter_a_condition() {
    let with_condition = |folder: Folder| {
        let end = "  {{ if .Values.enabled }}\n  paused: true\n  {{ end }}\n";
        folder.edit(DEPLOYMENT, IN_CONTAINER, &format!("{IN_CONTAINER}{end}"))
    };
    assert_mended(
        with_condition(chart_with("      replicas: 2\n", IN_POD)),
        &with_condition(chart_with("  replicas: 2\n", IN_DEPLOYMENT)),
    );
}

#[test]
fn several_fields_do_not_leave_their_condition() {
    let lines =
        "      {{ if .Values.enabled }}\n      replicas: 2\n      paused: true\n      hostname: a\n      {{ end }}\n";
    let broken = chart_with(lines, IN_POD);
    assert_mended(broken.clone(), &broken);
}

#[test]
fn a_field_does_not_leave_the_condition_of_its_helper() {
    let helper = "-- templates/_helpers.tpl --
{{ define \"size\" }}
{{ if .Values.enabled }}
replicas: 2
{{ end }}
{{ end }}";
    let broken = chart_with("      {{- include \"size\" . | nindent 6 }}\n", IN_POD).with(helper);
    assert_eq!(broken.problems().len(), 1);
    let fixed = broken.clone().fixed(FixOptions::default());
    assert_eq!(fixed.texts(), broken.texts());
}
