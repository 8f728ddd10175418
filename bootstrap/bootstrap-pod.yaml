# The static pod that OpenShift's installer runs on the bootstrap machine. It has no cluster network
# to use, and reads a kubeconfig that only root on the host may read.
apiVersion: v1
kind: Pod
metadata:
  name: bootstrap-cluster-version-operator
  namespace: openshift-cluster-version
  labels:
    k8s-app: cluster-version-operator
spec:
  hostNetwork: true
  dnsPolicy: Default
  terminationGracePeriodSeconds: 130
  containers:
  - name: cluster-version-operator
    image: '{{.ReleaseImage}}'
    command: [/usr/bin/cluster-version-operator]
    args:
    - start
    - '--release-image={{.ReleaseImage}}'
    - --kubeconfig=/etc/kubernetes/kubeconfig
    - --listen=
    - --v=2
    env:
    - name: CLUSTER_PROFILE
      value: '{{.ClusterProfile}}'
    - name: NODE_NAME
      valueFrom:
        fieldRef: {fieldPath: spec.nodeName}
    securityContext:
      privileged: true
      readOnlyRootFilesystem: true
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
    - {name: kubeconfig, mountPath: /etc/kubernetes/kubeconfig, readOnly: true}
    - {name: certs, mountPath: /etc/ssl/certs, readOnly: true}
  volumes:
  - name: kubeconfig
    hostPath: {path: /etc/kubernetes/kubeconfig}
  - name: certs
    hostPath: {path: /etc/ssl/certs}
