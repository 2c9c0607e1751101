# Either container could be meant, so the choice is yours.
apiVersion: v1
kind: Pod
metadata:
  name: orders
spec:
  imagePullPolicy: Always
  containers:
    - name: api
      image: example.com/orders:2.4
    - name: proxy
      image: example.com/proxy:1.9
  restartPolicy: OnFailure
