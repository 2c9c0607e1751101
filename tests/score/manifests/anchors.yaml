apiVersion: apps/v1
kind: Deployment
metadata:
  name: &name mailer
  labels: &labels
    app: mailer
spec:
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: *name
          image: registry.example.com/shop/mailer:1.3.0
          env:
            - {name: SMTP_HOST, value: mail.example.com}
            - name: SMTP_PORT
              value: "587"
          livenessProbe: &probe
            httpGet:
              path: /healthz
              port: 8080
          readinessProbe: *probe
