apiVersion: v1
kind: Service
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  labels:
    k8s-app: cluster-version-operator
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/self-managed-high-availability: "true"
    kubernetes.io/description: The cluster-version operator's metrics.
    service.beta.openshift.io/serving-cert-secret-name: cluster-version-operator-serving-cert
spec:
  selector:
    k8s-app: cluster-version-operator
  ports:
  - {name: metrics, port: 9099, targetPort: 9099}
