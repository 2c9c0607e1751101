dependencies:
  - name: backup
    version: "*"
    condition: backup.enabled
