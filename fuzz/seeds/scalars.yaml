apiVersion: v1
kind: ConfigMap
? metadata
: name: !!str 值
  labels: app=web
data:
  script: |+2 # kept
      one

  two: >-
    folded
  three: "a
    b"
  four: plain
    and on
  immutable: 'yes'
...
