# Created once, then the administrator's to edit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/create-only: "true"
data:
  logLevel: info
