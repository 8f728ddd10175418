apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  name: database
spec: {}
status:
  versions:
  - name: operator
    version: "0.0.1-snapshot"
  - name: postgres
    version: "0.0.1-snapshot-postgres"
  - name: backup-agent
    version: registry.example.com/sample/backup-agent:placeholder
  relatedObjects:
  - group: ""
    resource: namespaces
    name: sample-platform
