# What a new team gets.
apiVersion: v1
kind: Namespace
metadata:
  name: research
  labels:
    cost-centre: "4410"

---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: compute
  namespace: research
spec:
  hard:
    pods: 40
    requests.memory: 256Gi

---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
  namespace: research
spec:
  limits:
    - type: Container
      default:
        memory: 1Gi
      defaultRequest:
        cpu: 100m
        memory: 256Mi
