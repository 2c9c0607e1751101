apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ledger-db
spec:
  podSelector:
    matchLabels:
      app: ledger-db
  policyTypes:
  - Ingress
  - Egress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app: orders
    ports:
    - protocol: TCP
      port: 5432
  egress:
  # The replica in the other data centre.
  - to:
    - ipBlock:
        cidr: 10.40.0.0/16
        except:
        - 10.40.9.0/24
