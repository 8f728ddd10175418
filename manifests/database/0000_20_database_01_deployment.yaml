apiVersion: apps/v1
kind: Deployment
metadata:
  name: database-operator
  namespace: sample-platform
spec:
  replicas: 1
  selector:
    matchLabels:
      app: database-operator
  template:
    metadata:
      labels:
        app: database-operator
    spec:
      serviceAccountName: database-operator
      containers:
      - name: operator
        image: registry.example.com/sample/database-operator:placeholder
        env:
        - name: RELEASE_VERSION
          value: "0.0.1-snapshot"
        - name: POSTGRES_IMAGE
          value: registry.example.com/sample/postgres:placeholder
        - name: BACKUP_AGENT_IMAGE
          value: registry.example.com/sample/backup-agent:placeholder
        resources:
          requests:
            cpu: 10m
            memory: 50Mi
