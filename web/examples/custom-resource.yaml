# Its CRD is in the other tab.
apiVersion: shop.example.com/v1
kind: Cache
metadata:
  name: sessions
spec:
  minReplicas: 5
  maxReplicas: 3
