// The inputs: valid manifests of any length, and the same with faults.

const deployment = (name: string, env = ""): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  namespace: library
  labels:
    app: ${name}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      serviceAccountName: ${name}
      containers:
      - name: server
        image: example.com/library/${name}:2.4.1
        args: ["--listen", ":9000"]
        ports:
        - name: web
          containerPort: 9000
        env:
${env}        - name: TOKEN
          valueFrom:
            secretKeyRef:
              name: ${name}
              key: token
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
          limits:
            memory: 192Mi
        # Restart it if it hangs.
        livenessProbe:
          httpGet:
            path: /live
            port: web
          timeoutSeconds: 3
        volumeMounts:
        - name: cache
          mountPath: /var/cache
      volumes:
      - name: cache
        emptyDir:
          sizeLimit: 1Gi
`;

const service = (name: string): string => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
  namespace: library
spec:
  selector:
    app: ${name}
  ports:
  - name: web
    port: 80
    targetPort: web
`;

const ingress = (name: string): string => `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${name}
  namespace: library
spec:
  rules:
  - host: ${name}.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: ${name}
            port:
              name: web
`;

const cronJob = (name: string): string => `apiVersion: batch/v1
kind: CronJob
metadata:
  name: ${name}
  namespace: library
spec:
  schedule: "15 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
          - name: sweep
            image: example.com/library/sweep:1.0.0
            command: [sweep, --older-than, 30d]
`;

const lineCount = (text: string): number => text.split("\n").length - 1;

/** Whole documents up to about `lines` lines. No two texts with different `editions` share a document. */
export function bundle(lines: number, edition = 0): string {
  const documents: string[] = [];
  for (let written = 0; written < lines;) {
    const at = documents.length;
    const kind = [deployment, service, ingress, cronJob][at % 4] ?? deployment;
    const document = kind(`branch${String(at >> 2)}-e${String(edition)}`);
    documents.push(document);
    written += lineCount(document) + 1;
  }
  return documents.join("---\n");
}

/** One Deployment of about `lines` lines. With `value` a number, each variable is an error. */
export function longDocument(lines: number, value = "fixed"): string {
  const variable = (_: unknown, at: number): string => `        - name: V${String(at)}\n          value: ${value}\n`;
  return deployment("archive", Array.from({ length: (lines - lineCount(deployment(""))) >> 1 }, variable).join(""));
}

/** `text` once for each of its lines and each of four slips of the hand on that line. */
export function withOneFault(text: string): string[] {
  const slips = [
    (line: string): string => line.replace("  ", ""),
    (line: string): string => ` ${line}`,
    (line: string): string => line.replace(/(\w)(\w):/, "$2$1:"),
    (line: string): string => line.replace(": ", ":"),
  ];
  const lines = text.split("\n");
  return lines.flatMap((line: string, at: number) => slips.map((slip) => lines.with(at, slip(line)).join("\n")));
}
