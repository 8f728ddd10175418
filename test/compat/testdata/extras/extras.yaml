# A component that is the same in every release, so that any write to it is needless. It has the
# kinds about which the operator keeps notes, and content that the API server rewrites.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: extras
spec:
  selector:
    matchLabels: {app: extras}
  template:
    metadata:
      labels: {app: extras}
    spec:
      containers:
      - name: extras
        image: registry.example.com/sample/extras@sha256:1111111111111111111111111111111111111111111111111111111111111111
        resources:
          requests: {cpu: 0.5, memory: 1024Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: extras
spec:
  selector: {app: extras}
  ports:
  - port: 443
---
apiVersion: v1
kind: Secret
metadata:
  name: extras
stringData:
  greeting: hello
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: extras
webhooks:
- name: extras.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {namespace: extras, name: extras}
  rules:
  - {apiGroups: [extras.example.com], apiVersions: [v1], resources: [widgets], operations: [CREATE]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: stays
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: job
        image: registry.example.com/sample/extras@sha256:1111111111111111111111111111111111111111111111111111111111111111
---
# Once this has expired, only the inventory knows that it has run.
apiVersion: batch/v1
kind: Job
metadata:
  name: expires
spec:
  ttlSecondsAfterFinished: 0
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: job
        image: registry.example.com/sample/extras@sha256:1111111111111111111111111111111111111111111111111111111111111111
