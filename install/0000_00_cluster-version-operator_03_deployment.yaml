# In a switch, upstream's operator merges this into its own Deployment. It copies only some fields,
# and appends to lists. So what upstream's has too is given alike here, and first in each list.
# Otherwise our first pod would find the template changed, and replace itself.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-version-operator
  namespace: openshift-cluster-version
  annotations:
    exclude.release.openshift.io/internal-openshift-hosted: "true"
    include.release.openshift.io/kubernetes: "false"
    include.release.openshift.io/self-managed-high-availability: "true"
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
      name: cluster-version-operator
      labels:
        k8s-app: cluster-version-operator
      annotations:
        # This constraint gives the pod its user.
        openshift.io/required-scc: hostnetwork-v2
        target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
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
        - --probe-socket=/run/probes/socket
        - --serving-cert-file=/etc/tls/serving-cert/tls.crt
        - --serving-key-file=/etc/tls/serving-cert/tls.key
        - --cache-dir=/var/cache/cluster-version-operator
        - --flags-dir=/etc/cluster-version-operator/flags
        - --v=2
        - --always-enable-capabilities=Ingress
        env:
        # Whoever applies this replaces these two with Infrastructure's status.apiServerInternalURI.
        - {name: KUBERNETES_SERVICE_PORT, value: "6443"}
        - {name: KUBERNETES_SERVICE_HOST, value: 127.0.0.1}
        - name: CLUSTER_PROFILE
          value: '{{.ClusterProfile}}'
        - name: NODE_NAME
          valueFrom:
            fieldRef: {fieldPath: spec.nodeName}
        - name: POD_NAME
          valueFrom:
            fieldRef: {fieldPath: metadata.name}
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
        - {name: serving-cert, mountPath: /etc/tls/serving-cert, readOnly: true}
        - {name: service-ca, mountPath: /etc/tls/service-ca, readOnly: true}
        - {name: kube-api-access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
        - {name: cache, mountPath: /var/cache/cluster-version-operator}
        - {name: probes, mountPath: /run/probes}
        - {name: flags, mountPath: /etc/cluster-version-operator/flags, readOnly: true}
        - {name: files, mountPath: /etc/cluster-version-operator/files, readOnly: true}
      securityContext:
        seccompProfile: {type: RuntimeDefault}
      priorityClassName: system-cluster-critical
      serviceAccountName: default
      # Upstream's operator before 4.21 leaves this off whatever a manifest says, so the token is a volume.
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 130
      # The pod must start and pull a release while the pod network or cluster DNS is broken.
      hostNetwork: true
      dnsPolicy: Default
      nodeSelector:
        node-role.kubernetes.io/master: ""
      tolerations:
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      # Nothing that another component makes may keep the pod from starting.
      volumes:
      - name: serving-cert
        secret: {secretName: cluster-version-operator-serving-cert, optional: true}
      - name: service-ca
        configMap: {name: openshift-service-ca.crt, optional: true}
      - name: kube-api-access
        projected:
          # Without a mode, upstream's operator crashes on a source that is no token.
          defaultMode: 420
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
          - configMap:
              name: kube-root-ca.crt
              items:
              - {key: ca.crt, path: ca.crt}
          - downwardAPI:
              items:
              - path: namespace
                fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
      - name: cache
        emptyDir: {}
      - name: probes
        emptyDir: {}
      # These two are the administrator's: more flags, and the files that those name.
      - name: flags
        configMap: {name: cluster-version-operator-flags, optional: true}
      - name: files
        secret: {secretName: cluster-version-operator-files, optional: true}
