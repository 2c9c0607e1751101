{{- define "common.owner" }}the library{{ end }}
{{- define "common.labels" -}}
chart: {{ .Chart.Name }}
owner: {{ template "common.owner" }}
{{ toYaml .Values.global.labels }}
{{- end }}
