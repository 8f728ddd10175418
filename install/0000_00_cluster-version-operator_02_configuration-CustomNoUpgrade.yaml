apiVersion: operator.openshift.io/v1alpha1
kind: ClusterVersionOperator
metadata:
  name: cluster
  annotations:
    include.release.openshift.io/ibm-cloud-managed: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
    release.openshift.io/create-only: "true"
    release.openshift.io/feature-set: CustomNoUpgrade
spec:
  operatorLogLevel: Normal
