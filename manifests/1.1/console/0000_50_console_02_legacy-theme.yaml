# Shipped by 1.0.0 and removed since.
apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy-theme
  namespace: sample-platform
  annotations:
    release.openshift.io/delete: "true"
