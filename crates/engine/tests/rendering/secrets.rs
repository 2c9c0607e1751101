//! What of a chart or an overlay is kept out of drafts and links, and what is not.

use std::sync::LazyLock;

use manifix_engine::{ProjectText, ProjectTexts, Version, Workspace};

static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| Workspace::bundled(Version::NEWEST));

const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";
/// No name here says that its value is secret.
const VALUES: &str = "replicas: 2\nteam: checkout\ndb:\n  enabled: false\n  host: db.example\n  dsn: hunter2\n";
const SECRET: &str = "\
{{- if .Values.db.enabled }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}-db
  labels:
    team: {{ .Values.team }}
type: Opaque
data:
  dsn: {{ .Values.db.dsn | b64enc | quote }}
{{- end }}
";
const ACTION: &str = "{{ .Values.db.dsn | b64enc | quote }}";

fn project(files: &[(&str, &str)]) -> ProjectTexts {
    let text_of = |&(path, text): &(&str, &str)| ProjectText {
        path: path.to_owned(),
        text: text.to_owned(),
    };
    ProjectTexts {
        files: files.iter().map(text_of).collect(),
        set: String::new(),
    }
}

/// Also shows that nothing is left to take out.
#[track_caller]
fn kept(files: &[(&str, &str)]) -> Vec<String> {
    let kept = WORKSPACE.project_without_secrets(&project(files));
    assert!(!format!("{kept:?}").contains("hunter2"), "{files:#?}\nleft\n{kept:#?}");
    assert_eq!(WORKSPACE.project_without_secrets(&kept), kept);
    kept.files.into_iter().map(|file| file.text).collect()
}

#[track_caller]
fn kept_of_chart(values: &str, template: &str) -> Vec<String> {
    kept(&[
        ("values.yaml", values),
        ("templates/db.yaml", template),
        ("Chart.yaml", CHART),
    ])
}

#[test]
fn only_the_value_goes_even_while_its_secret_is_switched_off() {
    assert_eq!(
        kept_of_chart(VALUES, SECRET),
        [&VALUES.replace("hunter2", "REDACTED"), SECRET, CHART]
    );
}

#[test]
fn a_value_is_followed_by_every_way_into_a_secret() {
    for action in [
        "{{ with .Values.db }}{{ .dsn }}{{ end }}",
        "{{ range $key, $value := .Values.db }}{{ $value }}{{ end }}",
        "{{ $db := .Values.db }}{{ $dsn := $db.dsn }}{{ $dsn }}",
        "{{ $all := dict }}{{ $_ := set $all \"a\" $.Values.db.dsn }}{{ toJson $all }}",
        "{{ index .Values \"db\" \"dsn\" }}",
        "{{ (.Values.db).dsn }}",
        "{{ include \"dsn\" . }}\n{{ define \"dsn\" }}{{ .Values.db.dsn }}{{ end }}",
        "{{ include \"encode\" .Values.db.dsn }}\n{{ define \"encode\" }}{{ b64enc . }}{{ end }}",
    ] {
        let kept = kept_of_chart(VALUES, &SECRET.replace(ACTION, action));
        assert!(kept[0].starts_with("replicas: 2\nteam: checkout\n"), "{action}");
        assert!(kept[1].contains(action), "{}", kept[1]);
    }
    let in_helper = "{{ define \"secret\" }}\nkind: Secret\ndata:\n  {{- toYaml .data | nindent 2 }}\n{{ end }}\n";
    let call = "{{ include \"secret\" (dict \"data\" .Values.db) }}\n";
    kept(&[
        ("values.yaml", VALUES),
        ("templates/_a.tpl", in_helper),
        ("templates/a.yaml", call),
    ]);
}

