{{- define "common.owner" }}the parent{{ end }}
