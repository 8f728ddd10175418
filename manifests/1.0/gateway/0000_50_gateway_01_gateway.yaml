apiVersion: sample.example.com/v1
kind: Gateway
metadata:
  name: default
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  domain: apps.example.com
