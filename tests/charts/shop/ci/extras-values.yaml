tags: {caches: true}
resources:
  limits: {cpu: null}
  requests: {cpu: null}
cache:
  global: {registry: loses.example.com, own: 1}
  size: null
  backup: {enabled: true}
---
replicas: 3
