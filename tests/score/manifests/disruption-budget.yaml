apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
    name: orders
spec:
    minAvailable: 2 # One may be drained at a time.
    selector:
        matchExpressions:
            - key: app
              operator: In
              values: [orders, storefront]
