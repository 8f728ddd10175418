apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: prometheus-k8s
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/kubernetes: "false"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: Lets Prometheus find the cluster-version operator's pod.
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: prometheus-k8s
subjects:
- kind: ServiceAccount
  namespace: openshift-monitoring
  name: prometheus-k8s
