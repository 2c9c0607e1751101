apiVersion: batch/v1
kind: Job
metadata:
  name: reindex
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: reindex
          image: curlimages/curl:8.11.0
          command:
            - sh
            - -c
            - |
              # One index at a time.
              for index in products reviews; do
                curl -fsS -X POST "http://search:7700/$index/rebuild"
              done
          env:
            - name: RETRIES
              value: "5"
