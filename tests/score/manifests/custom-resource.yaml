apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.messaging.example.com
spec:
  group: messaging.example.com
  scope: Namespaced
  names:
    kind: Queue
    plural: queues
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required:
                - partitions
              properties:
                partitions:
                  type: integer
                  minimum: 1
                retention:
                  type: object
                  properties:
                    hours:
                      type: integer
                    compact:
                      type: boolean
                consumers:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name:
                        type: string
                      protocolVersion:
                        type: string
---
apiVersion: messaging.example.com/v1
kind: Queue
metadata:
  name: shipments
spec:
  partitions: 6
  retention:
    hours: 72
    compact: false
  consumers:
    - name: warehouse
      protocolVersion: "2.1"
    - name: tracking
      protocolVersion: "3"
