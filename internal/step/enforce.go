package step

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/objects"
	"github.com/clusterversionoperator/cluster-version-operator/internal/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/shape"
	"github.com/clusterversionoperator/cluster-version-operator/internal/watch"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// refusalPatience is how long a kind's last list is believed while the server refuses new ones,
	// as it does for a moment when it restarts.
	refusalPatience = 15 * time.Second
	// blindPeriod is how often an object is read while its kind cannot be listed.
	blindPeriod = 30 * time.Second
)

// enforced is how an object stands after enforce.
type enforced struct {
	// stop, if set, is the step's result.
	stop *rollout.Result
	// live is nil if the object is absent and stays so.
	live *objects.Summary
	// rival is set while someone keeps changing the object back, and retry is when to look again.
	rival *rollout.Problem
	retry time.Duration
}

func stop(result rollout.Result) enforced { return enforced{stop: &result} }

// with adds a rivalry to the result of a step that has nothing worse to say.
func (e enforced) with(result rollout.Result) rollout.Result {
	if result.Problem == nil {
		result.Problem = e.rival
	}
	if e.retry > 0 && (result.After == 0 || e.retry < result.After) {
		result.After = e.retry
	}
	return result
}

// cached returns what a watch knows of the step's object, and whether that can be believed.
func (t *task) cached(source *objects.Source) (live *objects.Summary, believed bool) {
	state := source.State()
	live, _ = source.Get(objects.Key(t.id))
	if state.Phase != watch.Failed {
		return live, state.Phase == watch.Synced
	}
	if state.Known && (state.RefusedSince.IsZero() || time.Since(state.RefusedSince) < refusalPatience) {
		t.recheck = refusalPatience
		return live, true
	}
	t.recheck = blindPeriod
	return live, false
}

// enforce writes the object, unless both its manifest and our fields in it are as last written.
func (t *task) enforce(ctx context.Context) enforced {
	source := t.view.Kind(t.resource, t.id)
	entry, known := t.Inventory.Get(t.id)
	if known && source.State().Phase == watch.Pending {
		return stop(unsure)
	}
	if entry.Schema != "" {
		t.view.Topics = append(t.view.Topics, payload.ID{Group: t.id.Group})
		if id := t.Hub.Schema(t.resource.GroupResource()).ID; id != "" && id != entry.Schema {
			entry.Manifest = "" // The CRD may have gained the fields that were left out.
		}
	}
	inputs := *t.inputs.Load()
	digest := shape.Digest(t.Manifest, inputs)
	// asWritten means that any difference is someone else's doing.
	asWritten, own := known && entry.Manifest == digest && !entry.Deleting, t.id == shape.OperatorID
	due := func(live *objects.Summary) bool { return Due(t.Manifest, digest, entry, live) }

	live, believed := t.cached(source)
	switch {
	case t.Paused, own && t.Self.wrote(digest):
		return enforced{live: live}
	case believed && live != nil && !due(live):
		return t.standing(live, digest)
	case believed && live == nil && !due(nil):
		return enforced{}
	}
	standing, backingOff := enforced{}, false
	if asWritten && !own {
		standing, backingOff = t.standing(live, digest), t.backingOff(digest)
	}

	desired, err := t.desired(inputs)
	if err != nil {
		return stop(t.fail(ctx, err, nil))
	}
	var before *unstructured.Unstructured
	if !believed || live == nil || !live.Sole || asWritten || own {
		if before, err = t.writer.Get(ctx, t.id.Name); err != nil {
			return stop(t.fail(ctx, err, desired))
		}
		if before != nil && asWritten && !due(objects.Summarize(before)) {
			return t.standing(source.Observe(before), digest)
		}
	}
	// An object that someone has put right need not sit out its rival's pause.
	if backingOff && (before == nil || !ownership.SameContent(ownership.Merge(before, desired), before)) {
		return standing
	}
	written, err := t.writer.Write(ctx, desired, before)
	if err != nil {
		return stop(t.fail(ctx, err, desired))
	}
	live = source.Observe(written.Object)
	next := inventory.For(t.id, t.Manifest.Version)
	next.UID, next.Manifest, next.Live, next.Finished = live.UID, digest, live.Digest, entry.Finished && entry.UID == live.UID
	if next.Schema = t.lacking; next.Schema != "" {
		t.view.Topics = append(t.view.Topics, payload.ID{Group: t.id.Group})
	}
	t.Inventory.Put(next)

	switch {
	case own:
		t.Self.written(digest, before == nil || before.GetGeneration() != written.Object.GetGeneration())
	case asWritten:
		t.repaired(ctx, digest, before, written)
	default:
		klog.FromContext(ctx).V(3).Info("Applied", "object", t.Manifest.String(), "recreated", written.Recreated)
	}
	return t.standing(live, digest)
}

// standing describes an object that needs no write now.
func (t *task) standing(live *objects.Summary, digest string) enforced {
	if t.id == shape.OperatorID && !t.Self.wrote(digest) {
		t.Self.written(digest, false)
	}
	outcome := enforced{live: live}
	outcome.rival, outcome.retry = t.rivalry(digest).problem(time.Now())
	return outcome
}

// repaired reports what a write undid, if anything, and counts it against a rival.
func (t *task) repaired(ctx context.Context, digest string, before *unstructured.Unstructured, written apply.Written) {
	what := "it was deleted"
	if before != nil {
		if ownership.SameContent(before, written.Object) {
			t.mu.Lock()
			defer t.mu.Unlock()
			delete(t.rivals, t.id)
			return
		}
		what = ownership.Undone(before, written.Object).String()
	}
	klog.FromContext(ctx).V(2).Info("Repaired", "object", t.Manifest.String(), "drift", what)
	t.Observer.Repaired(t.Manifest, what)
	next := t.rivalry(digest).after(what, time.Now())
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rivals[t.id] = next
}

func (t *task) backingOff(digest string) bool { return time.Now().Before(t.rivalry(digest).next()) }

// rivalry returns the object's, which new content for it ends.
func (t *task) rivalry(digest string) rivalry {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.rivals[t.id]; r.digest == digest {
		return r
	}
	return rivalry{digest: digest}
}

// removeTwin deletes the temporary copy of a binding, if a crash left one.
func (t *task) removeTwin(ctx context.Context) error {
	id := t.id
	id.Name = apply.TwinName(id.Name)
	twin, found := t.view.Kind(t.resource, id).Get(objects.Key(id))
	if !found || twin.Terminating {
		return nil
	}
	_, err := t.writer.Delete(ctx, id.Name, twin.UID)
	return err
}
