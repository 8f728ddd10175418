apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: {{ toJson .Values.replicas }}
  selector:
    matchLabels: {app: web, app.kubernetes.io/instance: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: web, app.kubernetes.io/instance: {{ .Release.Name }}, app.kubernetes.io/managed-by: Helm}
    spec:
      terminationGracePeriodSeconds: 1
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      containers:
      - name: main
        image: {{ .Values.webImage }}
        command: [sh, -c, "trap exit TERM; sleep inf & wait"]
        args: {{ toJson (concat (list "web" (print "--host=shop." .Values.domain)) .Values.args) }}
        env: {{ toJson (concat (list (dict "name" "MODE" "value" "web")) .Values.env) }}
        resources: {{ toJson .Values.resources }}
        {{- if .Values.readOnly }}
        securityContext: {readOnlyRootFilesystem: true}
        {{- end }}
        {{- if .Values.mountConfig }}
        volumeMounts: [{name: config, mountPath: /config}]
      volumes: [{name: config, configMap: {name: web}}]
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: web
  {{- with .Values.serviceAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  greeting: {{ toJson .Values.greeting }}
  url: {{ toJson (print "https://shop." .Values.domain "/") }}
---
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  password: {{ b64enc .Values.password }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .Release.Namespace }}-web
rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
