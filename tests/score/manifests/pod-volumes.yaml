kind: Pod
apiVersion: v1
metadata:
    name: docs
spec:
    serviceAccountName: docs
    containers:
    -   name: server
        image: caddy:2.9
        lifecycle:
            preStop:
                exec:
                    command:
                    - sleep
                    - "10"
        volumeMounts:
        -   name: settings
            mountPath: /etc/caddy
    volumes:
    -   name: settings
        projected:
            sources:
            -   configMap:
                    name: docs
                    items:
                    -   key: caddyfile
                        path: Caddyfile
            -   serviceAccountToken:
                    path: token
                    expirationSeconds: 3600
