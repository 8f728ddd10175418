apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway-operator
  namespace: sample-platform
spec:
  replicas: 2
  selector:
    matchLabels:
      app: gateway-operator
  template:
    metadata:
      labels:
        app: gateway-operator
    spec:
      containers:
      - name: operator
        image: registry.example.com/sample/gateway-operator:placeholder
        env:
        - name: RELEASE_VERSION
          value: "0.0.1-snapshot"
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
