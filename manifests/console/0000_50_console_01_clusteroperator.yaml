apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: console
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: Console
spec: {}
status:
  versions:
  - name: operator
    version: "0.0.1-snapshot"
  relatedObjects:
  - group: ""
    resource: namespaces
    name: sample-platform
