{{- define "dot" }}{{ . }}{{ end }}
{{- define "countdown" }}{{ if gt . 0 }}{{ . }}{{ include "countdown" (sub . 1) }}{{ end }}{{ end }}
{{- define "endless" }}{{ include "endless" . }}{{ end }}
