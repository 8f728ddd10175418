apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-schema
  namespace: sample-platform
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
      - name: migrate
        image: registry.example.com/sample/database-operator:placeholder
        args: [migrate, --to=0.0.1-snapshot]
