apiVersion: v1
kind: Namespace
metadata:
  name: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
