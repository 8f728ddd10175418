apiVersion: v1
kind: Namespace
metadata:
  name: openshift-cluster-version
  annotations:
    include.release.openshift.io/kubernetes: "false"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: The cluster-version operator, which installs and updates the cluster's release.
    openshift.io/node-selector: ""
    workload.openshift.io/allowed: management
  labels:
    openshift.io/cluster-monitoring: "true"
    openshift.io/run-level: ""
    # The bootstrap pod needs this, and so do upstream's pods before and after a takeover.
    pod-security.kubernetes.io/audit: privileged
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/warn: privileged
