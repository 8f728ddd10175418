apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: prometheus-k8s
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/kubernetes: "false"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: Lets Prometheus find the cluster-version operator's pod.
rules:
- apiGroups: [""]
  resources: [endpoints, pods, services]
  verbs: [get, list, watch]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [get, list, watch]
