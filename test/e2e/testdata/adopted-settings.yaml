apiVersion: cvo.openshift.io/v1alpha1
kind: UpdateSettings
metadata:
  name: cluster
spec:
  components:
    reports: true
  ignoredFields:
  - paths:
    - data.password
    target:
      kind: Secret
      name: web
      namespace: shop
  - paths:
    - spec.replicas
    target:
      group: apps
      kind: Deployment
      name: worker
      namespace: shop
  parameters:
    domain: eu1.example.com
    greeting: moin
    replicas: 3
    resources:
      limits:
        memory: 64Mi
      requests:
        cpu: 10m
  patches:
  - name: keep-configmap-shop-web
    patch:
      data:
        extra: by-hand
    target:
      kind: ConfigMap
      name: web
      namespace: shop
  - name: keep-service-shop-web
    patch:
      metadata:
        annotations:
          example.com/balancer: internal
    target:
      kind: Service
      name: web
      namespace: shop
  - name: keep-deployment-shop-web
    patch:
      spec:
        template:
          spec:
            containers:
            - $setElementOrder/env:
              - name: MODE
              - name: POD
              args:
              - web
              - --host=shop.eu1.example.com
              - --verbose
              env:
              - name: POD
                valueFrom:
                  fieldRef:
                    fieldPath: metadata.name
              name: main
              securityContext:
                $patch: delete
              volumeMounts:
              - mountPath: /config
                name: config
            nodeSelector:
              kubernetes.io/os: linux
            volumes:
            - configMap:
                name: web
              name: config
    target:
      group: apps
      kind: Deployment
      name: web
      namespace: shop
  - name: keep-deployment-shop-worker
    patch:
      spec:
        template:
          spec:
            containers:
            - $setElementOrder/env:
              - name: MODE
              - name: POD
              env:
              - name: POD
                valueFrom:
                  fieldRef:
                    fieldPath: metadata.name
              name: main
            nodeSelector:
              kubernetes.io/os: linux
    target:
      group: apps
      kind: Deployment
      name: worker
      namespace: shop
  - name: keep-deployment-outlet-web
    patch:
      spec:
        replicas: 2
        template:
          spec:
            containers:
            - name: main
              volumeMounts:
              - mountPath: /config
                name: config
            nodeSelector:
              disk: ssd
            volumes:
            - configMap:
                name: web
              name: config
    target:
      group: apps
      kind: Deployment
      name: web
      namespace: outlet
  - name: keep-deployment-outlet-worker
    patch:
      spec:
        template:
          spec:
            nodeSelector:
              disk: ssd
    target:
      group: apps
      kind: Deployment
      name: worker
      namespace: outlet
