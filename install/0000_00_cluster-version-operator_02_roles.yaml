# The binding and its subject are those of upstream's operator, so that either can hand the cluster
# to the other, and so that admission webhooks which list identities know us.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-version-operator
  annotations:
    include.release.openshift.io/kubernetes: "false"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: A release may hold objects of any kind, roles among them.
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-admin
subjects:
- kind: ServiceAccount
  namespace: openshift-cluster-version
  name: default
