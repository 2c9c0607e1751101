# A value that starts with `$` is a placeholder. Equal ones in a document are edited together.
apiVersion: v1
kind: Pod
metadata:
  name: $my-app
spec:
  containers:
  - name: $my-app
    image: $nginx:1.29
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: $my-app
spec:
  replicas: $1
  selector:
    matchLabels:
      app: $my-app
  template:
    metadata:
      labels:
        app: $my-app
    spec:
      containers:
      - name: $my-app
        image: $nginx:1.29
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: $my-app
spec:
  serviceName: $my-app
  replicas: $1
  selector:
    matchLabels:
      app: $my-app
  template:
    metadata:
      labels:
        app: $my-app
    spec:
      containers:
      - name: $my-app
        image: $nginx:1.29
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: $my-app
spec:
  selector:
    matchLabels:
      app: $my-app
  template:
    metadata:
      labels:
        app: $my-app
    spec:
      containers:
      - name: $my-app
        image: $nginx:1.29
---
apiVersion: batch/v1
kind: Job
metadata:
  name: $my-job
spec:
  template:
    spec:
      restartPolicy: $Never
      containers:
      - name: $my-job
        image: $busybox:1.37
        command:
        - $date
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: $my-job
spec:
  schedule: $"0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: $Never
          containers:
          - name: $my-job
            image: $busybox:1.37
            command:
            - $date
---
apiVersion: v1
kind: Service
metadata:
  name: $my-app
spec:
  selector:
    app: $my-app
  ports:
  - port: $80
    targetPort: $8080
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: $my-app
spec:
  rules:
  - host: $example.com
    http:
      paths:
      - path: $/
        pathType: $Prefix
        backend:
          service:
            name: $my-app
            port:
              number: $80
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: $my-app
spec:
  podSelector:
    matchLabels:
      app: $my-app
  ingress:
  - from:
    - podSelector:
        matchLabels:
          app: $my-client
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: $my-app
data:
  LOG_LEVEL: $info
---
apiVersion: v1
kind: Secret
metadata:
  name: $my-app
stringData:
  password: $change-me
---
apiVersion: v1
kind: Namespace
metadata:
  name: $my-app
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: $my-data
spec:
  accessModes:
  - $ReadWriteOnce
  resources:
    requests:
      storage: $1Gi
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: $my-data
spec:
  accessModes:
  - $ReadWriteOnce
  capacity:
    storage: $1Gi
  hostPath:
    path: $/mnt/data
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: $my-app
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: $my-app
  minReplicas: $1
  maxReplicas: $5
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: $my-app
spec:
  maxUnavailable: $1
  selector:
    matchLabels:
      app: $my-app
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: $my-role
rules:
- apiGroups:
  - $""
  resources:
  - $pods
  verbs:
  - $get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: $my-role
rules:
- apiGroups:
  - $""
  resources:
  - $pods
  verbs:
  - $get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: $my-role
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: $my-role
subjects:
- kind: ServiceAccount
  name: $my-app
  namespace: $default
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: $my-role
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: $my-role
subjects:
- kind: ServiceAccount
  name: $my-app
  namespace: $default
