//! A chart or an overlay with more faults than its budget of trials gets all their fixes in one check.

use manifix_engine::{FileDiagnostic, FixOptions};

use crate::harness::Folder;

const CHART: &str = "-- Chart.yaml --\napiVersion: v2\nname: shop\nversion: 1.0.0\n";

fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn pod(name: &str, rest: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n  containers:\n  - name: app\n    image: {name}\n{rest}"
    )
}

fn count_sure(folder: &Folder) -> usize {
    let workspace = &folder.workspace;
    let diagnostics = workspace.file_ids().flat_map(|file| workspace.check(file));
    let is_sure = |found: &FileDiagnostic| found.fixes.first().is_some_and(|fix| fix.sure);
    diagnostics.filter(is_sure).count()
}

/// Writes `wrong` for each `right` in `files`, and expects a sure fix for each that brings back the very text.
#[track_caller]
fn assert_all_mended(files: &str, right: &str, wrong: &str) {
    let whole = Folder::new(files);
    assert_eq!(whole.problems(), [""; 0]);
    let broken = Folder::new(&files.replace(right, wrong));
    assert_eq!(count_sure(&broken), files.matches(right).count());
    assert_eq!(broken.fixed(FixOptions::default()).texts(), whole.texts());
}

fn templates(count: usize, rest: &str) -> String {
    repeated(count, |at| {
        format!("-- templates/{at}.yaml --\n{}", pod(&format!("app{at}"), rest))
    })
}

#[test]
fn a_wrong_width_in_each_of_many_templates() {
    let values = "-- values.yaml --\nprobe:\n  exec:\n    command: [ls]\n";
    for count in [2, 210] {
        let templates = templates(
            count,
            "    livenessProbe:\n      {{- toYaml .Values.probe | nindent 6 }}\n",
        );
        assert_all_mended(&format!("{CHART}{values}{templates}"), "nindent 6", "nindent 4");
    }
}

#[test]
fn a_fault_in_the_helper_of_many_templates_is_one_fault() {
    let helper = "-- templates/_helpers.tpl --\n{{- define \"dir\" -}}\nworkingDir: /data\n{{- end }}\n";
    let templates = templates(60, "    {{- include \"dir\" . | nindent 4 }}\n");
    assert_all_mended(&format!("{CHART}{helper}{templates}"), "workingDir", "workingDri");
}

#[test]
fn a_typo_in_each_document_of_one_template() {
    let pods = repeated(210, |at| {
        format!("---\n{}", pod(&format!("app{at}"), "    workingDir: /data\n"))
    });
    assert_all_mended(
        &format!("{CHART}-- templates/a.yaml --\n{pods}"),
        "workingDir",
        "workingDri",
    );
}

#[test]
fn a_misplaced_field_in_each_document_of_one_template() {
    let pods = repeated(210, |at| format!("---\n{}", pod(&format!("app{at}"), "")));
    let field = "hostname: {{ .Chart.Name }}";
    let right = format!("spec:\n  {field}\n");
    let files = format!("{CHART}-- templates/a.yaml --\n{}", pods.replace("spec:\n", &right));
    let at_the_top = format!("{field}\nspec:\n");
    assert_all_mended(&files, &right, &at_the_top);
}

fn chart_with_variables(count: usize) -> String {
    let variables = repeated(count, |at| format!("- name: V{at}\n  value: \"8\"\n"));
    let pod = pod("app", "    env:\n      {{- toYaml .Values.env | nindent 6 }}\n");
    format!("{CHART}-- values.yaml --\nenv:\n{variables}-- templates/a.yaml --\n{pod}")
}

#[test]
fn many_typos_or_missing_quotes_in_the_values() {
    assert_all_mended(&chart_with_variables(210), "value:", "valeu:");
    assert_all_mended(&chart_with_variables(210), "\"8\"", "8");
}

#[test]
fn many_actions_without_quote() {
    let values = repeated(210, |at| format!("port{at}: {at}\n"));
    let variables = repeated(210, |at| {
        format!("    - name: V{at}\n      value: {{{{ .Values.port{at} | quote }}}}\n")
    });
    let pod = pod("app", &format!("    env:\n{variables}"));
    let files = format!("{CHART}-- values.yaml --\n{values}-- templates/a.yaml --\n{pod}");
    assert_all_mended(&files, " | quote }}", " }}");

    // `quote` would keep the 1.1 that Helm makes of this.
    let broken = Folder::new(&files.replace(" | quote", "").replace("port7: 7", "port7: 1.10"));
    assert_eq!(count_sure(&broken), 209);
}

#[test]
fn many_typos_are_not_sure_if_their_fixes_change_a_healthy_object() {
    let copy = "-- templates/b.yaml --\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\ndata:\n  \
        env: {{ toJson .Values.env | quote }}\n";
    let broken = Folder::new(&(chart_with_variables(20).replace("value:", "valeu:") + copy));
    assert_eq!(count_sure(&broken), 0);
}

#[test]
fn a_fix_that_would_not_be_sure_alone_is_not_sure_among_many() {
    let values = "-- values.yaml --\ndata: {a: 1, b: '\"x\"'}\nprobe: {tcpSocket: {port: 80}, periodSecnds: 5}\n";
    let probed = pod("probed", "    livenessProbe: {{ toJson .Values.probe }}\n");
    let risky = format!(
        "-- templates/map.yaml --\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n\
        {{{{- range $key, $value := .Values.data }}}}\n  {{{{ $key }}}}: {{{{ $value }}}}\n{{{{- end }}}}\n\
        -- templates/probed.yaml --\n{probed}\
        -- templates/off.yaml --\n{{{{ if false }}}}# {{{{ .Values.probe.periodSecnds }}}}{{{{ end }}}}\n"
    );
    let pods = repeated(210, |at| {
        format!("---\n{}", pod(&format!("app{at}"), "    workingDri: /data\n"))
    });
    let broken = Folder::new(&format!("{CHART}{values}{risky}-- templates/pods.yaml --\n{pods}"));
    // The other three are the `range`, the probe, and the note on what never rendered.
    assert_eq!((broken.problems().len(), count_sure(&broken)), (213, 210));
}

#[test]
fn two_typos_in_each_of_many_patches() {
    let pods = repeated(40, |at| format!("---\n{}", pod(&format!("app{at}"), "")));
    let entries = repeated(40, |at| format!("- path: {at}.yaml\n"));
    let fields = "    workingDir: /a\n  - name: other\n    image: other\n    workingDir: /b\n";
    let patches = repeated(40, |at| {
        format!("-- {at}.yaml --\n{}", pod(&format!("app{at}"), fields))
    });
    let kustomization = format!("-- kustomization.yaml --\nresources: [pods.yaml]\npatches:\n{entries}");
    assert_all_mended(
        &format!("{kustomization}-- pods.yaml --\n{pods}{patches}"),
        "workingDir",
        "workingDri",
    );
}

#[test]
fn a_typo_in_each_of_many_entries_of_a_kustomization() {
    let images = repeated(60, |at| format!("- name: app{at}\n  newTag: v{at}\n"));
    let pods = repeated(60, |at| format!("---\n{}", pod(&format!("app{at}"), "")));
    let files = format!("-- kustomization.yaml --\nresources: [pods.yaml]\nimages:\n{images}-- pods.yaml --\n{pods}");
    assert_all_mended(&files, "newTag", "newTga");
}
