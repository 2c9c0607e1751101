size: 1Gi
service: {port: 5432, type: ClusterIP, name: null}
backup: {enabled: false}
global:
  labels: {team: store, tier: data}
exports:
  data: {exported: true}
