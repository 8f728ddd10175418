apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/kubernetes: "true"
    include.release.openshift.io/kubernetes-host-network: "false"
    kubernetes.io/description: Installs and updates the cluster's release. Scale it to zero to stop it.
spec:
  selector:
    matchLabels:
      k8s-app: cluster-version-operator
  # The outgoing operator runs until its successor is ready.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels:
        k8s-app: cluster-version-operator
    spec:
      containers:
      - name: cluster-version-operator
        image: '{{.ReleaseImage}}'
        imagePullPolicy: IfNotPresent
        command: [/usr/bin/cluster-version-operator]
        args:
        - start
        - '--release-image={{.ReleaseImage}}'
        - --listen=:9099
        - --serving-cert-file=/etc/tls/serving-cert/tls.crt
        - --serving-key-file=/etc/tls/serving-cert/tls.key
        - --cache-dir=/var/cache/cluster-version-operator
        - --flags-dir=/etc/cluster-version-operator/flags
        - --v=2
        - --serving-token-auth
        env:
        - name: CLUSTER_PROFILE
          value: '{{.ClusterProfile}}'
        - name: NODE_NAME
          valueFrom:
            fieldRef: {fieldPath: spec.nodeName}
        - name: POD_NAME
          valueFrom:
            fieldRef: {fieldPath: metadata.name}
        ports:
        - {name: metrics, containerPort: 9099}
        readinessProbe:
          httpGet: {scheme: HTTPS, port: metrics, path: /readyz}
          periodSeconds: 10
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          httpGet: {scheme: HTTPS, port: metrics, path: /healthz}
          periodSeconds: 30
          timeoutSeconds: 10
          failureThreshold: 4
        resources:
          requests: {cpu: 20m, memory: 50Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - {name: cache, mountPath: /var/cache/cluster-version-operator}
        - {name: flags, mountPath: /etc/cluster-version-operator/flags, readOnly: true}
        - {name: files, mountPath: /etc/cluster-version-operator/files, readOnly: true}
        - {name: serving-cert, mountPath: /etc/tls/serving-cert, readOnly: true}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      priorityClassName: system-cluster-critical
      terminationGracePeriodSeconds: 130
      serviceAccountName: cluster-version-operator
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: Exists}
      tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      # Nothing that another component makes may keep the pod from starting.
      volumes:
      - name: cache
        emptyDir: {}
      # These two are the administrator's: more flags, and the files that those name.
      - name: flags
        configMap: {name: cluster-version-operator-flags, optional: true}
      - name: files
        secret: {secretName: cluster-version-operator-files, optional: true}
      - name: serving-cert
        secret: {secretName: cluster-version-operator-serving-cert, optional: true}
