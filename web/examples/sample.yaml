# The CRD is inferred from this. Add more samples to refine it.
apiVersion: shop.example.com/v1
kind: Backup
metadata:
  name: nightly
spec:
  schedule: "0 3 * * *"
  keep: 7
  targets:
    - bucket: orders
      encrypt: true
