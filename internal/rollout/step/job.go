package step

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
)

// entryFor returns the inventory entry of a live object. If that is the same Job as before, it keeps
// what the last entry knew of its run. A new Job was started by the release with the given image.
func entryFor(t *turn, last inventory.Entry, live *livestate.Summary, image string) inventory.Entry {
	next := inventory.For(t.object.ID, t.Manifest.Version)
	if next.UID = live.UID; last.UID == live.UID {
		next.Finished, next.Expires, next.StartedBy = last.Finished, last.Expires, last.StartedBy
	} else if t.object.ID.GroupKind() == kinds.Job {
		next.StartedBy = image
	}
	return next
}

// jobRecorder records that a Job has succeeded, and only then lets it expire.
type jobRecorder struct{ inventory *inventory.Inventory }

// record does nothing for an object that is no Job.
func (j jobRecorder) record(ctx context.Context, t *turn, out outcome) {
	live, job := out.live, out.live.Job()
	if entry, known := j.inventory.Get(t.object.ID); job.Succeeded && known && entry.UID == live.UID {
		entry.Finished, entry.Expires = true, entry.Expires || job.TTL != nil
		j.inventory.Put(entry)
	}
	if job.TTL == nil || out.deferred != nil || t.Paused {
		return
	}
	if err := j.setTTL(ctx, t, live); err != nil && (job.Succeeded || !apply.IsDenial(err)) {
		klog.FromContext(ctx).V(2).Info("Cannot set a Job's TTL; still trying", "object", t.Manifest.String(), "reason", err)
		t.recheckIn(retryTime)
	}
}

// setTTL gives a Job its real TTL once it has succeeded. Before that, it holds a TTL that we did
// not write, as one from an admission policy.
func (j jobRecorder) setTTL(ctx context.Context, t *turn, live *livestate.Summary) error {
	job := live.Job()
	var patch struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			TTL *int32 `json:"ttlSecondsAfterFinished"`
		} `json:"spec"`
	}
	switch patch.Metadata.UID = live.UID; {
	case job.Succeeded && job.Held:
		if err := j.inventory.Flush(ctx); err != nil {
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
	object, err := t.object.Writer.Client.Patch(ctx, t.object.ID.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: names.JobFieldManager})
	if err != nil {
		return err
	}
	patched := t.source().Observe(object)
	if entry, known := j.inventory.Get(t.object.ID); known && entry.Live == live.Digest {
		entry.Live = patched.Digest
		j.inventory.Put(entry)
	}
	return nil
}
