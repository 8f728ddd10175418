# Shipped by 1.0.0 and removed since.
apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy-theme
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: Console
    release.openshift.io/delete: "true"
