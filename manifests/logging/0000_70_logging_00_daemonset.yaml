apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-collector
  namespace: sample-platform
spec:
  selector:
    matchLabels:
      app: log-collector
  template:
    metadata:
      labels:
        app: log-collector
    spec:
      containers:
      - name: operator
        image: registry.example.com/sample/log-collector:placeholder
        env:
        - name: RELEASE_VERSION
          value: "0.0.1-snapshot"
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
