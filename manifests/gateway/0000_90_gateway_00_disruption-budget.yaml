apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway-operator
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: gateway-operator
