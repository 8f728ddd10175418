package write

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/jobrun"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

// Occasion is the install, update or rollback that Jobs run for: one entry of the history.
type Occasion struct {
	// ID differs for each attempt at a release.
	ID       string
	Rollback bool
	// Complete is set if it has ended, so that only a change of settings or selection is applied in order.
	Complete bool
	// Adopted are the components for which the cluster's install is an update.
	Adopted []string
}

// Adopted returns the components that `kubectl cvo install --adopt` found in the cluster.
func Adopted(cv *configv1.ClusterVersion) []string {
	return strings.FieldsFunc(cv.Annotations[names.AdoptedAnnotation], func(r rune) bool { return r == ',' })
}

// OccasionOf returns the occasion of a history's newest entry.
func OccasionOf(history []configv1.UpdateHistory) Occasion {
	if len(history) == 0 {
		return Occasion{}
	}
	image := sha256.Sum256([]byte(history[0].Image))
	return Occasion{
		ID:       fmt.Sprintf("%s-%x", history[0].StartedTime.UTC().Format(time.RFC3339), image[:4]),
		Rollback: cvstatus.IsRollback(history), Complete: cvstatus.Completed(history[0]),
	}
}

// OccasionFor returns the occasion on which a cluster with a history would apply a release.
func OccasionFor(history []configv1.UpdateHistory, version, image string) Occasion {
	if !cvstatus.IsNewest(history, version, image) {
		history = slices.Concat([]configv1.UpdateHistory{{Version: version, Image: image}}, history)
	}
	return OccasionOf(history)
}

// BringsComponents reports whether a step in a mode may belong to a component that arrives after the cluster's install.
func (o Occasion) BringsComponents(mode order.Mode) bool {
	return mode == order.Update && (!o.Rollback || o.Complete)
}

// ByOccasion reports whether the occasion decides about a Job, and not whether it has changed. That is so
// if it says when it runs, and for every Job from a rollback on, until an administrator's change reaches it.
func (f Facts) ByOccasion() bool {
	if f.Manifest.ID.GroupKind() != kinds.Job || Deletes(f.Manifest) {
		return false
	}
	return jobrun.Annotated(f.Manifest) || f.goesBack() && f.Entry.Occasion != f.Occasion.ID
}

// adding reports whether a complete release is being changed by its settings or selection.
func (f Facts) adding() bool { return f.Occasion.Complete && f.Mode == order.Update }

// goesBack reports whether this is a rollback, or the repairs after one.
func (f Facts) goesBack() bool { return f.Occasion.Rollback && !f.adding() }

// decideRun decides about a Job for which ByOccasion holds. Such a Job is created or replaced, and never changed.
func (f Facts) decideRun() Decision {
	when, _ := jobrun.Of(f.Manifest) // Locate refuses a bad value.
	entered := f.Entry.Occasion == f.Occasion.ID
	switch {
	case f.stamped():
		return Decision{Action: Keep}
	case entered && (f.Entry.Skipped || f.Entry.Finished), f.Mode == order.Reconcile, !entered && !f.due(when):
		return Decision{Action: Keep, Skip: true}
	case f.Live == nil:
		return Decision{Action: f.unlessPaused(Create)}
	case entered && f.Live.Job().Occasion == "", f.installs() && !when.Update && f.runsUnchanged():
		return Decision{Action: Keep} // An administrator has made it again, or the install's one run is under way.
	}
	return Decision{Action: f.unlessPaused(Replace)}
}

// stamped reports whether the live Job was created for this occasion. That holds without the inventory.
func (f Facts) stamped() bool {
	return f.Live.Job().Occasion != "" && f.Live.Job().Occasion == f.Occasion.ID
}

// installs reports whether the Job's component is being installed, with the cluster or after it.
func (f Facts) installs() bool {
	_, component := f.Manifest.RunLevel()
	return f.Mode == order.Install && !slices.Contains(f.Occasion.Adopted, component) || f.Entry.Arriving && !f.goesBack()
}

// due reports whether the occasion calls for a run that it has not had yet.
func (f Facts) due(when jobrun.When) bool {
	switch {
	case f.DoneBefore && f.Entry == (inventory.Entry{}):
		return false
	case f.installs():
		// An install may take several releases, and is still one install.
		return when.Install && (when.Update || !f.Entry.Finished && !f.Live.Job().Succeeded)
	case f.Occasion.Rollback:
		return when.Rollback
	case f.adding() && f.Entry.Occasion == "":
		return when.Install && when.Update // It has missed no update.
	}
	return when.Update
}

// runsUnchanged reports whether the live Job has not ended, and is what the manifest asks for.
func (f Facts) runsUnchanged() bool {
	return f.Live.UID == f.Entry.UID && f.Entry.Manifest == f.Digest && !f.Live.Job().Failed && f.Live.Terminating == ""
}

// EntryAfter returns a Job's inventory entry once a decision by occasion has been carried out. The facts
// hold the Job as it is then. entry names it.
func (f Facts) EntryAfter(d Decision, entry inventory.Entry) inventory.Entry {
	last := f.Entry
	switch {
	case f.Live != nil && f.Live.UID != last.UID && d.Skip:
		entry.UID = f.Live.UID // Neither its manifest nor its release is known.
	case f.Live != nil && f.Live.UID != last.UID:
		entry.UID, entry.Manifest, entry.Live, entry.StartedBy = f.Live.UID, f.Digest, f.Live.Digest, f.Image
	case last == (inventory.Entry{}) && !jobrun.Annotated(f.Manifest):
		entry.Manifest, entry.Finished, entry.Expires = f.Digest, true, true // It succeeded when its release was completed.
	default:
		entry.UID, entry.Manifest, entry.Live, entry.Unmet = last.UID, last.Manifest, last.Live, last.Unmet
		entry.Finished, entry.Expires, entry.StartedBy = last.Finished, last.Expires, last.StartedBy
		entry.Occasion, entry.Skipped, entry.CreateOnly = last.Occasion, last.Skipped, last.CreateOnly
	}
	entry.Arriving = last.Arriving && (f.Mode != order.Reconcile || last.Occasion != f.Occasion.ID)
	// A Job that is passed over in the middle of its component's arrival is still owed its run.
	owed := entry.Arriving && (f.goesBack() || f.Mode == order.Reconcile)
	if f.stamped() || d.Skip && jobrun.Annotated(f.Manifest) && !owed && entry.Occasion != f.Occasion.ID {
		entry.Occasion, entry.Skipped = f.Occasion.ID, d.Skip
	} else if entry.Occasion == "" && !d.Skip {
		entry.Occasion = last.Occasion
	}
	return entry
}

// rerun replaces a Job that may be just as the manifest gives it. It creates the new one, since an apply would
// succeed on the old one while that is terminating, and its outcome would pass for the new run's.
func rerun(ctx context.Context, writer apply.Writer, desired, live *unstructured.Unstructured) (apply.Written, error) {
	trial := writer
	trial.DryRun = true
	if written, err := trial.Replace(ctx, desired, live); err != nil || writer.DryRun {
		return written, err
	}
	if _, err := writer.Delete(ctx, live.GetName(), live.GetUID()); err != nil {
		return apply.Written{}, err
	}
	created, err := writer.CreateByApply(ctx, desired)
	return apply.Written{Object: created, Recreated: true}, err
}
