# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop # 商店 🛒
  labels:
    tier: front
spec:
  replicas: 2
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      # Keep the token out.
      automountServiceAccountToken: false
      containers:
      - name: shop
        image: "shop:1.10"
        command: [sh, -c]
        args:
        - |
          # warm up
          if true; then
            serve --port 8080
          fi
        env:
        - name: MODE # or slow
          value: 'fast'
        readinessProbe:
          httpGet:
            path: /ready
            port: 8080
          periodSeconds: 5
        volumeMounts:
        - name: cache
          mountPath: /cache

      volumes:
      - name: cache
        emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector:
    app: shop
  ports:
  - port: 80
    targetPort: 8080 # the probe's too