#[test]
fn where_the_trail_is_lost_all_values_go() {
    for action in [
        "{{ toYaml .Values }}",
        "{{ include \"library.dsn\" . }}",
        "{{ include (print .x) . }}",
    ] {
        let kept = kept_of_chart(VALUES, &SECRET.replace(ACTION, action));
        assert!(kept[0].contains("team: REDACTED\ndb:\n  enabled: false\n"), "{action}");
    }
}

#[test]
fn a_broken_template_lets_nothing_through() {
    for (right, wrong) in [
        ("kind: Secret", "kind: Secert"),
        ("kind: Secret", "kind: {{ .Values.kind }}"),
        ("kind: Secret\n", ""),
        ("\ndata:", "\n  data:"),
        ("\ndata:", ""),
        ("  dsn:", "dsn:"),
        ("quote }}", "quote"),
        ("{{- end }}\n", ""),
        (".Values.db.dsn", ".Vaules.db.dsn"),
        (".Values.db.dsn", ".Values.bd.dsn"),
        (".Values.db.dsn", ".Values.db.ds"),
        (".Values.db.dsn", ".Values.db."),
        (".Values.db.dsn", ".Values.d"),
        ("\n", "\r\n"),
    ] {
        kept_of_chart(VALUES, &SECRET.replace(right, wrong));
    }
}

#[test]
fn a_value_goes_however_it_is_written_or_broken() {
    for written in [
        "  dsn: \"hunter2\"",
        "  dsn: \"a # hunter2",
        "  dsn: |\n    a: hunter2\n    # hunter2",
        "  dsn: a\n    hunter2",
        "  dsn:\n  - hunter2\n  - {a: hunter2}",
        "  dsn:hunter2",
        "dsn: hunter2",
        "db.dsn: hunter2",
        "  dsn2: hunter2",
        "  # dsn: hunter2",
        "  other: &it hunter2\n  dsn: *it",
        "  other: hunter2\n  dsn: \"{{ .Values.db.other }}\"",
        "redis:\n  auth:\n    adminPassword: hunter2",
    ] {
        let kept = kept_of_chart(&VALUES.replace("  dsn: hunter2", written), SECRET);
        assert!(kept[0].contains("host: db.example"), "{}", kept[0]);
    }
    kept_of_chart("db: {dsn: hunter2}\n", SECRET);
    let json = kept_of_chart(
        "{\n  \"db\": {\n    \"dsn\": \"hunter2\",\n    \"a\": 1\n  }\n}\n",
        SECRET,
    );
    assert!(json[0].contains("\"dsn\": \"REDACTED\",\n    \"a\": 1"));
}

#[test]
fn what_a_template_spells_out_goes_and_its_actions_stay() {
    for (written, left) in [
        ("hunter2", "REDACTED"),
        ("\"{{ .Values.a }}:hunter2\"", "\"{{ .Values.a }}REDACTED\""),
        (
            "|\n    {{- if .x }}\n    hunter2: a\n    {{- end }}",
            "|\n    {{- if .x }}\n    REDACTED\n",
        ),
        ("{{ .Values.a | default \"hunter2\" }}", "default \"REDACTED\" }}"),
        (
            "{{ $a := \"hunter2\" }}{{ required \"Set it\" $a }}",
            "{{ required \"Set it\" $a }}",
        ),
        ("{{ printf \"me:hunter2@%s\" .Values.a }}", "printf \"REDACTED\""),
    ] {
        let kept = kept_of_chart("", &SECRET.replace(ACTION, written));
        assert!(kept[1].contains(left), "{}", kept[1]);
    }
    kept_of_chart("", &format!("{SECRET}---\nkind: Secret\ndata:\n  a: hunter2\n"));
}

#[test]
fn a_file_that_a_secret_reads_goes() {
    let template = SECRET.replace(ACTION, "{{ .Files.Get \"files/key\" | b64enc }}");
    let files = [
        ("templates/a.yaml", &*template),
        ("files/key", "hunter2\n"),
        ("files/motd.txt", "Hello\n"),
    ];
    assert_eq!(kept(&files), [&template, "REDACTED\n", "Hello\n"]);
}

