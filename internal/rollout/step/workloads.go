package step

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Planned returns what a release says of a ClusterOperator's related workload.
func (r Release) Planned(id payload.ID) (operatorstatus.Workload, error) {
	w := operatorstatus.Workload{ID: id}
	for _, m := range slices.Backward(r.Selected) {
		if m.ID == id && !removes(m) {
			object, err := m.Object()
			if err != nil {
				return w, err
			}
			w.Planned, w.Stopped, w.Exempt = workload.Judge(object).Images, workload.Stopped(object), r.Exemption(m)
			break
		}
	}
	return w, nil
}

// Exemption says why a manifest's object is not updated, and what to do about it. It is empty for one that is.
func (r Release) Exemption(m *payload.Manifest) string {
	switch {
	case m.Unmanaged(r.Overrides):
		return fmt.Sprintf("spec.overrides leaves %s unmanaged: remove that entry, or update it yourself", m.ID)
	case m.CreateOnly():
		return fmt.Sprintf("%s is create-only: update it yourself, or delete it", m.ID)
	}
	return ""
}

// answered turns the state of a watch into whether its content counts, or the reason why it never has.
func answered(state watch.State) (bool, error) {
	if state.Phase == watch.Failed && !state.Known {
		return false, state.Err
	}
	return state.Known, nil
}

// workload reads one related workload. Those that we write come from the same watch that saw
// the write, so an old revision that had rolled out is never taken for the new one. Its pods are
// watched only while it is behind, or the whole ClusterOperator is unsettled.
func (t *task) workload(ctx context.Context, r *reporter, id payload.ID, unsettled bool) (w operatorstatus.Workload, ok bool, err error) {
	if w, ok = r.planned[id]; !ok {
		if w, err = t.release.Planned(id); err != nil {
			return w, false, flaw{err}
		}
		r.planned[id] = w
	}
	resource := kube.Resource{GroupVersionResource: appsv1.SchemeGroupVersion.WithResource(operand.Resource(id)), Namespaced: true}
	m := t.applied[id]
	written := m != nil && !m.CreateOnly() && !removes(m)
	var source *livestate.Source
	if written {
		source = t.view.Kind(resource, id)
	} else {
		source = t.view.Whole(resource, id)
	}
	// The inventory is read first: it learns of a write after the watch does.
	entry, _ := t.Inventory.Get(id)
	ok, err = answered(source.State())
	live, _ := source.Get(livestate.Key(id))
	if !ok || live == nil {
		return w, ok, err
	}
	w.Health = live.Health
	// A workload of another component may be written later than the ClusterOperator is reached.
	if w.Unwritten = written && r.reached && !r.passed && t.Mode != order.Reconcile && !t.Paused && entry.Manifest != desiredstate.Digest(m, *t.inputs.Load()); w.Unwritten {
		t.soon(time.Second)
	}
	if live.Stopped && !w.Stopped {
		var state watch.State
		w.Stopped, state = t.view.Autoscaled(id)
		return w, state.Phase != watch.Pending, nil
	}
	if !unsettled && w.Health.Behind == "" {
		return w, true, nil
	}
	if w.Pods, ok, err = t.survey(ctx, r, id, live); ok && w.Pods.Stale != nil && written && r.reached && !w.Unwritten && !t.Pausing {
		err = t.deleteStale(ctx, r, id, w.Pods.Stale)
	}
	return w, ok, err
}

func (t *task) survey(ctx context.Context, r *reporter, id payload.ID, live *livestate.Summary) (workload.Survey, bool, error) {
	survey, state := t.view.Survey(id, live, r.untilStalled() <= 0 || live.Health.Failure != "")
	t.soon(survey.After)
	if ok, err := answered(state); !ok || survey.Seen || live.Health.Behind != "" || live.Health.Wanted == 0 || r.passed {
		return survey, ok, err
	}
	// Its controller counts pods that the watch does not show. Either the watch lags, and will wake
	// us, or this cluster has no pod objects, and the controller's word is all there is.
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	pods, err := t.Client.Metadata.Resource(livestate.Pods).Namespace(id.Namespace).List(ctx, metav1.ListOptions{
		LabelSelector: live.Health.Selector, FieldSelector: "status.phase!=Failed,status.phase!=Succeeded", Limit: 1,
	})
	return survey, err == nil && len(pods.Items) == 0, err
}

// untilStalled returns how long it is until trouble has lasted long enough to be worth a watch on Events.
func (r *reporter) untilStalled() time.Duration {
	left := stallTime
	for _, since := range r.since {
		left = min(left, stallTime-time.Since(since))
	}
	return left
}

// deleteStale deletes a StatefulSet's pod that its controller would wait on for ever.
func (t *task) deleteStale(ctx context.Context, r *reporter, id payload.ID, pod *workload.Pod) error {
	if r.deleted[id] == pod.UID {
		return nil // The watch has yet to show it.
	}
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	err := t.Client.Core.Pods(id.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
	switch {
	case err == nil:
		t.Observer.Removed("StalePodDeleted", fmt.Sprintf("Deleted pod %s of %s: it was not ready, and its revision %s is neither the current nor the wanted one", pod.Name, id, pod.Revision))
	case !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
		return fmt.Errorf("deleting pod %s of %s: %w", pod.Name, id, err)
	}
	r.deleted[id] = pod.UID
	return nil
}
