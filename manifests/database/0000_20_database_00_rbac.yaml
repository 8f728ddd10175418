apiVersion: v1
kind: ServiceAccount
metadata:
  name: database-operator
  namespace: sample-platform
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: database-operator
  namespace: sample-platform
rules:
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: database-operator
  namespace: sample-platform
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: database-operator
subjects:
- kind: ServiceAccount
  name: database-operator
  namespace: sample-platform
