apiVersion: v1
kind: Service
metadata:
  name: gateway
  namespace: sample-platform
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  selector:
    app: gateway
  ports:
  - name: https
    port: 443
    targetPort: 8443
