replicas: 2
unset: null
resources:
  limits: {cpu: 100m, memory: 1Gi}
  requests: null
global:
  registry: example.com
  labels: {team: shop}
tags:
  extras: false
db:
  enabled: true
  service:
    type: null
imported:
  service: {port: 1}
