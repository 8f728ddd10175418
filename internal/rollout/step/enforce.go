package step

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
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
	live *livestate.Summary
	// lack is set if the object is not as the manifest has it, and is left so for now.
	lack *rollout.Result
	// rival is set while someone keeps changing the object back, and retry is when to look again.
	rival *rollout.Problem
	retry time.Duration
}

func stop(result rollout.Result) enforced { return enforced{stop: &result} }

var (
	awaitingResume = rollout.Result{State: rollout.Unproven, Problem: &rollout.Problem{Message: "it was changed or deleted, and repairs are paused"}}
	backingOff     = waiting(rollout.Problem{Message: "another writer keeps changing or deleting it"})
)

// with adds what enforcement has found to the result of a step that has nothing worse to say.
func (e enforced) with(result rollout.Result) rollout.Result {
	if result.State == rollout.Done && e.lack != nil {
		result = *e.lack
		result.Problem = cmp.Or(e.rival, result.Problem)
	} else if result.State == rollout.Done && e.rival != nil {
		// It is right only until the rival's next write.
		result = rollout.Result{State: rollout.Unproven, Problem: e.rival}
	}
	if e.retry > 0 && (result.After == 0 || e.retry < result.After) {
		result.After = e.retry
	}
	return result
}

// cached returns what a watch knows of the step's object, and whether that can be believed.
func (t *task) cached(source *livestate.Source) (live *livestate.Summary, believed bool) {
	state := source.State()
	live, _ = source.Get(livestate.Key(t.id))
	if state.Phase != watch.Failed {
		return live, state.Phase == watch.Synced
	}
	if state.Known && (state.RefusedSince.IsZero() || time.Since(state.RefusedSince) < refusalPatience) {
		t.soon(refusalPatience)
		return live, true
	}
	t.soon(blindPeriod)
	return live, false
}

// enforce writes the object, unless both its manifest and our fields in it are as last written.
func (t *task) enforce(ctx context.Context) enforced {
	source := t.view.Kind(t.resource, t.id)
	entry, recorded := t.Inventory.Get(t.id)
	if recorded && source.State().Phase == watch.Pending {
		return stop(unsure)
	}
	// Another write would run a Job again.
	if t.id.GroupKind() != kinds.Job && t.serverTakesMore(ctx, entry) {
		entry.Manifest = ""
	}
	inputs := *t.inputs.Load()
	digest := desiredstate.Digest(t.Manifest, inputs)
	live, believed := t.cached(source)
	if ScaledToZero(t.Manifest, live) {
		autoscaled, state := t.view.Autoscaled(t.id)
		if ok, err := answered(state); err != nil {
			return stop(t.fail(ctx, fmt.Errorf("it is scaled to zero, and autoscalers cannot be listed: %w", err), nil))
		} else if !ok {
			return stop(unsure)
		}
		t.writer.Scaling.Revive = !autoscaled
	}
	reruns := func(live *livestate.Summary) bool {
		return t.Mode != order.Reconcile && Reruns(t.release.Image, entry, live)
	}
	due := func(live *livestate.Summary) bool {
		return Due(t.Manifest, digest, entry, live) || reruns(live) || t.writer.Scaling.Revive && live != nil && live.Stopped
	}
	// asWritten means that any difference is someone else's doing.
	asWritten, own := recorded && entry.Manifest == digest && !entry.Deleting && !reruns(live), t.id == desiredstate.OperatorID
	switch {
	case own && t.Self.wrote(digest):
		return enforced{live: live}
	case t.Paused && !own && due(live):
		return enforced{live: live, lack: &awaitingResume}
	case t.Paused:
		return enforced{live: live}
	case believed && live != nil && !due(live):
		return t.standing(live, digest)
	case believed && live == nil && !due(nil):
		return enforced{}
	}

	desired, err := t.desired(inputs)
	if err != nil {
		return stop(t.fail(ctx, err, nil))
	}
	var before *unstructured.Unstructured
	var current *livestate.Summary
	if !believed || live == nil || live.NeedsLive(desired) || asWritten || own || reruns(live) {
		if before, err = t.writer.Get(ctx, t.id.Name); err != nil {
			return stop(t.fail(ctx, err, desired))
		}
		if before != nil {
			current = livestate.Summarize(before)
		}
		// The difference may be our own release of its TTL, and a write could bring it back once it has expired.
		if asWritten && isExpiring(current) && current.UID == entry.UID {
			entry.Live = current.Digest
			t.Inventory.Put(entry)
		}
		if asWritten && !due(current) && before == nil {
			return enforced{}
		} else if asWritten && !due(current) {
			return t.standing(source.Observe(before), digest)
		}
	}
	// An object that someone has put right need not sit out its rival's pause.
	if asWritten && !own && t.backingOff(digest) && (before == nil || !t.writer.Unchanged(desired, before)) {
		outcome := t.standing(current, digest)
		outcome.lack = &backingOff
		return outcome
	}
	write, connection := t.writer.Write, t.Hub.Connection()
	if reruns(current) {
		write = t.writer.Replace
	}
	written, err := HoldingTTL(desired, func(desired *unstructured.Unstructured) (apply.Written, error) { return write(ctx, desired, before) })
	if err != nil {
		return stop(t.fail(ctx, err, desired))
	}
	live = source.Observe(written.Object)
	next := t.carryOver(entry, inventory.For(t.id, t.Manifest.Version), live)
	next.Manifest, next.Live = digest, live.Digest
	t.noteUnmet(&next, written, connection)
	t.Inventory.Put(next)

	if len(written.Cleared) > 0 {
		t.Observer.Removed("FieldsCleared", fmt.Sprintf("Removed from %s what the server refuses beside the manifest: %s", t.id, strings.Join(written.Cleared, ", ")))
	}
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
func (t *task) standing(live *livestate.Summary, digest string) enforced {
	if t.id == desiredstate.OperatorID && !t.Self.wrote(digest) {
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
