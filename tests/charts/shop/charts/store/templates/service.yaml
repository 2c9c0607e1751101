kind: Service
metadata:
  labels: {{- include "common.labels" . | nindent 4 }}
template: {{ toJson .Template }}
values: {{ toJson .Values }}
