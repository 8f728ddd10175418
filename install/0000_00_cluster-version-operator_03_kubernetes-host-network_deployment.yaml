# This pod needs no CNI, kube-proxy or cluster DNS, so that a release can carry those and mend them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/kubernetes: "false"
    include.release.openshift.io/kubernetes-host-network: "true"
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
        # Calico has the same port on the loopback address.
        - '--listen=[$(POD_IP)]:9099'
        - --probe-socket=/run/probes/socket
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
        - name: POD_IP
          valueFrom:
            fieldRef: {fieldPath: status.podIP}
        # No port is declared: on the host's network that would keep a successor off this node.
        # Only the leader opens it, and so the probes go through a socket in the pod's own volume.
        readinessProbe:
          exec:
            command: [/usr/bin/cluster-version-operator, probe, --socket=/run/probes/socket, readyz]
          periodSeconds: 10
          timeoutSeconds: 5
          failureThreshold: 3
        livenessProbe:
          exec:
            command: [/usr/bin/cluster-version-operator, probe, --socket=/run/probes/socket, healthz]
          periodSeconds: 60
          timeoutSeconds: 10
          failureThreshold: 3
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
        - {name: probes, mountPath: /run/probes}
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
      hostNetwork: true
      dnsPolicy: Default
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
      - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
      # These two wait for components that a release may bring.
      - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
      - {key: node.cilium.io/agent-not-ready, operator: Exists}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      # Nothing that another component makes may keep the pod from starting.
      volumes:
      - name: cache
        emptyDir: {}
      - name: probes
        emptyDir: {}
      # These two are the administrator's: more flags, and the files that those name.
      - name: flags
        configMap: {name: cluster-version-operator-flags, optional: true}
      - name: files
        secret: {secretName: cluster-version-operator-files, optional: true}
      - name: serving-cert
        secret: {secretName: cluster-version-operator-serving-cert, optional: true}
