// Package node runs one Deployment for real, in the place of the Deployment controller, the
// scheduler and a kubelet. Each pod is a process started from the files of its image.
package node

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsinformers "k8s.io/client-go/informers/apps/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
)

// Name is the spec.nodeName of every pod.
const Name = "sandbox"

// Node is a running node stand-in.
type Node struct {
	group           *process.Group
	config          *rest.Config
	kube            kubernetes.Interface
	namespace, name string
	images          *images
	// confined says whether a process can be given its image as its root directory.
	confined bool

	deployments, podObjects cache.SharedIndexInformer
	wake                    chan struct{}
	cancel                  context.CancelFunc
	running                 sync.WaitGroup
	// pods are oldest first, and belong to the goroutine that syncs.
	pods []*pod
}

// Start starts to run the Deployment namespace/name, which need not exist yet.
func Start(group *process.Group, config *rest.Config, namespace, name string) (*Node, error) {
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	n := &Node{
		group: group, config: config, kube: kube, namespace: namespace, name: name,
		images: &images{dir: group.Dir}, confined: CanConfine(),
		deployments: appsinformers.NewDeploymentInformer(kube, namespace, 0, nil),
		podObjects:  coreinformers.NewPodInformer(kube, namespace, 0, nil),
		wake:        make(chan struct{}, 1),
	}
	informers := []cache.SharedIndexInformer{n.deployments, n.podObjects}
	for _, informer := range informers {
		if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc: func(any) { n.changed() }, UpdateFunc: func(_, _ any) { n.changed() }, DeleteFunc: func(any) { n.changed() },
		}); err != nil {
			return nil, err
		}
		if err := informer.SetWatchErrorHandler(func(*cache.Reflector, error) {}); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	n.cancel = cancel
	for _, informer := range informers {
		n.running.Go(func() { informer.RunWithContext(ctx) })
	}
	n.running.Go(func() { n.run(ctx) })
	return n, nil
}

// Stop kills every pod's process.
func (n *Node) Stop() {
	n.cancel()
	n.running.Wait()
}

func (n *Node) changed() {
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

func (n *Node) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-n.wake:
		}
		if n.sync(ctx) != nil {
			time.AfterFunc(100*time.Millisecond, n.changed)
		}
	}
}

func (n *Node) sync(ctx context.Context) error {
	n.pods = slices.DeleteFunc(n.pods, func(p *pod) bool { return p.gone.Load() })
	for _, p := range n.pods {
		object, found := cached[*corev1.Pod](n.podObjects, n.namespace, p.object.Name)
		if found && object.DeletionTimestamp != nil || !found && p.listed {
			p.terminate()
		}
		p.listed = p.listed || found
	}
	deployment, found := cached[*appsv1.Deployment](n.deployments, n.namespace, n.name)
	if !found || deployment.DeletionTimestamp != nil {
		for _, p := range n.pods {
			p.terminate()
		}
		return nil
	}
	hash, err := templateHash(deployment.Spec.Template)
	if err != nil {
		return err
	}
	start, stop := next(deployment.Spec, n.states(hash))
	for _, i := range stop {
		n.pods[i].terminate()
		n.changed()
	}
	var refused error
	for range start {
		if refused = n.startPod(ctx, deployment, hash); refused != nil {
			break
		}
	}
	if status := statusOf(deployment, n.states(hash), refused, metav1.Now()); !equality.Semantic.DeepEqual(status, deployment.Status) {
		deployment = deployment.DeepCopy()
		deployment.Status = status
		if _, err := n.kube.AppsV1().Deployments(n.namespace).UpdateStatus(ctx, deployment, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return refused
}

func (n *Node) states(hash string) []podState {
	var states []podState
	for _, p := range n.pods {
		states = append(states, podState{
			current: p.object.Labels[appsv1.DefaultDeploymentUniqueLabelKey] == hash, ready: p.ready.Load(), stopping: p.stopping,
		})
	}
	return states
}

func (n *Node) startPod(ctx context.Context, deployment *appsv1.Deployment, hash string) error {
	template := deployment.Spec.Template.DeepCopy()
	object := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		GenerateName: n.name + "-" + hash + "-",
		Labels:       map[string]string{appsv1.DefaultDeploymentUniqueLabelKey: hash},
		Annotations:  template.Annotations,
	}, Spec: template.Spec}
	maps.Copy(object.Labels, template.Labels)
	object.Spec.NodeName, object.Spec.ServiceAccountName = Name, cmp.Or(object.Spec.ServiceAccountName, "default")
	object, err := n.kube.CoreV1().Pods(n.namespace).Create(ctx, object, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	p := newPod(n, object)
	n.pods = append(n.pods, p)
	n.running.Go(func() { p.run(ctx) })
	return nil
}

func templateHash(template corev1.PodTemplateSpec) (string, error) {
	text, err := json.Marshal(template)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:5]), err
}

func cached[T any](informer cache.SharedIndexInformer, namespace, name string) (T, bool) {
	object, _, _ := informer.GetStore().GetByKey(namespace + "/" + name)
	typed, ok := object.(T)
	return typed, ok
}
