replicas: 1
image: nginx:1.27
resources:
  limits:
    memory: 128Mi
