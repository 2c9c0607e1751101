apiVersion: v1
kind: ConfigMap
metadata:
  name: orders
data:
  PAGE_SIZE: "50"
  TAX_RATE: "0.23"
  AUDIT: "true"
  logging.yaml: |
    level: info
    outputs:
      - name: console
        format: json
  banner.txt: |-
    Orders placed after noon
    are sent the next day.
immutable: true
---
apiVersion: v1
kind: Secret
metadata:
  name: orders-db
type: Opaque
stringData:
  host: ledger-db
  port: "5432"
