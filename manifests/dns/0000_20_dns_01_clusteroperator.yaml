apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: dns
spec: {}
status:
  versions:
  - name: operator
    version: "0.0.1-snapshot"
  relatedObjects:
  - group: ""
    resource: namespaces
    name: sample-platform
