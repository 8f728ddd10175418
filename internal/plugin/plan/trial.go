package plan

import (
	"context"
	"errors"
	"net"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/health"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
)

// trial is the dry run of one step.
type trial struct {
	*planner
	*rehearsal
	actor  actor
	inputs desiredstate.Inputs
	mode   order.Mode
	jobs   jobFacts
	// byUpstream is set if upstream's operator has the last word on the object, and upstreamFirst if
	// it is the first to reach it.
	byUpstream, upstreamFirst bool
	// live and desired are nil until known.
	live, desired *unstructured.Unstructured
}

// run returns an error only if the cluster is out of reach.
func (t *trial) run(ctx context.Context) error {
	err := t.try(ctx)
	for tries := 0; apierrors.IsConflict(err) && tries < 4; tries++ {
		err = t.try(ctx)
	}
	var network net.Error
	if errors.As(err, &network) && !network.Timeout() || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if lacksRight(err) && (t.unread || t.actor.user == "") && !t.estimate() {
		err = nil
	}
	if err == nil && t.existing != nil {
		t.notePinning(ctx, t.Fields)
		t.noteAdditions(t.Fields)
	}
	if t.byUpstream || t.upstreamFirst {
		t.noteUpstreamBlocker()
	}
	if err != nil {
		given, _ := t.manifest.Object() // It was decoded when the release was loaded.
		t.refusal, t.invalidManifest = new(apply.Classify(err, given, t.desired, t.live)), errors.As(err, &write.ManifestError{})
	}
	return nil
}

// try gathers the facts, asks for the operator's decision, and carries that out as a dry run.
func (t *trial) try(ctx context.Context) error {
	object, err := write.Locate(ctx, t.cluster.Client, t.manifest)
	switch {
	case meta.IsNoMatchError(err) && write.Deletes(t.manifest):
		return nil
	case meta.IsNoMatchError(err):
		return errors.Join(err, t.tryUnserved(ctx, object))
	case err != nil:
		return err
	}
	if err := t.read(ctx, object); err != nil {
		t.unread = lacksRight(err)
		return err
	} else if t.live == nil && t.existingOnly() && !write.Deletes(t.manifest) {
		t.Action = Create
		return nil
	}
	// It is read as whoever asked for the plan, and written as the operator.
	object.Writer = apply.Writer{Client: t.actor.cluster.In(object.Resource, object.ID.Namespace), DryRun: true}
	facts, err := t.gather(ctx, object)
	if err != nil {
		return err
	}
	decision := write.Decide(facts)
	if t.byUpstream && !write.Deletes(t.manifest) {
		return t.tryAsUpstream(ctx, object)
	}
	switch decision.Action {
	case write.Keep:
		if t.Action = None; decision.Skip {
			t.blocker, t.unhealthy = "", ""
		}
		// If its last write left out fields, a change to its CRD would have it written again.
		if t.omitsFields = facts.Entry.Schema != "" && write.RetriesUnmet(t.manifest, facts.Entry); t.omitsFields && t.build(object) == nil {
			t.noteRequested()
		}
	case write.Delete:
		if t.live != nil {
			t.Action = Delete
			_, err = object.Delete(ctx)
		}
	default:
		if err = t.write(ctx, object, decision); t.existing != nil {
			t.Fields = slices.DeleteFunc(t.Fields, Field.isRoutine) // An install adds those to every object.
		}
		if err == nil && facts.Entry == (inventory.Entry{}) && t.Action == Change && len(t.Fields) == 0 {
			t.Action = Adopt
		}
	}
	if err == nil && t.manifest.ID.GroupKind() == kinds.ClusterOperator {
		if _, err := desiredstate.OperatorStatus(t.manifest); err != nil {
			return write.ManifestError{Err: err}
		}
	}
	return err
}

func (t *trial) read(ctx context.Context, object write.Object) (err error) {
	if t.Namespace = object.ID.Namespace; !t.deletedEarlier {
		t.live, err = object.Get(ctx)
	}
	if t.live != nil && t.installing() && !write.Deletes(t.manifest) {
		err = t.noteClaim(object)
	}
	return err
}

