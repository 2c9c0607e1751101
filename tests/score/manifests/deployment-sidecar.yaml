# The API, behind a proxy that ends TLS.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
        version: "3"
    spec:
      serviceAccountName: orders
      initContainers:
      - name: migrate
        image: registry.example.com/shop/orders:3.0.2
        args:
        - migrate
        - --timeout
        - "120"
      containers:
      - name: api
        image: registry.example.com/shop/orders:3.0.2
        envFrom:
        - configMapRef:
            name: orders
        livenessProbe:
          tcpSocket:
            port: 9000
          initialDelaySeconds: 20 # The cache is filled first.
      # Keep this version in step with the gateway's.
      - name: proxy
        image: nginx:1.27
        ports:
        - containerPort: 8443
          protocol: TCP
        volumeMounts:
        - name: tls
          mountPath: /etc/tls
          readOnly: true
      volumes:
      - name: tls
        secret:
          secretName: orders-tls
