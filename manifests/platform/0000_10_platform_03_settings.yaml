# Created once, then the administrator's to edit.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: sample-platform
  annotations:
    release.openshift.io/create-only: "true"
data:
  logLevel: info
