apiVersion: v1
kind: ConfigMap
metadata:
  name: dashboard
  namespace: sample-platform
data:
  title: Sample platform 0.0.1-snapshot
