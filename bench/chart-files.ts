// Writes Helm charts of the sort that public repositories hold: helpers, `tpl`, `toYaml`, checksums and switches.

import type { Files } from "./processes.js";

const COMPONENTS = ["api", "web", "worker", "search", "billing", "mailer", "gateway"];

const HELPERS = `{{/* The chart's name, unless the user overrides it. */}}
{{- define "shop.name" -}}
{{- default .Chart.Name .Values.nameOverride | trunc 63 | trimSuffix "-" }}
{{- end }}

{{/* Names are cut to 63 characters, which is the limit on a DNS label. */}}
{{- define "shop.fullname" -}}
{{- if .Values.fullnameOverride }}
{{- .Values.fullnameOverride | trunc 63 | trimSuffix "-" }}
{{- else }}
{{- $name := include "shop.name" . }}
{{- if contains $name .Release.Name }}
{{- .Release.Name | trunc 63 | trimSuffix "-" }}
{{- else }}
{{- printf "%s-%s" .Release.Name $name | trunc 63 | trimSuffix "-" }}
{{- end }}
{{- end }}
{{- end }}

{{- define "shop.selectorLabels" -}}
app.kubernetes.io/name: {{ include "shop.name" .context }}
app.kubernetes.io/instance: {{ .context.Release.Name }}
app.kubernetes.io/component: {{ .component }}
{{- end }}

{{- define "shop.labels" -}}
helm.sh/chart: {{ printf "%s-%s" .context.Chart.Name .context.Chart.Version | replace "+" "_" | trunc 63 }}
{{ include "shop.selectorLabels" . }}
app.kubernetes.io/version: {{ .context.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .context.Release.Service }}
{{- with .context.Values.commonLabels }}
{{ include "shop.render" (dict "value" . "context" $.context) }}
{{- end }}
{{- end }}

{{- define "shop.image" -}}
{{- $registry := .image.registry | default .context.Values.global.imageRegistry }}
{{- printf "%s/%s:%s" $registry .image.repository (.image.tag | default .context.Chart.AppVersion) }}
{{- end }}

{{/* Runs a value, which may be a string or a map, as a template. */}}
{{- define "shop.render" -}}
{{- if typeIs "string" .value }}
{{- tpl .value .context }}
{{- else }}
{{- tpl (toYaml .value) .context }}
{{- end }}
{{- end }}
`;

const SHARED_VALUES = `global:
  # The registry of each image that names none.
  imageRegistry: registry.example.com
  imagePullSecrets:
    - name: registry
  domain: shop.example.com

nameOverride: ""
fullnameOverride: ""

# Labels for every object. They are run as a template.
commonLabels:
  team: storefront
  example.com/release: "{{ .Release.Name }}"
`;

function valuesOf(name: string): string {
  return `
${name}:
  enabled: true
  # How many Pods run while autoscaling is off.
  replicaCount: 2
  image:
    registry: ""
    repository: shop/${name}
    # The chart's appVersion, if it is empty.
    tag: ""
    pullPolicy: IfNotPresent
  # Each value is run as a template.
  env:
    PUBLIC_URL: "https://${name}.{{ .Values.global.domain }}"
    LOG_FORMAT: json
  # The program's configuration file.
  config:
    listen: ":8080"
    timeouts:
      read: 5s
      write: 10s
    database: '{{ include "shop.fullname" . }}-postgres'
  podAnnotations:
    prometheus.io/scrape: "true"
  podSecurityContext:
    runAsNonRoot: true
    fsGroup: 2000
  securityContext:
    allowPrivilegeEscalation: false
    capabilities:
      drop: [ALL]
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      memory: 256Mi
  readinessProbe:
    httpGet:
      path: /ready
      port: http
    periodSeconds: 5
  nodeSelector: {}
  tolerations: []
  service:
    type: ClusterIP
    port: 80
  ingress:
    enabled: true
    className: nginx
    paths: [/, /${name}]
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 8
    targetCPU: 75
  disruptionBudget:
    maxUnavailable: 1
`;
}

