{{ .Values.raw }}
---
  kind: Widget
values: {{ toJson .Values }}
--- # Helm keeps this comment
kind: Deployment
metadata:
  labels: {{- include "common.labels" . | nindent 4 }}
dependencies: {{ toJson .Chart.Dependencies }}
subcharts: {{ keys .Subcharts | sortAlpha }}

---
kind: Pod
metadata:
  annotations: {helm.sh/hook: test}
---
kind: Job
metadata:
  annotations: {helm.sh/hook: pre-install-typo}
---
kind: Secret
metadata:
  annotations: {helm.sh/hook: "pre-install, Post-Upgrade", helm.sh/hook-weight: 1}
---
kind: Namespace
seen: {{ .Values.seen }}
