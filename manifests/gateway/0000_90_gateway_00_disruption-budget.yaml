apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway-operator
  namespace: sample-platform
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: gateway-operator
