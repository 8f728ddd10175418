package step

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// workloadReader gathers what a reported ClusterOperator's status depends on, and deletes the pods
// that keep a StatefulSet from rolling out.
type workloadReader struct {
	client    *kube.Client
	inventory *inventory.Inventory
	observer  Observer
	release   Manifests
	applied   map[payload.ID]*payload.Manifest
}

// read returns one related workload. Those that we write come from the same watch that saw
// the write, so an old revision that had rolled out is never taken for the new one. Its pods are
// watched only while it is behind, or if watchPods is set. ok is false until the watches have synced.
func (wr *workloadReader) read(ctx context.Context, t *turn, r *reportState, id payload.ID, watchPods bool) (w operatorstatus.Workload, ok bool, err error) {
	if w, ok = r.planned[id]; !ok {
		if w, err = wr.release.Planned(id); err != nil {
			return w, false, write.ManifestError{Err: err}
		}
		r.planned[id] = w
	}
	resource := livestate.WorkloadResource(id)
	m := wr.applied[id]
	written := m != nil && write.Enforces(m)
	var source *livestate.Source
	if written {
		source = t.view.Kind(resource, id)
	} else {
		source = t.view.Whole(resource, id)
	}
	// The inventory is read first: it learns of a write after the watch does.
	entry, _ := wr.inventory.Get(id)
	ok, err = hasSynced(source.State())
	live, _ := source.Get(livestate.Key(id))
	if !ok || live == nil {
		return w, ok, err
	}
	w.Health = live.Health
	// A workload of another component may be written later than the ClusterOperator is reached.
	if w.Unwritten = written && r.reached && !r.wasDone && t.Mode != order.Reconcile && !t.Paused && entry.Manifest != desiredstate.Digest(m, t.inputs); w.Unwritten {
		t.recheckIn(time.Second)
	}
	if w.Stopped = w.Stopped && !w.MayStop || w.MayStop && live.Stopped; live.Stopped && !w.Stopped {
		var state watch.State
		w.Stopped, state = t.view.Autoscaled(id)
		return w, state.Phase != watch.Pending, nil
	}
	if !watchPods && w.Health.Behind == "" {
		return w, true, nil
	}
	if w.Pods, ok, err = wr.survey(ctx, t, r, id, live); ok && w.Pods.Stale != nil && written && r.reached && !w.Unwritten && !t.Pausing {
		err = wr.deleteStale(ctx, r, id, w.Pods.Stale)
	}
	return w, ok, err
}

func (wr *workloadReader) survey(ctx context.Context, t *turn, r *reportState, id payload.ID, live *livestate.Summary) (workload.Survey, bool, error) {
	survey, state := t.view.Survey(id, live, r.untilStalled() <= 0 || live.Health.Failure != "")
	t.recheckIn(survey.After)
	if ok, err := hasSynced(state); !ok || survey.Seen || live.Health.Behind != "" || live.Health.Wanted == 0 || r.wasDone {
		return survey, ok, err
	}
	// Its controller counts pods that the watch does not show. Either the watch lags, and will wake
	// us, or this cluster has no pod objects, and the controller's word is all there is.
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	pods, err := wr.client.Metadata.Resource(livestate.Pods).Namespace(id.Namespace).List(ctx, metav1.ListOptions{
		LabelSelector: live.Health.Selector, FieldSelector: "status.phase!=Failed,status.phase!=Succeeded", Limit: 1,
	})
	return survey, err == nil && len(pods.Items) == 0, err
}

// deleteStale deletes a StatefulSet's pod that its controller would wait on for ever.
func (wr *workloadReader) deleteStale(ctx context.Context, r *reportState, id payload.ID, pod *workload.Pod) error {
	if r.deleted[id] == pod.UID {
		return nil // The watch has yet to show it.
	}
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	err := wr.client.Core.Pods(id.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
	switch {
	case err == nil:
		wr.observer.Removed("StalePodDeleted", fmt.Sprintf("Deleted pod %s of %s: it was not ready, and its revision %s is neither the current nor the wanted one", pod.Name, id, pod.Revision))
	case !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
		return fmt.Errorf("deleting pod %s of %s: %w", pod.Name, id, err)
	}
	r.deleted[id] = pod.UID
	return nil
}
