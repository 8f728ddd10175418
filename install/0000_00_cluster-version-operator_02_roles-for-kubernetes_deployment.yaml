apiVersion: v1
kind: ServiceAccount
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  annotations:
    include.release.openshift.io/kubernetes: "true"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-version-operator
  annotations:
    include.release.openshift.io/kubernetes: "true"
    kubernetes.io/description: A release may hold objects of any kind, roles among them.
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- kind: ServiceAccount
  namespace: openshift-cluster-version
  name: cluster-version-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-version-operator-metrics-reader
  annotations:
    include.release.openshift.io/kubernetes: "true"
    kubernetes.io/description: Bind this to the service account of the Prometheus that scrapes the cluster-version operator.
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