#[test]
fn other_templates_and_their_values_stay() {
    let values = "kind: Deployment\nexistingSecret: db\nimagePullSecrets: [own]\ncolour: blue\n";
    for template in [
        "kind: ConfigMap\nmetadata:\n  name: a\ndata:\n  colour: light {{ .Values.colour }}\n",
        "kind: {{ .Values.kind }}\nmetadata:\n  name: a\nspec:\n  volumes:\n  - name: data\n",
        "apiVersion: a.io/v1\nkind: Gateway\nspec:\n  refs:\n  - kind: Secret\n    name: {{ .Values.colour }}\n",
    ] {
        assert_eq!(kept_of_chart(values, template), [values, template, CHART]);
    }
}

#[test]
fn what_is_set_goes_as_a_value_does() {
    let mut given = project(&[("templates/db.yaml", SECRET)]);
    given.set = r"replicas=3,db.dsn=a\,b=hunter2,team=b,apiToken={a,hunter2}".to_owned();
    assert_eq!(
        WORKSPACE.project_without_secrets(&given).set,
        "replicas=3,db.dsn=REDACTED,team=b,apiToken=REDACTED"
    );
}

const KUSTOMIZATION: &str = "\
configMapGenerator:
- name: settings
  literals:
  - COLOUR=blue
  files:
  - motd.txt
secretGenerator:
- name: db
  literals:
  - DSN=hunter2
  envs: [db.properties]
  files:
  - key=keys/account.json
";

#[test]
fn what_a_secret_generator_is_given_goes() {
    let files = [
        ("kustomization.yaml", KUSTOMIZATION),
        ("motd.txt", "Hello\n"),
        ("db.properties", "# The database\nPIN=hunter2\n"),
        ("keys/account.json", "{\"a\": \"hunter2\"}\n"),
        ("not-listed-yet.txt", "hunter2"),
    ];
    let kustomization = KUSTOMIZATION.replace("hunter2", "REDACTED");
    assert_eq!(
        kept(&files),
        [
            &kustomization,
            "Hello\n",
            "# The database\nPIN=REDACTED\n",
            "REDACTED\n",
            "REDACTED"
        ]
    );
}

#[test]
fn a_broken_generator_lets_nothing_through() {
    for (right, wrong) in [
        ("secretGenerator:", "secretGenerater:"),
        ("secretGenerator:", "  secretGenerator"),
        ("  literals:\n  - DSN", "  literal:\n  - DSN"),
        ("  literals:\n  - DSN", "  - DSN"),
        ("\n  - DSN=hunter2", " [\"DSN=hunter2\"]"),
        ("  - DSN=hunter2", "- DSN=hunter2"),
        ("DSN=hunter2", "DSN: hunter2"),
        ("DSN=hunter2", "DSN=hunter2: a # hunter2"),
        ("DSN=hunter2", "|\n    DSN=a\n    hunter2"),
        ("  - DSN=hunter2", "  # - DSN=hunter2"),
    ] {
        let kept = kept(&[("kustomization.yaml", &KUSTOMIZATION.replace(right, wrong))]);
        assert!(kept[0].contains("COLOUR=blue"), "{}", kept[0]);
    }
}

#[test]
fn no_cut_of_a_text_panics() {
    let template = format!("é{{{{/* é */}}}}{{{{ `é` \"é\\\"\" }}}}\n{SECRET}  b: [é, {{c: 'é'}}]\n");
    for text in [&*template, KUSTOMIZATION] {
        for (end, _) in text.char_indices() {
            let cut = &text[..end];
            let files = [
                ("templates/a.yaml", cut),
                ("values.yaml", cut),
                ("kustomization.yaml", cut),
            ];
            assert_eq!(WORKSPACE.project_without_secrets(&project(&files)).files.len(), 3);
            assert!(manifix_engine::chart_for_template(cut).len() >= 2);
        }
    }
}
