apiVersion: v1
kind: Pod
metadata:
  name: &name web
  labels: &labels {app: *name}
  annotations:
    <<: *labels
spec:
  containers:
  - &base
    name: web
    image: &list [nginx]
    hostPID: true
  - {<<: *base, name: side, hostIPC: true, args: *name, workingDir: *list}
  - <<: [*base]
    replicas: 2
