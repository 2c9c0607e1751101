{{- $_ := set .Values "seen" "set by an earlier template" }}
