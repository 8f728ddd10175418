package standin

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controller"
)

// workload is what Deployments, DaemonSets and StatefulSets have in common.
type workload struct {
	// Object is from an informer, and must not be changed.
	metav1.Object
	key      key
	template *corev1.PodTemplateSpec

	replicas, minReadySeconds int32
	paused                    bool
	// keepsOldPods is set if its strategy does not replace every pod by itself.
	keepsOldPods bool

	// observed is set if its status is about its latest spec. The counts are those in its status.
	observed                    bool
	present, updated, available int32
}

func (s *StandIns) workload(k key) (workload, bool) {
	obj, _ := cached[metav1.Object](s, k.kind, k.name)
	switch o := obj.(type) {
	case *appsv1.Deployment:
		return workload{
			Object: o, key: k, template: &o.Spec.Template, replicas: *o.Spec.Replicas, minReadySeconds: o.Spec.MinReadySeconds, paused: o.Spec.Paused,
			observed: o.Status.ObservedGeneration == o.Generation,
			present:  o.Status.Replicas, updated: o.Status.UpdatedReplicas, available: o.Status.AvailableReplicas,
		}, true
	case *appsv1.DaemonSet:
		return workload{
			Object: o, key: k, template: &o.Spec.Template, replicas: 1, minReadySeconds: o.Spec.MinReadySeconds,
			keepsOldPods: o.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType,
			observed:     o.Status.ObservedGeneration == o.Generation,
			present:      o.Status.CurrentNumberScheduled, updated: o.Status.UpdatedNumberScheduled, available: o.Status.NumberAvailable,
		}, true
	case *appsv1.StatefulSet:
		return workload{
			Object: o, key: k, template: &o.Spec.Template, replicas: *o.Spec.Replicas, minReadySeconds: o.Spec.MinReadySeconds,
			keepsOldPods: o.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType || controller.Partition(o.Spec) > 0,
			observed:     o.Status.ObservedGeneration == o.Generation,
			present:      o.Status.Replicas, updated: o.Status.UpdatedReplicas, available: o.Status.AvailableReplicas,
		}, true
	}
	return workload{}, false
}

// writeStatus makes a workload's status tell of pods. refused is why no more could be created, if so.
func (s *StandIns) writeStatus(ctx context.Context, w workload, pods []controller.Pod, refused error) (err error) {
	apps, opts := s.kube.AppsV1(), metav1.UpdateOptions{FieldManager: fieldManager}
	switch old := w.Object.(type) {
	case *appsv1.Deployment:
		next := old.DeepCopy()
		var deadline time.Duration
		next.Status, deadline = controller.DeploymentStatus(old, pods, refused, time.Now())
		if s.recheck(w.key, deadline); !equality.Semantic.DeepEqual(next.Status, old.Status) {
			_, err = apps.Deployments(old.Namespace).UpdateStatus(ctx, next, opts)
		}
	case *appsv1.DaemonSet:
		next := old.DeepCopy()
		if next.Status = controller.DaemonSetStatus(old, pods); !equality.Semantic.DeepEqual(next.Status, old.Status) {
			_, err = apps.DaemonSets(old.Namespace).UpdateStatus(ctx, next, opts)
		}
	case *appsv1.StatefulSet:
		next := old.DeepCopy()
		if next.Status = controller.StatefulSetStatus(old, pods); !equality.Semantic.DeepEqual(next.Status, old.Status) {
			_, err = apps.StatefulSets(old.Namespace).UpdateStatus(ctx, next, opts)
		}
	}
	return err
}
