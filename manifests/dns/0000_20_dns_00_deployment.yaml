apiVersion: apps/v1
kind: Deployment
metadata:
  name: dns-operator
  namespace: sample-platform
spec:
  replicas: 1
  selector:
    matchLabels:
      app: dns-operator
  template:
    metadata:
      labels:
        app: dns-operator
    spec:
      containers:
      - name: operator
        image: registry.example.com/sample/dns-operator:placeholder
        env:
        - name: RELEASE_VERSION
          value: "0.0.1-snapshot"
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
