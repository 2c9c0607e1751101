apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: kube-system
spec:
  selector:
    matchLabels:
      name: log-shipper
  updateStrategy:
    rollingUpdate:
      maxUnavailable: 25%
  template:
    metadata:
      labels:
        name: log-shipper
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
      # The control plane has logs too.
      - key: node-role.kubernetes.io/control-plane
        operator: Exists
        effect: NoSchedule

      containers:
      - name: shipper
        image: registry.example.com/ops/shipper:1.8.3
        env:
        - name: NODE
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        - name: COMPRESS
          value: "on"
        volumeMounts:
        - name: logs
          mountPath: /var/log

      volumes:
      - name: logs
        hostPath:
          path: /var/log
          type: Directory
