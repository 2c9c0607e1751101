---
apiVersion: v1
kind: Service
metadata:
  name: storefront
  annotations:
    example.com/idle-timeout: "60"
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  ports:
  - name: http
    port: 80
    targetPort: http
  - name: https
    port: 443
    targetPort: 8443
  selector:
    app: storefront
---
apiVersion: v1
kind: Service
metadata:
  name: payments
spec:
  type: ExternalName
  externalName: payments.example.com
