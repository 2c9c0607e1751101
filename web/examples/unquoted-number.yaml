apiVersion: v1
kind: Pod
metadata:
  name: mailer
spec:
  containers:
    - name: mailer
      image: example.com/mailer:1.2
      env:
        - name: SMTP_HOST
          value: mail.example.com
        - name: SMTP_PORT
          value: 587
