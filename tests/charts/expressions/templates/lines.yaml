{{- if hasKey .Values "refused" }}
# {{ tpl (index (.Files.Lines "refused.txt") .Values.refused) . | quote }}
{{- else }}
{{- range $index, $line := .Files.Lines "accepted.txt" }}
# {{ add1 $index }}: {{ tpl $line $ | quote }}
{{- end }}
{{- end }}
