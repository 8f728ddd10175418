apiVersion: v1
kind: ConfigMap
metadata:
  name: dashboard
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data:
  title: Sample platform 0.0.1-snapshot
