# Break something and see what is said about it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: greeter
data:
  greeting: 你好 👋
---
apiVersion: v1
kind: Pod
metadata:
  name: greeter
spec:
  containers:
    - name: greeter
      image: example.com/greeter:1.0
      envFrom:
        - configMapRef:
            name: greeter
