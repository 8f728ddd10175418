// Package write decides whether and how a manifest's object is written, and writes it. The operator,
// plan and install all use it. They differ only in how they gather the facts.
package write

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Facts are what the decision depends on.
type Facts struct {
	Manifest *payload.Manifest
	// Digest is desiredstate.Digest of the manifest.
	Digest string
	// Entry is zero for an object that the inventory lacks.
	Entry inventory.Entry
	// Live is nil for an absent object.
	Live *livestate.Summary

	// Image is that of the release which is being applied.
	Image  string
	Mode   order.Mode
	Paused bool
	// Occasion and DoneBefore, which is as in rollout.Turn, only matter for a Job.
	Occasion   Occasion
	DoneBefore bool

	// NoAutoscaler is set if it is known that no autoscaler targets the object. It only needs to be
	// found out where ScaledToZero is true.
	NoAutoscaler bool
	// ServerTakesMore is set if the server would now store fields that the last write left out. It
	// only needs to be found out where RetriesUnmet is true.
	ServerTakesMore bool
}

// Action is what is done with an object.
type Action string

const (
	// Keep leaves the object as it is, whether it exists or not.
	Keep Action = "keep"
	// Defer leaves a write that is due until the pause ends.
	Defer Action = "defer"
	// Create creates the object, and never changes one that exists.
	Create Action = "create"
	// Apply creates or changes the object. It may still replace it, if the server refuses the change.
	Apply Action = "apply"
	// Replace deletes the object and creates it again.
	Replace Action = "replace"
	// Delete deletes the object, if it exists.
	Delete Action = "delete"
)

// Decision is what Decide returns.
type Decision struct {
	Action Action
	// ScaleUp has the write turn zero replicas into one.
	ScaleUp bool
	// Repair is set if the release asks for nothing new since the last write, so that whatever a
	// write changes was someone else's doing.
	Repair bool
	// Skip is set for a Job that has nothing to do on this occasion. Whatever is live is not judged.
	Skip bool
}

// Decide says what to do with a manifest's object. It is pure.
func Decide(f Facts) Decision {
	switch {
	case Deletes(f.Manifest) && f.Mode == order.Update && !f.Paused:
		return Decision{Action: Delete}
	case Deletes(f.Manifest):
		return Decision{Action: Keep}
	case f.ByOccasion():
		return f.decideRun()
	case CreateOnly(f.Manifest) && (f.Live != nil || f.expired()):
		return Decision{Action: Keep}
	case CreateOnly(f.Manifest):
		return Decision{Action: f.unlessPaused(Create)}
	}
	changed, reruns := f.changed(), f.reruns()
	d := Decision{Action: Keep, Repair: !changed && !reruns, ScaleUp: f.NoAutoscaler && ScaledToZero(f.Manifest, f.Live)}
	if reruns {
		d.Action = f.unlessPaused(Replace)
	} else if changed || d.ScaleUp || f.drifted() {
		d.Action = f.unlessPaused(Apply)
	}
	return d
}

func (f Facts) unlessPaused(action Action) Action {
	switch {
	case !f.Paused:
		return action
	case f.Manifest.ID == desiredstate.OperatorID:
		return Keep // It is never repaired, so it does not wait for the pause to end.
	}
	return Defer
}

// changed reports whether a write would store something other than the last one did.
func (f Facts) changed() bool {
	if f.Entry.Manifest != f.Digest || f.Entry.Deleting || f.Entry.Off != "" {
		return true
	}
	// An entry with a schema and no fields is from an earlier operator, which did not name them.
	return RetriesUnmet(f.Manifest, f.Entry) && (f.ServerTakesMore || f.Entry.Unmet == "")
}

// drifted reports whether the object is no longer as the last write left it.
func (f Facts) drifted() bool {
	switch {
	case f.Live == nil:
		return !f.expired()
	case f.Live.UID != f.Entry.UID || f.Live.NeedsCleanup:
		return true
	}
	// A write to an expiring Job could arrive after it is gone, and would then run it again.
	return f.Live.Digest != f.Entry.Live && !f.Live.Job().Expiring()
}

// reruns reports whether a failed Job gets another run. Each attempt at a release gives it one, since
// something may have mended what the Job needs.
func (f Facts) reruns() bool {
	earlier := f.Entry.StartedBy != f.Image || f.Entry.Occasion != "" && f.Entry.Occasion != f.Occasion.ID
	return f.Mode != order.Reconcile && f.Live.Job().Failed && f.Live.UID == f.Entry.UID && earlier
}

// expired reports whether an absent object is a Job that succeeded, and that the cluster then deleted.
func (f Facts) expired() bool {
	if !f.Entry.Finished || f.Entry.Expires {
		return f.Entry.Finished
	}
	// An earlier operator did not record Expires.
	object, err := f.Manifest.Object()
	if err != nil {
		return false
	}
	_, found, _ := unstructured.NestedInt64(object.Object, "spec", "ttlSecondsAfterFinished")
	return found
}

// Deletes reports whether a manifest deletes its object.
func Deletes(m *payload.Manifest) bool {
	removal, _ := m.Removal()
	return removal && !kinds.Of(m.ID.GroupKind()).AlwaysEnforced
}

// CreateOnly reports whether a manifest leaves its object alone once that exists.
func CreateOnly(m *payload.Manifest) bool {
	return m.CreateOnly() && !kinds.Of(m.ID.GroupKind()).AlwaysEnforced
}

// Enforces reports whether a manifest keeps its object as it gives it.
func Enforces(m *payload.Manifest) bool { return !Deletes(m) && !CreateOnly(m) }

// ScaledToZero reports whether an enforced workload has no replicas although its manifest leaves
// their number open. That is undone, unless an autoscaler did it.
func ScaledToZero(m *payload.Manifest, live *livestate.Summary) bool {
	if live == nil || !live.Stopped || kinds.Of(m.ID.GroupKind()).PodTemplate == nil || m.ID == desiredstate.OperatorID || !Enforces(m) {
		return false
	}
	object, err := m.Object()
	return err == nil && ownership.OmitsReplicas(object) && !ownership.IgnoresReplicas(object)
}

// RetriesUnmet reports whether the last write left out fields, and is repeated once the server takes
// them. That of a Job is not, since it would run the Job again.
func RetriesUnmet(m *payload.Manifest, entry inventory.Entry) bool {
	return (entry.Unmet != "" || entry.Schema != "") && m.ID.GroupKind() != kinds.Job && Enforces(m)
}
