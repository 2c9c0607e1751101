apiVersion: v2
name: common
version: 1.4.0
type: library
