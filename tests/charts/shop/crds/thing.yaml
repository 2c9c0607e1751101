kind: CustomResourceDefinition
metadata: {name: "{{ not a template }}"}
