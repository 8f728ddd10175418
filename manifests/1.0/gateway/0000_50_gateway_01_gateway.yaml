apiVersion: sample.example.com/v1
kind: Gateway
metadata:
  name: default
  namespace: sample-platform
spec:
  domain: apps.example.com
