package step

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

// HoldingTTL calls write with an object, which if it is a Job is kept from expiring. If the server
// refuses that, as a policy with a limit on TTLs does, it writes the Job as given.
func HoldingTTL[T any](desired *unstructured.Unstructured, write func(*unstructured.Unstructured) (T, error)) (T, error) {
	seconds, found, _ := unstructured.NestedInt64(desired.Object, "spec", "ttlSecondsAfterFinished")
	if !found || seconds < 0 || seconds >= workload.HeldTTL || desired.GroupVersionKind().GroupKind() != kinds.Job {
		return write(desired)
	}
	held := desired.DeepCopy()
	// The server reports annotations that are no map.
	_ = unstructured.SetNestedField(held.Object, strconv.FormatInt(seconds, 10), "metadata", "annotations", names.JobTTLAnnotation)
	_ = unstructured.SetNestedField(held.Object, int64(workload.HeldTTL), "spec", "ttlSecondsAfterFinished")
	if result, err := write(held); !isDenial(err) {
		return result, err
	}
	return write(desired)
}

// isDenial reports whether validation or admission has refused an object for its content.
func isDenial(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) && !apply.IsOverQuota(err)
}

// carryOver makes next the entry of a live object, with what the last one knew of its run if it is a Job.
func (t *task) carryOver(last, next inventory.Entry, live *livestate.Summary) inventory.Entry {
	if next.UID = live.UID; last.UID == live.UID {
		next.Finished, next.Expires, next.StartedBy = last.Finished, last.Expires, last.StartedBy
	} else if t.id.GroupKind() == kinds.Job {
		next.StartedBy = t.release.Image
	}
	return next
}

// isExpiring reports whether an object is a Job that has succeeded, and that the cluster will delete.
func isExpiring(live *livestate.Summary) bool { return live.Job().Succeeded && live.Job().TTL != nil }

// judgeJob waits for a Job to succeed, records that it has, and only then lets it expire.
func (t *task) judgeJob(ctx context.Context, outcome enforced) rollout.Result {
	live, job := outcome.live, outcome.live.Job()
	if entry, known := t.Inventory.Get(t.id); known && entry.UID == live.UID && job.Succeeded {
		entry.Finished, entry.Expires = true, entry.Expires || job.TTL != nil
		t.Inventory.Put(entry)
	}
	if outcome.lack == nil && !t.Paused {
		if err := t.settleTTL(ctx, live); err != nil && (job.Succeeded || !isDenial(err)) {
			klog.FromContext(ctx).V(2).Info("Cannot set a Job's TTL; still trying", "object", t.Manifest.String(), "reason", err)
			t.soon(retryTime)
		}
	}
	switch {
	case job.Succeeded:
		return done
	case job.Failed:
		return waiting(rollout.Problem{Effect: rollout.Fails, Reason: live.Health.Reason, Message: live.Health.Failure, Cause: t.podCause(t.id, live)})
	case t.Mode == order.Reconcile:
		return done
	}
	problem := rollout.Problem{Message: live.Health.Behind}
	if t.stalled() {
		problem.Cause = t.podCause(t.id, live)
	}
	return waiting(problem)
}

// settleTTL gives a Job its real TTL once it has succeeded. Before that, it holds a TTL that we did
// not write, as one from an admission policy.
func (t *task) settleTTL(ctx context.Context, live *livestate.Summary) error {
	job := live.Job()
	var patch struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			TTL *int32 `json:"ttlSecondsAfterFinished"`
		} `json:"spec"`
	}
	switch patch.Metadata.UID = live.UID; {
	case job.Succeeded && job.Held:
		if err := t.Inventory.Flush(ctx); err != nil {
			return err
		}
		patch.Spec.TTL = job.TTL
	case !job.Succeeded && !job.Held && job.TTL != nil && *job.TTL != workload.HeldTTL && !t.Manifest.CreateOnly():
		patch.Spec.TTL, patch.Metadata.Annotations = new(int32(workload.HeldTTL)), map[string]string{names.JobTTLAnnotation: fmt.Sprint(*job.TTL)}
	default:
		return nil
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	object, err := t.writer.Client.Patch(ctx, t.id.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: names.JobFieldManager})
	if err != nil {
		return err
	}
	patched := t.view.Kind(t.resource, t.id).Observe(object)
	if entry, known := t.Inventory.Get(t.id); known && entry.Live == live.Digest {
		entry.Live = patched.Digest
		t.Inventory.Put(entry)
	}
	return nil
}
