apiVersion: v1
kind: Service
metadata:
  name: gateway
  namespace: sample-platform
spec:
  selector:
    app: gateway
  ports:
  - name: https
    port: 443
    targetPort: 8443
