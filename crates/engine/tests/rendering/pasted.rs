//! The chart that is made around a pasted template.

use manifix_engine::chart_for_template;

const TEMPLATE: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.fullname" . }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "shop.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "shop.selectorLabels" . | nindent 8 }}
    spec:
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
      - name: shop
        {{- with .Values.image }}
        image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}"
        {{- end }}
        ports:
        - containerPort: {{ index .Values "http-port" }}
        resources:
          {{- toYaml .Values.resources | nindent 10 }}
"#;

#[test]
fn the_values_have_the_keys_that_it_reads_in_their_order() {
    let files = chart_for_template(TEMPLATE);
    let paths = Vec::from_iter(files.iter().map(|file| file.path));
    assert_eq!(paths, ["values.yaml", "templates/_helpers.tpl", "Chart.yaml"]);
    let (_comment, values) = files[0].text.split_once('\n').unwrap();
    let expected = "\
autoscaling:
  enabled: true
replicaCount: 1
tolerations: []
image:
  repository: example
  tag: \"\"
http-port: 8080
resources: {}
";
    assert_eq!(values, expected);
}
