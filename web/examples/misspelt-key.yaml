apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  backofLimit: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: migrate
          image: example.com/migrate:5.0