/** The templates of one component, by their file names. */
function templatesOf(name: string): Files {
  const own = `.Values.${name}`;
  const fullname = `{{ include "shop.fullname" . }}-${name}`;
  const component = `(dict "component" "${name}" "context" $)`;
  const object = (apiVersion: string, kind: string, body: string, condition = `${own}.enabled`): string =>
    `{{- if ${condition} }}
apiVersion: ${apiVersion}
kind: ${kind}
metadata:
  name: ${fullname}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "shop.labels" ${component} | nindent 4 }}
${body}
{{- end }}
`;
  const deployment = `spec:
  {{- if not ${own}.autoscaling.enabled }}
  replicas: {{ ${own}.replicaCount }}
  {{- end }}
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      {{- include "shop.selectorLabels" ${component} | nindent 6 }}
  template:
    metadata:
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/${name}/configmap.yaml") . | sha256sum }}
        {{- with ${own}.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      labels:
        {{- include "shop.labels" ${component} | nindent 8 }}
    spec:
      serviceAccountName: ${fullname}
      {{- with .Values.global.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        {{- toYaml ${own}.podSecurityContext | nindent 8 }}
      containers:
        - name: ${name}
          image: {{ include "shop.image" (dict "image" ${own}.image "context" $) | quote }}
          imagePullPolicy: {{ ${own}.image.pullPolicy }}
          securityContext:
            {{- toYaml ${own}.securityContext | nindent 12 }}
          env:
            {{- range $key, $value := ${own}.env }}
            - name: {{ $key }}
              value: {{ tpl $value $ | quote }}
            {{- end }}
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            {{- toYaml ${own}.readinessProbe | nindent 12 }}
          resources:
            {{- toYaml ${own}.resources | nindent 12 }}
          volumeMounts:
            - name: config
              mountPath: /etc/shop
      volumes:
        - name: config
          configMap:
            name: ${fullname}
      {{- with ${own}.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with ${own}.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}`;
  const configMap = `data:
  config.yaml: |
    {{- include "shop.render" (dict "value" ${own}.config "context" $) | nindent 4 }}`;
  const service = `spec:
  type: {{ ${own}.service.type }}
  ports:
    - name: http
      port: {{ ${own}.service.port }}
      targetPort: http
  selector:
    {{- include "shop.selectorLabels" ${component} | nindent 4 }}`;
  const ingress = `spec:
  ingressClassName: {{ ${own}.ingress.className }}
  rules:
    - host: {{ printf "${name}.%s" .Values.global.domain | quote }}
      http:
        paths:
          {{- range ${own}.ingress.paths }}
          - path: {{ . }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "shop.fullname" $ }}-${name}
                port:
                  name: http
          {{- end }}`;
  const autoscaler = `spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: ${fullname}
  minReplicas: {{ ${own}.autoscaling.minReplicas }}
  maxReplicas: {{ ${own}.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: {{ ${own}.autoscaling.targetCPU }}`;
  const budget = `spec:
  {{- toYaml ${own}.disruptionBudget | nindent 2 }}
  selector:
    matchLabels:
      {{- include "shop.selectorLabels" ${component} | nindent 6 }}`;
  const ifAlso = (condition: string): string => `and ${own}.enabled ${condition}`;
  const hasBudgets = ifAlso('(.Capabilities.APIVersions.Has "policy/v1")');
  return {
    "deployment.yaml": object("apps/v1", "Deployment", deployment),
    "configmap.yaml": object("v1", "ConfigMap", configMap),
    "service.yaml": object("v1", "Service", service),
    "serviceaccount.yaml": object("v1", "ServiceAccount", "automountServiceAccountToken: false"),
    "ingress.yaml": object("networking.k8s.io/v1", "Ingress", ingress, ifAlso(`${own}.ingress.enabled`)),
    "hpa.yaml": object("autoscaling/v2", "HorizontalPodAutoscaler", autoscaler, ifAlso(`${own}.autoscaling.enabled`)),
    "pdb.yaml": object("policy/v1", "PodDisruptionBudget", budget, hasBudgets),
  };
}

/** A chart with seven templates for each component, and a file of helpers. The first component is `api`. */
export function chart(componentCount: number): Files {
  const names = Array.from({ length: componentCount }, (_: unknown, index: number) => {
    return COMPONENTS[index] ?? `shard${String(index)}`;
  });
  const files: Files = {
    "Chart.yaml": 'apiVersion: v2\nname: shop\nversion: 1.4.0\nappVersion: "2.7.1"\n',
    "values.yaml": SHARED_VALUES + names.map(valuesOf).join(""),
    "templates/_helpers.tpl": HELPERS,
  };
  for (const name of names) {
    for (const [file, text] of Object.entries(templatesOf(name))) files[`templates/${name}/${file}`] = text;
  }
  return files;
}
