apiVersion: v1
kind: ConfigMap
metadata:
  name: release
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
data:
  version: "0.0.1-snapshot"
