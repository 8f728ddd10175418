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
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
)

// entryFor returns the inventory entry of a live object. If that is the same Job as before, it keeps
// what the last entry knew of its run. A new Job was started by the release with the given image, on the given occasion.
func entryFor(t *turn, last inventory.Entry, live *livestate.Summary, image string, occasion write.Occasion) inventory.Entry {
	next := inventory.For(t.object.ID, t.Manifest.Version)
	if next.UID = live.UID; last.UID == live.UID {
		next.Finished, next.Expires, next.StartedBy, next.Occasion = last.Finished, last.Expires, last.StartedBy, last.Occasion
	} else if t.object.ID.GroupKind() == kinds.Job {
		next.StartedBy, next.Occasion = image, occasion.ID
	}
	return next
}

// jobRecorder records that a Job has succeeded, and only then lets it expire.
type jobRecorder struct{ inventory *inventory.Inventory }

// recall enters a Job that the inventory has lost as expired, if it is gone and other records say
// that it succeeded. It does nothing for any other object.
func (j jobRecorder) recall(ctx context.Context, t *turn) error {
	if _, recorded := j.inventory.Get(t.object.ID); recorded || !t.DoneBefore || t.object.ID.GroupKind() != kinds.Job {
		return nil
	}
	if live, err := t.object.Get(ctx); err != nil || live != nil {
		return err
	}
	klog.FromContext(ctx).Info("Not running a Job again: it is gone, and the release had got past it", "object", t.Manifest.String())
	entry := inventory.For(t.object.ID, t.Manifest.Version)
	entry.Manifest, entry.CreateOnly = desiredstate.Digest(t.Manifest, t.inputs), write.CreateOnly(t.Manifest)
	entry.Finished, entry.Expires = true, true
	j.inventory.Put(entry)
	return nil
}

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

// setTTL gives a Job its real TTL once its success has been saved. Before it succeeds, it holds a TTL
// that we did not write, as one from an admission policy.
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
		if !j.inventory.Saved(t.object.ID) {
			j.inventory.Hurry()
			t.view.Topics = append(t.view.Topics, inventory.SavedTopic())
			return nil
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
