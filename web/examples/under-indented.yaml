# Valid YAML, yet refused.
# Try "Fix all", or paste yours.
apiVersion: v1
kind: Pod
metadata:
  name: log-reader
spec:
  volumes:
    - name: logs
      hostPath:
      path: /var/log  # on the node
      type: Directory
  containers:
    - name: reader
      image: busybox:1.37
      args: [tail, -F, /logs/syslog]
      volumeMounts:
        - name: logs
          mountPath: /logs
