apiVersion: v1
kind: ConfigMap
metadata:
  name: admin-acks
  namespace: openshift-config
  annotations:
    include.release.openshift.io/hypershift: "true"
    include.release.openshift.io/ibm-cloud-managed: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: Set a key of ConfigMap openshift-config-managed/admin-gates to "true" here to open that gate.
    release.openshift.io/create-only: "true"