// gather returns the facts as the operator will find them when it reaches the step.
func (t *trial) gather(ctx context.Context, object write.Object) (facts write.Facts, err error) {
	facts = write.Facts{Manifest: t.manifest, Image: t.target.Image, Occasion: t.jobs.occasion, Mode: t.jobMode()}
	if write.Deletes(t.manifest) {
		return facts, nil
	}
	facts.Digest = desiredstate.Digest(t.manifest, t.inputs)
	if t.installed.Inventory != nil && !t.deletedEarlier && !t.byUpstream {
		facts.Entry, _ = t.installed.Inventory.Get(object.ID)
	}
	if entry, arriving := t.jobs.arriving[object.ID]; arriving {
		facts.Entry = entry
	}
	if t.live != nil {
		facts.Live = livestate.Summarize(t.live)
		t.noteHealth(facts.Live)
	}
	t.summaries.Store(object.ID, facts.Live)
	if !t.byUpstream && write.ScaledToZero(t.manifest, facts.Live) {
		autoscaled, err := livestate.ReadAutoscaled(ctx, t.cluster.Client, object.ID)
		if err != nil {
			return facts, err
		}
		facts.NoAutoscaler = !autoscaled
	}
	if write.RetriesUnmet(t.manifest, facts.Entry) && write.Decide(facts).Action == write.Keep && t.build(object) == nil {
		// If the dry run fails, the operator does not write either.
		facts.ServerTakesMore, _ = object.ServerTakesMore(ctx, facts.Entry, t.desired.DeepCopy(), t.live)
	}
	return facts, nil
}

// noteHealth notes what about the live object would hold the update.
func (t *trial) noteHealth(live *livestate.Summary) {
	if live.CRD != nil {
		t.storedVersions = live.CRD.StoredVersions
	}
	switch verdict := health.Judge(t.manifest, live, t.mode); {
	case verdict.Terminating, live.Job().Failed:
		t.blocker = verdict.Problem.Message
	case verdict.Failed():
		t.unhealthy = verdict.Problem.Message
	}
}

// build makes the desired object.
func (t *trial) build(object write.Object) (err error) {
	t.desired, err = object.Desired(t.inputs)
	return err
}

// prepare builds an object that will be written, and notes whether that creates or changes it.
func (t *trial) prepare(object write.Object) error {
	if t.Action = Change; t.live == nil {
		t.Action = Create
	}
	err := t.build(object)
	if err == nil && t.live == nil {
		t.Fields = diff(nil, t.desired)
	}
	return err
}

// merged returns what the write would make of the live object, before the server's defaults.
func (t *trial) merged() *unstructured.Unstructured {
	if t.byUpstream {
		return upstreamMerge(t.live, t.desired)
	}
	return ownership.Merge(t.live, t.desired.DeepCopy())
}

// noteRequested notes the changes that the manifest asks of a live object, for when the server cannot say.
func (t *trial) noteRequested() {
	if t.live != nil {
		merged := t.merged()
		t.requested = diff(t.live, merged)
		if old := t.currentObjects[t.manifest.ID]; old != nil {
			// The server has not filled in its defaults, which would look like removals.
			dropped := compare(old, t.manifest).Fields
			t.requested = slices.DeleteFunc(t.requested, func(f Field) bool { return f.To == nil && !overlaps(dropped, f.Path) })
		}
		t.Restarts = restarts(merged, t.requested)
	}
}

// tryUnserved finds what would be done to an object whose API version is not served. It may exist in another.
func (t *trial) tryUnserved(ctx context.Context, object write.Object) error {
	if resource, err := t.cluster.AnyVersion(ctx, t.manifest.GVK()); err == nil {
		if object, err = write.At(t.cluster.Client, resource, t.manifest); err != nil {
			return err
		}
		_ = t.read(ctx, object) // The step fails for its API version, whatever this read finds.
	}
	if t.live != nil && write.CreateOnly(t.manifest) {
		return nil
	}
	if err := t.prepare(object); err != nil {
		return err
	}
	t.noteRequested()
	return nil
}

func (t *trial) write(ctx context.Context, object write.Object, decision write.Decision) error {
	if err := t.prepare(object); err != nil {
		return err
	}
	if t.deletedEarlier {
		// The old object still exists, and still counts against a quota.
		if err := object.Validate(ctx, t.desired); !apply.IsOverQuota(err) {
			return err
		}
		return nil
	}
	t.Warnings = nil
	object.Writer.Warn = func(message string) { t.Warnings = append(t.Warnings, message) }
	written, err := object.Write(ctx, decision, t.desired.DeepCopy(), t.live)
	if err != nil || written.Recreated || len(t.Warnings) > 0 {
		t.noteRequested()
	}
	switch {
	case err != nil:
	case written.Recreated:
		if t.Action, t.Fields = Replace, t.requested; t.live.GetDeletionTimestamp() == nil {
			t.blocker = "" // A Job that failed is run again.
		}
	case t.live != nil:
		t.Fields = diff(t.live, written.Object)
		t.Restarts = restarts(written.Object, t.Fields)
	}
	return err
}
