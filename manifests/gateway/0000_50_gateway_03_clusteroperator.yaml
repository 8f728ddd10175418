apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: gateway
spec: {}
status:
  versions:
  - name: operator
    version: "0.0.1-snapshot"
  - name: envoy
    version: "0.0.1-snapshot-envoy"
  relatedObjects:
  - group: ""
    resource: namespaces
    name: sample-platform
