package node_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/node"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const accountDir = "/var/run/secrets/kubernetes.io/serviceaccount"

// script prints the name and size of each file in the volumes, and stays up.
const script = `for f in ` + accountDir + `/* /data/*; do [ -r $f ] && echo file $f $(wc -c <$f); done; echo end of files; exec sleep 600`

// trial is a node that runs one Deployment, in a namespace of its own.
type trial struct {
	kube      kubernetes.Interface
	node      *node.Node
	namespace string
}

// seen returns all that the cluster and the pods' logs show, as text.
func (r trial) seen(t *testing.T) string {
	d, err := r.kube.AppsV1().Deployments(r.namespace).Get(t.Context(), "app", metav1.GetOptions{})
	testenv.Must(t, err)
	pods, err := r.kube.CoreV1().Pods(r.namespace).List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	events, err := r.kube.CoreV1().Events(r.namespace).List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	text := fmt.Sprintf("%d pods, %d ready, %d available\n%v\n", len(pods.Items), d.Status.ReadyReplicas, d.Status.AvailableReplicas, d.Status.Conditions)
	for _, pod := range pods.Items {
		log, _ := os.ReadFile(r.node.LogFile(pod.Name)) // A container that has not started has none.
		text += fmt.Sprintf("%v\n%s", pod.Status.ContainerStatuses, log)
	}
	for _, event := range events.Items {
		text += fmt.Sprintf("%s: %s\n", event.Reason, event.Message)
	}
	return text
}

func TestTheNodeIsAsStrictAsAKubelet(t *testing.T) {
	if !node.CanConfine() {
		testenv.Missing(t, "root or user namespaces")
	}
	plane := testenv.ControlPlane(t)
	kube := kubernetes.NewForConfigOrDie(plane.Config(controlplane.Admin))
	images, err := registry.Start()
	testenv.Must(t, err)
	defer images.Close()
	base, err := node.Base([]string{"sh", "sleep", "wc"})
	testenv.Must(t, err)
	image, err := images.PushImage(t.Context(), base)
	testenv.Must(t, err)

	const (
		token, ended, available = "file " + accountDir + "/token", "end of files", "1 ready, 1 available"
		data                    = "volumeMounts: [{name: v, mountPath: /data}],"
	)
	for i, c := range []struct {
		name string
		// spec, pod and container are fields of a YAML map, with a comma after each.
		spec, pod, container string
		want                 []string
		never                string
	}{
		{name: "a token by default", want: []string{token, "/ca.crt", "/namespace", available}},
		{name: "no token if the pod declines", pod: "automountServiceAccountToken: false,", want: []string{ended}, never: token},
		{name: "no token if the account declines", pod: "serviceAccountName: shy,", want: []string{ended}, never: token},
		{name: "the pod overrules the account", pod: "serviceAccountName: shy, automountServiceAccountToken: true,", want: []string{token}},
		{
			name: "a projected token", container: "volumeMounts: [{name: v, mountPath: " + accountDir + "}],",
			pod: `automountServiceAccountToken: false, volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: token}},
  {configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: root}]}}, {downwardAPI: {items: [{path: ns, fieldRef: {fieldPath: metadata.namespace}}]}}]}}],`,
			want: []string{token, "/root", "/ns 8", ended}, never: "/ca.crt",
		},
		{name: "a missing account", pod: "serviceAccountName: nobody,", want: []string{"0 pods", "FailedCreate", `"nobody" not found`}},
		{name: "a missing Secret", pod: "volumes: [{name: v, secret: {secretName: none}}],", container: data, want: []string{"ContainerCreating", `FailedMount: volume v: secrets "none" not found`}},
		{name: "a missing key", pod: "volumes: [{name: v, configMap: {name: kube-root-ca.crt, items: [{key: a, path: a}]}}],", container: data, want: []string{"there is no key a"}},
		{name: "an unknown kind of volume", pod: "volumes: [{name: v, persistentVolumeClaim: {claimName: a}}],", container: data, want: []string{"FailedMount", "supports only"}},
		{name: "root under runAsNonRoot", pod: "securityContext: {runAsNonRoot: true},", want: []string{"CreateContainerConfigError", "would run as root"}},
		{name: "the container's user counts", pod: "securityContext: {runAsNonRoot: true, runAsUser: 7},", container: "securityContext: {runAsUser: 0},", want: []string{"would run as root"}},
		{name: "a read-only root for root", container: "securityContext: {readOnlyRootFilesystem: true},", want: []string{"does not support readOnlyRootFilesystem"}},
		{name: "an init container", pod: "initContainers: [{name: init, image: x}],", want: []string{"does not support init containers"}},
		{name: "a gRPC probe", container: "readinessProbe: {grpc: {port: 1}},", want: []string{"does not support gRPC"}},
		{name: "an exec probe in the container", container: "readinessProbe: {exec: {command: [/bin/sh, -c, '[ -r " + accountDir + "/token ]']}},", want: []string{available}},
		{name: "an exec probe that fails", container: "livenessProbe: {exec: {command: [/bin/sh, -c, exit 1]}, periodSeconds: 1, failureThreshold: 1}, ", pod: "terminationGracePeriodSeconds: 1,", want: []string{"CrashLoopBackOff"}},
		{name: "a closed port", spec: "progressDeadlineSeconds: 2,", container: "readinessProbe: {tcpSocket: {port: 1}},", want: []string{"ProgressDeadlineExceeded"}, never: "1 ready"},
		{name: "a startup probe that fails", container: "startupProbe: {tcpSocket: {port: 1}, failureThreshold: 1},", want: []string{"CrashLoopBackOff"}, never: "1 ready"},
		{name: "minReadySeconds", spec: "minReadySeconds: 300,", want: []string{"1 ready, 0 available"}},
		{name: "paused", spec: "paused: true,", want: []string{"0 pods", "DeploymentPaused"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := trial{kube: kube, namespace: fmt.Sprintf("trial-%02d", i)}
			_, err := kube.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.namespace}}, metav1.CreateOptions{})
			testenv.Must(t, err)
			_, err = kube.CoreV1().ServiceAccounts(r.namespace).Create(t.Context(),
				&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "shy"}, AutomountServiceAccountToken: new(false)}, metav1.CreateOptions{})
			testenv.Must(t, err)
			d := &appsv1.Deployment{}
			testenv.Must(t, yaml.UnmarshalStrict(fmt.Appendf(nil, `{metadata: {name: app}, spec: {%s selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}},
  spec: {%s containers: [{%s name: app, image: %q, command: [/bin/sh, -c, %q]}]}}}}`, c.spec, c.pod, c.container, image, script), d))
			_, err = kube.AppsV1().Deployments(r.namespace).Create(t.Context(), d, metav1.CreateOptions{})
			testenv.Must(t, err)
			r.node, err = node.Start(plane.Group, plane.Config(controlplane.StandIn), r.namespace, "app")
			testenv.Must(t, err)
			defer r.node.Stop()

			testenv.EventuallyWithin(t, 30*time.Second, func() error {
				seen := r.seen(t)
				if c.never != "" && strings.Contains(seen, c.never) {
					t.Fatalf("%q is in:\n%s", c.never, seen)
				}
				for _, want := range c.want {
					if !strings.Contains(seen, want) {
						return fmt.Errorf("%q is missing from:\n%s", want, seen)
					}
				}
				return nil
			})
		})
	}
}
