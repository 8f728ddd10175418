package node

import (
	"context"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// fakeTaint keeps pods off the nodes that cannot really run them.
const fakeTaint = "node.test/fake"

// fakeKubelet reports that a Node and its pods are ready, and runs nothing. It ignores errors, as
// its next round tries again.
type fakeKubelet struct {
	kube kubernetes.Interface
	node string
}

// addFakeNode adds a Node with a fake kubelet. After kill the node is silent, as if it had lost
// power, and the real node controller draws its conclusions.
func (n *node) addFakeNode(t *testing.T, name string) (kill func()) {
	t.Helper()
	_, err := n.kube.CoreV1().Nodes().Create(t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: fakeTaint, Effect: corev1.TaintEffectNoSchedule}}},
		// It is ready from the start: the controller leaves alone the pods of a node that never was.
		Status: corev1.NodeStatus{Conditions: readySince(metav1.Now()), Capacity: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10")}},
	}, metav1.CreateOptions{})
	testenv.Must(t, err)

	k := fakeKubelet{kube: n.kube, node: name}
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { wait.UntilWithContext(ctx, k.heartbeat, 2*time.Second) })
	running.Go(func() { wait.UntilWithContext(ctx, k.syncPods, 500*time.Millisecond) })
	kill = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(kill)
	return kill
}

func readySince(start metav1.Time) []corev1.NodeCondition {
	return []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.Now(), LastTransitionTime: start}}
}

func (k fakeKubelet) heartbeat(ctx context.Context) {
	node, err := k.kube.CoreV1().Nodes().Get(ctx, k.node, metav1.GetOptions{})
	if err != nil {
		return
	}
	node.Status.Conditions = readySince(node.CreationTimestamp)
	_, _ = k.kube.CoreV1().Nodes().UpdateStatus(ctx, node, metav1.UpdateOptions{})
}

func (k fakeKubelet) syncPods(ctx context.Context) {
	list, err := k.kube.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=" + k.node})
	if err != nil {
		return
	}
	for _, pod := range list.Items {
		pods := k.kube.CoreV1().Pods(pod.Namespace)
		switch {
		case pod.DeletionTimestamp != nil:
			_ = pods.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0))
		case !isReady(&pod):
			markReady(&pod)
			_, _ = pods.UpdateStatus(ctx, &pod, metav1.UpdateOptions{})
		}
	}
}

func markReady(pod *corev1.Pod) {
	now := metav1.Now()
	pod.Status.Phase, pod.Status.StartTime, pod.Status.Conditions = corev1.PodRunning, &now, nil
	for _, name := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: name, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: pod.Spec.Containers[0].Name, Image: imageOf(pod), ImageID: imageOf(pod), Ready: true, Started: new(true),
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
	}}
}
