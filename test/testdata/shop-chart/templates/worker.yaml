apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 1
  minReadySeconds: 1
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker, app.kubernetes.io/managed-by: Helm}
    spec:
      terminationGracePeriodSeconds: 1
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      containers:
      - name: main
        image: {{ .Values.workerImage }}
        env: {{ toJson (concat (list (dict "name" "MODE" "value" "worker")) .Values.env) }}
{{- if .Values.autoscale }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  maxReplicas: 9
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
{{- end }}
