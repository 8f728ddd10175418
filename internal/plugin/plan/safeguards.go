package plan

import (
	"slices"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/gate"
)

// Gate is one that an update would wait at.
type Gate struct {
	Name string `json:"name"`
	// Place reads as in "after run level 50".
	Place string `json:"place"`
	Query string `json:"query,omitempty"`
	For   string `json:"for,omitempty"`
}

// skipsPreconditions reports whether the plan leaves them out. The operator does so for a return to its own
// release. A rollback is held to them all the same, once the update has got past the operator's run level.
func (p *planner) skipsPreconditions() bool {
	if p.installing() || !p.Rollback {
		return p.installing() || p.choice().Unchecked
	}
	update, known := p.record.Latest(p.plan.From.Image)
	return p.choice().Unchecked && known && !slices.ContainsFunc(update.Groups, func(g progress.Group) bool {
		return !g.Started.IsZero() && strings.Trim(g.Level, "0") != ""
	})
}

// noteSafeguards lists the update's gates, and warns of what would not work as the settings ask.
func (p *planner) noteSafeguards() {
	history, spec := p.snapshot.Version.Status.History, p.snapshot.Settings
	if p.plan.Operator.From == Upstream {
		return
	}
	start, along := accept.GatesFor(history, spec, p.selection)
	for _, g := range slices.Concat(start, along) {
		p.plan.Gates = append(p.plan.Gates, Gate{Name: g.Name, Place: g.Place, Query: g.Query, For: string(g.For)})
	}
	if _, unknown := gate.DeadlinesFor(nil, spec.Deadlines, p.selection.Applied); len(unknown) > 0 {
		p.warn("These deadlines name no component that the cluster gets of the release: %s.", strings.Join(unknown, ", "))
	}
	p.plan.Rollback = cvstatus.LeadsBack(history, p.target.Image)
	if last, _ := cvstatus.LastCompleted(history); spec.AutoRollback && !p.plan.Rollback && !slices.Contains(p.selection.Safeguards.ReversibleTo, last.Version) {
		p.warn("The release does not list %s in reversibleTo, so the update would not be rolled back if it failed.", last.Version)
	}
}

func (p *Plan) printGates(w *page) {
	w.heading("Gates", len(p.Gates))
	for _, g := range p.Gates {
		switch {
		case g.Query == "":
			w.line("  %s, %s: waits for %s", g.Name, g.Place, g.For)
		case g.For == "":
			w.line("  %s, %s: %s", g.Name, g.Place, g.Query)
		default:
			w.line("  %s, %s: for %s, %s", g.Name, g.Place, g.For, g.Query)
		}
	}
}
