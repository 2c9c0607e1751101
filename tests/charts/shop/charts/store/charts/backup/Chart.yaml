apiVersion: v2
name: backup
version: 0.0.1
