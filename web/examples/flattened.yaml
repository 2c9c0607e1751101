# As a chat tool or a web page may leave it.
apiVersion: apps/v1
kind: Deployment
metadata:
name: catalog
spec:
replicas: 2
selector:
matchLabels:
app: catalog
template:
metadata:
labels:
app: catalog
spec:
containers:
- name: catalog
image: example.com/catalog:3.1
ports:
- containerPort: 8080
