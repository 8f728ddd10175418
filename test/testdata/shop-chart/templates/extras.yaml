apiVersion: v1
kind: ConfigMap
metadata:
  name: installed
  annotations: {helm.sh/hook: post-install}
{{- if .Values.reports }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: reports
{{- end }}
