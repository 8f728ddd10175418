apiVersion: apps/v1
kind: Deployment
metadata:
  name: console-operator
  namespace: sample-platform
spec:
  replicas: 1
  selector:
    matchLabels:
      app: console-operator
  template:
    metadata:
      labels:
        app: console-operator
    spec:
      containers:
      - name: operator
        image: registry.example.com/sample/console-operator:placeholder
        env:
        - name: RELEASE_VERSION
          value: "0.0.1-snapshot"
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
