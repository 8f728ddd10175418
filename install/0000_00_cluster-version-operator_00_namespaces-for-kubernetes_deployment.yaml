apiVersion: v1
kind: Namespace
metadata:
  name: openshift-cluster-version
  annotations:
    include.release.openshift.io/kubernetes: "true"
    kubernetes.io/description: The cluster-version operator, which installs and updates the cluster's release.
    # `kubectl cvo install --host-network` relaxes the label below.
    release.openshift.io/create-only: "true"
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-config
  annotations:
    include.release.openshift.io/kubernetes: "true"
    kubernetes.io/description: What administrators tell the cluster-version operator, such as the pull secret.
    release.openshift.io/create-only: "true"
---
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-config-managed
  annotations:
    include.release.openshift.io/kubernetes: "true"
    kubernetes.io/description: The release's admin gates, verification keys and signatures.
    release.openshift.io/create-only: "true"
