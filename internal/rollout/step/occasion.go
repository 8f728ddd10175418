package step

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/health"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
)

var awaitingInventory = waiting(&rollout.Problem{Message: "its component is new, and the inventory that says so has yet to be saved"})

// jobRunner runs the steps of the Jobs about which the occasion decides.
type jobRunner struct {
	client    *kube.Client
	inventory *inventory.Inventory
	recorder  jobRecorder
	release   Manifests
	// arrivals has one for each component in which a Job says when it runs.
	arrivals map[string]*arrival
}

// arrival is whether this rollout installs a component.
type arrival struct {
	component write.Component

	mu sync.Mutex
	// unsaved is valid once checked is set. It holds the entries that say so, until they have been saved.
	checked bool
	unsaved []inventory.Entry
}

func newJobRunner(cluster Cluster, release Manifests) jobRunner {
	j := jobRunner{client: cluster.Client, inventory: cluster.Inventory, recorder: jobRecorder{cluster.Inventory}, release: release, arrivals: map[string]*arrival{}}
	for name, component := range write.WithAnnotatedJobs(release.Applied) {
		j.arrivals[name] = &arrival{component: component}
	}
	return j
}

// noteArrival records that the step's component is new to the cluster, if it is. It reports whether the step may go on.
func (j jobRunner) noteArrival(ctx context.Context, t *turn) (bool, error) {
	_, name := t.Manifest.RunLevel()
	a := j.arrivals[name]
	if a == nil || t.Paused || t.DoneBefore || !j.release.Occasion.BringsComponents(t.Mode) {
		return true, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.checked {
		entries, err := a.component.Arrival(ctx, j.client, j.inventory.Lookup)
		if err != nil {
			return false, err
		}
		for _, entry := range entries {
			j.inventory.Put(entry)
		}
		a.checked, a.unsaved = true, entries
	}
	for _, entry := range a.unsaved {
		if !j.inventory.Saved(entry.ID()) {
			j.inventory.Hurry()
			t.view.Topics = append(t.view.Topics, inventory.SavedTopic())
			return false, nil
		}
	}
	a.unsaved = nil
	return true, nil
}

// facts returns all that is known of the step's object without a look at the cluster.
func (j jobRunner) facts(t *turn) write.Facts {
	entry, _ := j.inventory.Get(t.object.ID)
	return write.Facts{
		Manifest: t.Manifest, Entry: entry, Image: j.release.Image, Occasion: j.release.Occasion,
		Mode: t.Mode, Paused: t.Paused, DoneBefore: t.DoneBefore,
	}
}

// run starts the step's Job if it is due, and waits for it. One that is not due is not judged either.
func (j jobRunner) run(ctx context.Context, t *turn) (rollout.Result, error) {
	facts := j.facts(t)
	facts.Digest = desiredstate.Digest(t.Manifest, t.inputs)
	unlabelled := facts.Entry.Unlabelled
	source := createOnlySource(t, unlabelled)
	if source.State().Phase == watch.Pending {
		return awaitingSync, nil
	}
	live, current := t.cached(source)
	facts.Live = live
	decision := write.Decide(facts)
	if !current || decision.Action == write.Create || decision.Action == write.Replace {
		object, err := t.object.Get(ctx)
		if err != nil {
			return rollout.Result{}, err
		}
		if facts.Live = nil; object != nil {
			facts.Live = livestate.Summarize(object)
		}
		switch decision = write.Decide(facts); {
		case decision.Action == write.Replace && facts.Live.Terminating != "":
			t.view.Whole(t.object.Resource, t.object.ID) // It may lack our label.
			return waiting(health.Judge(t.Manifest, &livestate.Summary{Terminating: facts.Live.Terminating}, t.Mode).Problem), nil
		case decision.Action == write.Create, decision.Action == write.Replace:
			if object, err = j.start(ctx, t, decision, object); err != nil {
				return rollout.Result{}, err
			}
		}
		if object != nil {
			unlabelled = object.GetLabels()[names.ManagedLabel] != "true"
			facts.Live = createOnlySource(t, unlabelled).Observe(object)
		}
	}
	if decision.Action == write.Defer {
		return awaitingResume, nil
	}
	entry := facts.EntryAfter(decision, inventory.For(t.object.ID, t.Manifest.Version))
	entry.Unlabelled = unlabelled
	j.inventory.Put(entry)
	// A Job that is passed over may still succeed, and must then be let expire.
	if succeeded := facts.Live.Job().Succeeded; succeeded || !decision.Skip {
		j.recorder.record(ctx, t, outcome{live: facts.Live})
		if succeeded && !entry.Finished {
			j.inventory.Hurry()
		}
	}
	if decision.Skip || facts.Live.Job().Succeeded {
		return done, nil
	}
	return await(t, facts.Live, health.Judge(t.Manifest, facts.Live, t.Mode)), nil
}

// start creates the Job with the occasion stamped on it, in place of old if that is not nil.
func (j jobRunner) start(ctx context.Context, t *turn, decision write.Decision, old *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	desired, err := t.object.Desired(t.inputs)
	if err != nil {
		return nil, err
	}
	if err := unstructured.SetNestedField(desired.Object, j.release.Occasion.ID, "metadata", "annotations", names.OccasionAnnotation); err != nil {
		return nil, write.ManifestError{Err: err}
	}
	written, err := t.object.Write(ctx, decision, desired, old)
	if err != nil {
		return nil, objectError{err, desired}
	}
	klog.FromContext(ctx).V(2).Info("Started a Job", "object", t.Manifest.String(), "occasion", j.release.Occasion.ID)
	return written.Object, nil
}

// finish ends the arrival of the components that this occasion has installed.
func (j jobRunner) finish() {
	for _, a := range j.arrivals {
		for _, m := range a.component {
			if entry, _ := j.inventory.Get(m.ID); entry.Arriving && entry.Occasion == j.release.Occasion.ID {
				entry.Arriving = false
				j.inventory.Put(entry)
			}
		}
	}
}
