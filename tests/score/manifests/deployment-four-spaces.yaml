apiVersion: apps/v1
kind: Deployment
metadata:
    name: thumbnailer
spec:
    replicas: 2
    selector:
        matchLabels:
            app: thumbnailer
    template:
        metadata:
            labels:
                app: thumbnailer
        spec:
            securityContext:
                runAsNonRoot: true
                fsGroup: 2000
            containers:
                - name: worker
                  image: registry.example.com/media/thumbnailer:0.9.0
                  env:
                      - name: MAX_WIDTH
                        value: '1920'
                      - name: KEEP_ORIGINALS
                        value: 'yes'
                  securityContext:
                      allowPrivilegeEscalation: false
                      capabilities:
                          drop:
                              - ALL
                  volumeMounts:
                      - name: scratch
                        mountPath: /tmp
            volumes:
                - name: scratch
                  emptyDir:
                      sizeLimit: 2Gi
