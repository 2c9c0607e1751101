replicas: 3
resources:
  limits:
    memory: 1Gi
