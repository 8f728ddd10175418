apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: The operator is reached on its metrics port only. Registries, update services and proxies may be anywhere.
spec:
  podSelector:
    matchLabels:
      k8s-app: cluster-version-operator
  policyTypes: [Ingress, Egress]
  ingress:
  - ports:
    - {protocol: TCP, port: 9099}
  egress:
  - {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: default-deny
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: No other pod in this namespace needs the network.
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
