apiVersion: v1
kind: Pod
metadata:
  name: trainer
  labels:
    team: research
    preemptible: "false"
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - key: example.com/gpu-generation
                operator: In
                values:
                  - "4"
                  - "5"
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 50
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                team: research
  containers:
    - name: trainer
      image: registry.example.com/research/trainer:2025.03
      workingDir: /work
      resources:
        limits:
          cpu: 8
          memory: 32Gi
  restartPolicy: Never
