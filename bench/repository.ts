// The inputs of the overlay benchmark: a repository of applications, each with a base and an overlay for each cluster.

import type { Files } from "./processes.js";

export const range = (count: number): number[] => Array.from({ length: count }, (_: unknown, index: number) => index);

export const CLUSTERS = ["dev", "staging", "prod-eu", "prod-us", "prod-asia"];

const KUSTOMIZATION = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";
const COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n";

export const appName = (index: number): string => `shelf-${String(index)}`;

const header = (apiVersion: string, kind: string, name: string): string => `apiVersion: ${apiVersion}
kind: ${kind}
metadata:
  name: ${name}
`;

export const deployment = (app: string, name: string): string => `${header("apps/v1", "Deployment", name)}spec:
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      serviceAccountName: ${app}
      containers:
      - name: server
        image: example.com/library/${app}
        args: ["--listen", ":9000", "--settings", "/etc/${app}/settings.toml"]
        ports:
        - name: web
          containerPort: 9000
        envFrom:
        - configMapRef:
            name: ${app}-env
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
          limits:
            memory: 192Mi
        # It takes traffic only once its index is loaded.
        readinessProbe:
          httpGet:
            path: /ready
            port: web
          timeoutSeconds: 3
        volumeMounts:
        - name: settings
          mountPath: /etc/${app}
      volumes:
      - name: settings
        configMap:
          name: ${app}-settings
`;

export const service = (name: string): string => `${header("v1", "Service", name)}spec:
  selector:
    app: ${name}
  ports:
  - name: http
    port: 80
    targetPort: web
`;

const ingress = (app: string): string => `${header("networking.k8s.io/v1", "Ingress", app)}spec:
  ingressClassName: public
  rules:
  - host: ${app}.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: ${app}
            port:
              name: http
`;

const autoscaler = (app: string): string => `${header("autoscaling/v2", "HorizontalPodAutoscaler", app)}spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: ${app}
  minReplicas: 1
  maxReplicas: 12
  metrics:
  - type: Resource
    resource:
      name: cpu
      target:
        type: Utilization
        averageUtilization: 70
`;

const disruptionBudget = (app: string): string => `${header("policy/v1", "PodDisruptionBudget", app)}spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: ${app}
`;

const cronJob = (app: string): string => `${header("batch/v1", "CronJob", `${app}-sweep`)}spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          serviceAccountName: ${app}
          containers:
          - name: sweep
            image: example.com/library/${app}
            args: ["sweep", "--older-than", "30d"]
            envFrom:
            - configMapRef:
                name: ${app}-env
`;

export const serverPatch = (name: string, memory: number): string => `${header("apps/v1", "Deployment", name)}spec:
  template:
    spec:
      containers:
      - name: server
        env:
        - name: CACHE_MEGABYTES
          value: "${String(memory >> 1)}"
        resources:
          limits:
            memory: ${String(memory)}Mi
`;

export const list = (items: string[]): string => items.map((item: string) => `- ${item}\n`).join("");

export function inFolder(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([name, text]: [string, string]) => [`${folder}/${name}`, text]));
}

/** A base with the usual objects of one application, and those of `more`. */
export function base(app: string, more: Files = {}): Files {
  const resources = {
    "deployment.yaml": deployment(app, app),
    "worker.yaml": deployment(app, `${app}-worker`),
    "service.yaml": service(app),
    "ingress.yaml": ingress(app),
    "account.yaml": header("v1", "ServiceAccount", app),
    "autoscaler.yaml": autoscaler(app),
    "budget.yaml": disruptionBudget(app),
    "sweep.yaml": cronJob(app),
    ...more,
  };
  const kustomization = `${KUSTOMIZATION}resources:
${list(Object.keys(resources))}labels:
- pairs:
    app.kubernetes.io/part-of: ${app}
  includeTemplates: true
configMapGenerator:
- name: ${app}-settings
  files:
  - settings.toml
- name: ${app}-env
  literals:
  - LOG_LEVEL=info
`;
  const settings = `[index]\nname = "${app}"\nshards = 4\n`;
  return inFolder(`apps/${app}/base`, { ...resources, "settings.toml": settings, "kustomization.yaml": kustomization });
}

/** No two overlays build the same object, since each has its own namespace. `serial` sets their other values apart. */
export function overlay(app: string, cluster: string, serial: number, morePatches: Files = {}): Files {
  const components = cluster.startsWith("prod") ? ["hardened", "scraped", "isolated"] : ["hardened"];
  const patches = { "server.yaml": serverPatch(app, 256 + serial), ...morePatches };
  const kustomization = `${KUSTOMIZATION}namespace: ${app}-${cluster}
resources:
- ../../base
components:
${list(components.map((name: string) => `../../../../components/${name}`))}labels:
- pairs:
    example.com/cluster: ${cluster}
images:
- name: example.com/library/${app}
  newTag: 2.4.${String(serial)}
configMapGenerator:
- name: ${app}-env
  behavior: merge
  envs:
  - cluster.env
patches:
${list(Object.keys(patches).map((name: string) => `path: ${name}`))}- path: host.yaml
  target:
    kind: Ingress
    name: ${app}
`;
  return inFolder(`apps/${app}/overlays/${cluster}`, {
    ...patches,
    "kustomization.yaml": kustomization,
    "cluster.env": `CLUSTER=${cluster}\nDATABASE_HOST=${app}.db.${cluster}.example.com\n`,
    "host.yaml": `- op: replace\n  path: /spec/rules/0/host\n  value: ${app}.${cluster}.example.com\n`,
  });
}

const forDeployments = `${COMPONENT}patches:\n- path: patch.yaml\n  target:\n    kind: Deployment\n`;

export const COMPONENTS = inFolder("components", {
  "hardened/kustomization.yaml": forDeployments,
  "hardened/patch.yaml": `${header("apps/v1", "Deployment", "any")}spec:
  template:
    spec:
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
`,
  "scraped/kustomization.yaml": forDeployments,
  "scraped/patch.yaml": `- op: add
  path: /spec/template/metadata/annotations
  value:
    prometheus.io/scrape: "true"
    prometheus.io/port: "9000"
`,
  "isolated/kustomization.yaml": `${COMPONENT}resources:\n- policy.yaml\n`,
  "isolated/policy.yaml": `${header("networking.k8s.io/v1", "NetworkPolicy", "only-from-gateway")}spec:
  podSelector: {}
  policyTypes: [Ingress]
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: gateway
`,
});

/** Each application has 30 files and 5 overlays, and all share 3 components. */
export function repository(applications: number): Files {
  const files = { ...COMPONENTS };
  for (let index = 0; index < applications; index++) {
    Object.assign(files, base(appName(index)));
    for (const [position, cluster] of CLUSTERS.entries()) {
      Object.assign(files, overlay(appName(index), cluster, index * CLUSTERS.length + position));
    }
  }
  return files;
}
