apiVersion: v1
kind: ConfigMap
metadata:
  name: legacy-theme
  namespace: sample-platform
data:
  theme: classic
