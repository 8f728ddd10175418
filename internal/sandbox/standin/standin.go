// Package standin acts for what a cluster without nodes lacks: workloads that roll out or crash, Jobs
// that finish, fail and expire, webhooks that answer, and second-level operators that report their
// versions. No container is run.
package standin

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	configclient "github.com/openshift/client-go/config/clientset/versioned"
	configv1informers "github.com/openshift/client-go/config/informers/externalversions/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	admissioninformers "k8s.io/client-go/informers/admissionregistration/v1"
	appsinformers "k8s.io/client-go/informers/apps/v1"
	batchinformers "k8s.io/client-go/informers/batch/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

const (
	kindClusterOperator = "ClusterOperator"
	kindClusterVersion  = "ClusterVersion"
	kindConfigMap       = "ConfigMap"
	kindDaemonSet       = "DaemonSet"
	kindDeployment      = "Deployment"
	kindJob             = "Job"
	kindMutating        = "MutatingWebhookConfiguration"
	kindPod             = "Pod"
	kindService         = "Service"
	kindServiceAccount  = "ServiceAccount"
	kindStatefulSet     = "StatefulSet"
	kindValidating      = "ValidatingWebhookConfiguration"

	fieldManager = "sandbox-stand-in"

	// reason marks a ClusterOperator's condition that tells of a behavior.
	reason = "SandboxStandIn"

	workers = 4
)

// key names an object: its kind, and its name after any namespace and a slash.
type key struct{ kind, name string }

// StandIns are the running stand-ins of one cluster.
type StandIns struct {
	delay     time.Duration
	kube      kubernetes.Interface
	config    configclient.Interface
	informers map[string]cache.SharedIndexInformer
	queue     workqueue.TypedRateLimitingInterface[key]
	cancel    context.CancelFunc
	running   sync.WaitGroup
	webhooks  *http.Server

	mu sync.Mutex
	// operators holds, for each ClusterOperator, its form in each release.
	operators map[string][]operator
	// work holds what each operator, Job and starting pod is busy with.
	work map[key]work
	// rollouts holds what is remembered of each workload.
	rollouts map[key]*rollout
	// converters holds the Services of conversion webhooks.
	converters []string
}

type work struct {
	what  string
	began time.Time
}

// Start starts the stand-ins. An operator reports, and a Job finishes, delay after its workload changes.
func Start(ctx context.Context, config *rest.Config, delay time.Duration, releases []*release.Release) (*StandIns, error) {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{} // Older API servers need Endpoints, and newer ones deprecate them.
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	openshift, err := configclient.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	if err := createBehaviors(ctx, kube); err != nil {
		return nil, fmt.Errorf("starting the stand-ins: %w", err)
	}
	s := &StandIns{
		delay: delay, kube: kube, config: openshift,
		informers: map[string]cache.SharedIndexInformer{
			kindClusterOperator: configv1informers.NewClusterOperatorInformer(openshift, 0, nil),
			kindClusterVersion:  configv1informers.NewClusterVersionInformer(openshift, 0, nil),
			kindDaemonSet:       appsinformers.NewDaemonSetInformer(kube, "", 0, nil),
			kindDeployment:      appsinformers.NewDeploymentInformer(kube, "", 0, nil),
			kindStatefulSet:     appsinformers.NewStatefulSetInformer(kube, "", 0, nil),
			kindJob:             batchinformers.NewJobInformer(kube, "", 0, nil),
			kindService:         coreinformers.NewServiceInformer(kube, "", 0, nil),
			kindServiceAccount:  coreinformers.NewServiceAccountInformer(kube, "", 0, nil),
			kindMutating:        admissioninformers.NewMutatingWebhookConfigurationInformer(kube, 0, nil),
			kindValidating:      admissioninformers.NewValidatingWebhookConfigurationInformer(kube, 0, nil),
			kindPod:             coreinformers.NewFilteredPodInformer(kube, "", 0, nil, func(o *metav1.ListOptions) { o.LabelSelector = ownerLabel }),
			kindConfigMap: coreinformers.NewFilteredConfigMapInformer(kube, BehaviorsNamespace, 0, nil,
				func(o *metav1.ListOptions) { o.FieldSelector = "metadata.name=" + BehaviorsName }),
		},
		queue:     workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[key](5*time.Millisecond, time.Second)),
		operators: map[string][]operator{},
		work:      map[key]work{},
		rollouts:  map[key]*rollout{},
	}
	for _, r := range releases {
		s.Learn(r)
	}
	if err := s.run(ctx); err != nil {
		s.Stop()
		return nil, fmt.Errorf("starting the stand-ins: %w", err)
	}
	return s, nil
}

