apiVersion: v2
name: expressions
description: Runs each line of accepted.txt as a template, or one line of refused.txt
version: 1.2.3
appVersion: 1.10
keywords: [a, 2]
maintainers:
  - name: Ada
annotations:
  count: 3
