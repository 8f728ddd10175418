apiVersion: v1
kind: ConfigMap
metadata:
  name: release
  namespace: sample-platform
data:
  version: "0.0.1-snapshot"
