package standin_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// cluster is a control plane with the stand-ins.
type cluster struct {
	kube    kubernetes.Interface
	dynamic dynamic.Interface
}

func newCluster(t *testing.T) cluster {
	plane := testenv.ControlPlane(t)
	standIns, err := standin.Start(context.Background(), plane.Config(controlplane.StandIn), 0, nil)
	testenv.Must(t, err)
	t.Cleanup(standIns.Stop)
	return cluster{kubernetes.NewForConfigOrDie(plane.Config(controlplane.Admin)), dynamic.NewForConfigOrDie(plane.Config(controlplane.Admin))}
}

// subject is a workload or Job in the namespace default. It and its pods have the label app, with its name.
type subject struct {
	cluster
	t          *testing.T
	kind, name string
}

func (s subject) client(kind string) dynamic.ResourceInterface {
	group := map[string]string{"Deployment": "apps", "DaemonSet": "apps", "StatefulSet": "apps", "Job": "batch"}[kind]
	return s.dynamic.Resource(schema.GroupVersionResource{Group: group, Version: "v1", Resource: strings.ToLower(kind) + "s"}).Namespace("default")
}

// create takes fields of YAML maps, with a comma after each.
func (s subject) create(spec, pod, container string) {
	s.t.Helper()
	apiVersion := "batch/v1"
	if s.kind != "Job" {
		apiVersion, spec = "apps/v1", spec+" selector: {matchLabels: {app: "+s.name+"}},"
	}
	object := &unstructured.Unstructured{}
	testenv.Must(s.t, yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: %s, kind: %s, metadata: {name: %s, labels: {app: %[3]s}},
  spec: {%s template: {metadata: {labels: {app: %[3]s}}, spec: {%[5]s containers: [{%s name: app, image: one}]}}}}`, apiVersion, s.kind, s.name, spec, pod, container), object))
	_, err := s.client(s.kind).Create(s.t.Context(), object, metav1.CreateOptions{})
	testenv.Must(s.t, err)
}

func (s subject) patch(spec string) {
	s.t.Helper()
	body, err := yaml.YAMLToJSON([]byte("{spec: {" + spec + "}}"))
	testenv.Must(s.t, err)
	_, err = s.client(s.kind).Patch(s.t.Context(), s.name, types.StrategicMergePatchType, body, metav1.PatchOptions{})
	testenv.Must(s.t, err)
}

func (s subject) behave(behavior standin.Behavior) {
	s.t.Helper()
	testenv.Must(s.t, standin.SetBehavior(s.t.Context(), s.kube, standin.Workload(s.kind, s.name), behavior))
}

// is compares a JSONPath over the subject, or over its pods if kind is Pod.
func (s subject) is(kind, path, want string) error {
	list, err := s.client(kind).List(s.t.Context(), metav1.ListOptions{LabelSelector: "app=" + s.name})
	testenv.Must(s.t, err)
	var got []string
	for _, item := range list.Items {
		var out strings.Builder
		query := jsonpath.New(path).AllowMissingKeys(true)
		testenv.Must(s.t, query.Parse(path))
		testenv.Must(s.t, query.Execute(&out, item.Object))
		got = append(got, out.String())
	}
	if strings.Join(got, ", ") != want {
		return fmt.Errorf("%s of %s %s is %q, want %q", path, kind, s.name, got, want)
	}
	return nil
}

func (s subject) await(kind, path, want string) {
	s.t.Helper()
	testenv.Eventually(s.t, func() error { return s.is(kind, path, want) })
}

func (s subject) stays(kind, path, want string) {
	s.t.Helper()
	s.await(kind, path, want)
	testenv.Consistently(s.t, time.Second, func() error { return s.is(kind, path, want) })
}

const (
	secondImage = "template: {spec: {containers: [{name: app, image: two}]}}"
	// counts are a workload's pods: all, updated and available. Zero is left out.
	counts     = "{.status.replicas}/{.status.updatedReplicas}/{.status.availableReplicas}"
	container  = "{.spec.containers[0].image} {.status.containerStatuses[0].ready}"
	waitsFor   = "{.status.containerStatuses[0].state.waiting.reason}"
	conditions = `{.status.conditions[?(@.status=="True")].type}`
)

func TestWorkloads(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	run := func(title, kind, name string, test func(s subject)) {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			test(subject{c, t, kind, name})
		})
	}
	run("a healthy one needs no pods", "Deployment", "healthy", func(s subject) {
		s.create("replicas: 2,", "", "")
		s.patch(secondImage)
		s.await(s.kind, "{.status.observedGeneration} "+counts, "2 2/2/2")
		s.await("Pod", container, "")
		s.patch("replicas: 0")
		s.await(s.kind, counts, "//")
	})
	run("a crash comes after the old pod has gone", "Deployment", "crash", func(s subject) {
		s.create("", "", "")
		s.await(s.kind, counts, "1/1/1")
		s.behave(standin.Crash)
		s.patch(secondImage)
		s.await("Pod", container+" "+waitsFor, "two false CrashLoopBackOff")
		s.await(s.kind, counts, "1/1/")
		s.behave(standin.Healthy)
		s.await("Pod", container+" {.status.containerStatuses[0].lastState.terminated.exitCode}", "two true 1")
		s.await(s.kind, counts, "1/1/1")
		testenv.Must(s.t, s.client(s.kind).Delete(s.t.Context(), s.name, metav1.DeleteOptions{}))
		s.await("Pod", container, "")
	})
	run("a pod that is never ready leaves the old one, until the deadline", "Deployment", "unready", func(s subject) {
		s.create("progressDeadlineSeconds: 2,", "", "readinessProbe: {tcpSocket: {port: 80}},")
		s.await(s.kind, counts, "1/1/1")
		s.behave(standin.NeverReady)
		s.patch(secondImage)
		s.await(s.kind, counts+" {.status.conditions[1].reason}", "2/1/1 ProgressDeadlineExceeded")
		s.behave(standin.Healthy)
		s.await("Pod", container, "two true")
		s.await(s.kind, counts+" {.status.conditions[1].reason}", "1/1/1 NewReplicaSetAvailable")
	})
	run("without a probe it never starts", "DaemonSet", "unstarted", func(s subject) {
		s.behave(standin.NeverReady)
		s.create("", "", "")
		s.stays("Pod", waitsFor, "ContainerCreating")
		s.behave(standin.Healthy)
		s.await(s.kind, "{.status.numberAvailable}", "1")
	})
	run("paused", "Deployment", "paused", func(s subject) {
		s.create("", "", "")
		s.await(s.kind, counts, "1/1/1")
		s.patch("paused: true, " + secondImage)
		s.stays(s.kind, counts+" {.status.conditions[1].reason}", "1//1 DeploymentPaused")
		s.patch("paused: false")
		s.await(s.kind, counts, "1/1/1")
	})
	run("minReadySeconds", "Deployment", "slow", func(s subject) {
		s.create("minReadySeconds: 300,", "", "")
		s.stays(s.kind, counts+" {.status.readyReplicas}", "1/1/ 1")
	})
	run("a missing service account", "Deployment", "orphan", func(s subject) {
		s.create("", "serviceAccountName: late,", "")
		s.await(s.kind, counts+" "+conditions, "// Progressing ReplicaFailure")
		_, err := s.client("ServiceAccount").Create(s.t.Context(), &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "late"}}}, metav1.CreateOptions{})
		testenv.Must(s.t, err)
		s.await(s.kind, counts+" "+conditions, "1/1/1 Available Progressing")
	})
	run("a partition", "StatefulSet", "partition", func(s subject) {
		s.create("replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],",
			"", "volumeMounts: [{name: data, mountPath: /data}],")
		s.await(s.kind, counts, "3/3/3")
		s.patch(secondImage)
		s.stays("Pod", container, "one true, one true, two true")
		s.await(s.kind, counts+" {.status.currentReplicas}", "3/1/3 2")
		s.patch("updateStrategy: {rollingUpdate: {partition: 0}}")
		s.await(s.kind, counts+" {.status.currentReplicas}", "3/3/3 3")
	})
	run("OnDelete", "StatefulSet", "manual", func(s subject) {
		s.create("replicas: 2, updateStrategy: {type: OnDelete},", "", "")
		s.await(s.kind, counts, "2/2/2")
		s.patch(secondImage)
		s.stays("Pod", container, "one true, one true")
		testenv.Must(s.t, s.client("Pod").Delete(s.t.Context(), "manual-0", metav1.DeleteOptions{}))
		s.await("Pod", container, "two true, one true")
		s.await(s.kind, counts, "2/1/2")
	})

	const never = "restartPolicy: Never,"
	run("a Job fails, and expires by its live time to live", "Job", "fails", func(s subject) {
		s.behave(standin.Fail)
		s.create("backoffLimit: 0, ttlSecondsAfterFinished: 2147483647,", never, "")
		s.stays(s.kind, conditions, "FailureTarget Failed")
		s.await("Pod", "{.status.phase}", "Failed")
		s.patch("ttlSecondsAfterFinished: 0")
		s.await(s.kind, "{.kind}", "")
		s.await("Pod", "{.kind}", "")
	})
	run("a suspended Job waits", "Job", "suspended", func(s subject) {
		s.create("suspend: true, ttlSecondsAfterFinished: 4,", never, "")
		s.stays(s.kind, conditions, "Suspended")
		s.patch("suspend: false")
		s.await(s.kind, conditions, "SuccessCriteriaMet Complete")
		s.await(s.kind, "{.kind}", "")
	})
	run("a Job without its service account never runs", "Job", "stranger", func(s subject) {
		s.create("", never+" serviceAccountName: nobody,", "")
		s.stays(s.kind, "{.kind}"+conditions, "Job")
	})
}
