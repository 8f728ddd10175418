apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy-theme
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: Console
data:
  theme: classic
