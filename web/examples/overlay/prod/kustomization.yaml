resources:
  - ../base
namespace: prod
namePrefix: prod-
patches:
  - path: memory.yaml