func (s *StandIns) run(startCtx context.Context) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(startCtx))
	s.cancel = cancel
	var started []cache.SharedIndexInformer
	for kind, informer := range s.informers {
		changed := func(obj any) { s.changed(kind, obj) }
		if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc: changed, DeleteFunc: changed, UpdateFunc: func(_, obj any) { changed(obj) },
		}); err != nil {
			return err
		}
		// Informers retry by themselves while the API server is down.
		if err := informer.SetWatchErrorHandler(func(*cache.Reflector, error) {}); err != nil {
			return err
		}
		if s.unserved(startCtx, kind) {
			s.running.Go(func() { s.watchOnceServed(ctx, kind) })
			continue
		}
		s.running.Go(func() { informer.RunWithContext(ctx) })
		started = append(started, informer)
	}
	for _, informer := range started {
		if err := wait.PollUntilContextTimeout(startCtx, 2*time.Millisecond, time.Minute, true,
			func(context.Context) (bool, error) { return informer.HasSynced(), nil }); err != nil {
			return err
		}
	}
	for range workers {
		s.running.Go(func() {
			for s.syncNext(ctx) {
			}
		})
	}
	return nil
}

// Stop stops the stand-ins and waits until they no longer write.
func (s *StandIns) Stop() {
	s.cancel()
	if s.webhooks != nil {
		_ = s.webhooks.Close()
	}
	s.queue.ShutDown()
	s.running.Wait()
}

// changed queues whatever depends on an object.
func (s *StandIns) changed(kind string, obj any) {
	name, err := cache.DeletionHandlingMetaNamespaceKeyFunc(obj)
	if err != nil {
		return
	}
	switch kind {
	case kindClusterOperator, kindService:
		s.queue.Add(key{kind, name})
	case kindMutating, kindValidating:
		s.queueAll(kindService)
	case kindConfigMap:
		s.queueAll(kindClusterOperator, kindDaemonSet, kindDeployment, kindJob, kindStatefulSet)
	case kindServiceAccount: // A workload that lacks its account is retried anyway.
	case kindPod:
		if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
			obj = missed.Obj
		}
		if owner := ownerOf(obj.(*corev1.Pod)); s.informers[owner.kind] != nil {
			s.queue.Add(owner)
		}
	case kindClusterVersion:
		s.queueAll(kindClusterOperator)
	default:
		s.queue.Add(key{kind, name})
		s.queueAll(kindClusterOperator)
	}
}

func (s *StandIns) queueAll(kinds ...string) {
	for _, kind := range kinds {
		for _, name := range s.informers[kind].GetStore().ListKeys() {
			s.queue.Add(key{kind, name})
		}
	}
}

func (s *StandIns) syncNext(ctx context.Context) bool {
	k, closed := s.queue.Get()
	if closed {
		return false
	}
	defer s.queue.Done(k)
	sync := s.syncWorkload
	switch k.kind {
	case kindClusterOperator:
		sync = s.syncOperator
	case kindJob:
		sync = s.syncJob
	case kindService:
		sync = s.syncService
	}
	if err := sync(ctx, k); err != nil {
		s.queue.AddRateLimited(k)
	} else {
		s.queue.Forget(k)
	}
	return true
}

// finished reports whether k has been busy with what for the delay. If not, k is queued for then.
func (s *StandIns) finished(k key, what string) bool {
	left := s.remaining(k, what, s.delay)
	s.recheck(k, left)
	return left <= 0
}

// remaining returns how much is left of a period that began when k was first busy with what.
func (s *StandIns) remaining(k key, what string, period time.Duration) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.work[k].what != what {
		s.work[k] = work{what: what, began: time.Now()}
	}
	return period - time.Since(s.work[k].began)
}

// recheck queues k for later, if after is positive.
func (s *StandIns) recheck(k key, after time.Duration) {
	if after > 0 {
		s.queue.AddAfter(k, after)
	}
}

// cached returns an object from an informer. It must not be changed.
func cached[T any](s *StandIns, kind, name string) (T, bool) {
	obj, _, _ := s.informers[kind].GetStore().GetByKey(name)
	typed, ok := obj.(T)
	return typed, ok
}
