{"apiVersion": "extensions/v1beta1", "kind": "Ingress", "metadata": {"name": "web", "app": "web"},
  spec: {backend: {serviceName: web, servicePort: "80"}, # old
    rules: {http: {paths: [{path: /, backend: {serviceName: web, servicePort: 80}}]}}}}
