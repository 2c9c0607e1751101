kind: CronJob
values: {{ toJson .Values }}
