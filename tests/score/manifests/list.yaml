apiVersion: v1
kind: List
items:
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata:
    name: checkout
  value: 100000
  description: For what a customer waits on.
- apiVersion: v1
  kind: Service
  metadata:
    name: cache
  spec:
    selector: {app: cache}
    ports:
    - port: 6379
      targetPort: 6379
