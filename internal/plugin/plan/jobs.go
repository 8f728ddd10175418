package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// jobFacts are what decides which Jobs run, beyond each Job and its entry.
type jobFacts struct {
	occasion write.Occasion
	// arriving holds the entries that the operator will make for the Jobs of new components.
	arriving map[payload.ID]inventory.Entry
}

func (p *planner) jobFacts(ctx context.Context, mode order.Mode) jobFacts {
	facts := jobFacts{write.OccasionFor(p.snapshot.Version.Status.History, p.target.Version, p.target.Image), map[payload.ID]inventory.Entry{}}
	facts.occasion.Adopted = p.adopted
	if !facts.occasion.BringsComponents(mode) && !p.changesSelection(mode) {
		return facts
	}
	components := write.WithAnnotatedJobs(p.selection.Applied)
	for _, name := range slices.Sorted(maps.Keys(components)) {
		entries, err := components[name].Arrival(ctx, p.cluster.Client, p.entryOf)
		if err != nil {
			p.warn("Whether component %s is new cannot be told, so other Jobs of it may run than are shown: %v.", name, err)
		}
		for _, entry := range entries {
			facts.arriving[entry.ID()] = entry
		}
	}
	return facts
}

// findAdopted finds the components whose Jobs take the install for an update, as after `helm upgrade`.
func (p *planner) findAdopted(ctx context.Context) error {
	if p.adopted = write.Adopted(p.snapshot.Version); !p.adopting() || p.plan.unplanned {
		return nil
	}
	for name, component := range write.WithAnnotatedJobs(p.selection.Applied) {
		if running, err := component.Predates(ctx, p.cluster.Client, p.entryOf); err != nil && !lacksRight(err) {
			return fmt.Errorf("looking for the objects of component %s: %w", name, err)
		} else if running {
			p.adopted = append(p.adopted, name)
		}
	}
	p.adopted = slices.Compact(slices.Sorted(slices.Values(p.adopted)))
	return nil
}

// changesSelection reports whether the plan is for other settings of a complete release.
func (p *planner) changesSelection(mode order.Mode) bool {
	return mode == order.Reconcile && p.Settings != nil
}

func (p *planner) entryOf(id payload.ID) (inventory.Entry, bool) {
	if p.installed.Inventory == nil {
		return inventory.Entry{}, false
	}
	return p.installed.Inventory.Lookup(id)
}

// jobMode returns the mode in which the operator will reach the step's object. It applies a Job that
// settings change or switch on as an update does.
func (t *trial) jobMode() order.Mode {
	old := t.currentObjects[t.manifest.ID]
	if t.changesSelection(t.mode) && t.manifest.ID.GroupKind() == kinds.Job && !write.Deletes(t.manifest) && (old == nil || old.Digest() != t.manifest.Digest()) {
		return order.Update
	}
	return t.mode
}

// estimateRun says what becomes of a Job that cannot be read, and reports false if the occasion does not decide that.
func (t *trial) estimateRun(existed bool) bool {
	facts := write.Facts{Manifest: t.manifest, Occasion: t.jobs.occasion, Mode: t.jobMode()}
	var arriving bool
	if facts.Entry, arriving = t.jobs.arriving[t.manifest.ID]; !arriving {
		facts.Entry, _ = t.entryOf(t.manifest.ID)
	}
	switch {
	case t.byUpstream || !facts.ByOccasion():
		return false
	case write.Decide(facts).Skip || facts.Entry.Occasion == facts.Occasion.ID:
		t.Action = None
	case existed:
		t.Action = Replace
	default:
		t.Action = Create
	}
	return true
}
