// Package gate decides whether an update may go past the gates of UpdateSettings, and whether a
// component has missed its deadline. Only Prober makes requests.
package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Placed is a gate at its place in the update to one release.
type Placed struct {
	settings.Gate
	// Before is the first run level that it holds, or rollout.End. It is zero for a gate before the start.
	Before int
	// Place reads as in "after run level 50".
	Place string
}

// Place returns the gates before the start of an update to some manifests, and those along its way in order.
func Place(gates []settings.Gate, manifests []*payload.Manifest) (start, along []Placed) {
	for _, g := range gates {
		switch {
		case g.When == settings.AtStart:
			start = append(start, Placed{g, 0, "before the start"})
		case g.AfterRunLevel != nil:
			along = append(along, Placed{g, *g.AfterRunLevel + 1, fmt.Sprintf("after run level %02d", *g.AfterRunLevel)})
		case g.AfterComponent == "":
			along = append(along, Placed{g, rollout.End, "at the end"})
		default:
			// A gate that a misspelt name made vanish would protect nothing.
			placed := Placed{g, rollout.End, "at the end, as the release has no component " + g.AfterComponent}
			if last := lastOf(g.AfterComponent, manifests); last != nil {
				text, _ := last.RunLevel()
				level, _ := strconv.Atoi(text) // A file's name gives digits.
				placed = Placed{g, level + 1, "after " + g.AfterComponent}
			}
			along = append(along, placed)
		}
	}
	slices.SortStableFunc(along, func(a, b Placed) int { return cmp.Compare(a.Before, b.Before) })
	return start, along
}

// lastOf returns the ClusterOperator of a name, or else the last manifest of that component, or nil.
func lastOf(name string, manifests []*payload.Manifest) (last *payload.Manifest) {
	for _, m := range manifests {
		switch level, component := m.RunLevel(); {
		case level == "":
		case m.ID.Name == name && m.ID.GroupKind() == kinds.ClusterOperator:
			return m
		case component == name:
			last = m
		}
	}
	return last
}

// find returns the index of the gate among those that an update has reached, or -1. One that has been moved is another gate.
func (p Placed) find(reached []progress.Gate) int {
	return slices.IndexFunc(reached, func(g progress.Gate) bool {
		return g.Name == p.Name && g.Place == p.Place && g.State != progress.GateRemoved
	})
}

// Barrier returns rollout.Hold.Before for an update that has reached some of its gates.
func Barrier(along []Placed, reached []progress.Gate) int {
	for _, p := range along {
		if i := p.find(reached); i < 0 || reached[i].Finished.IsZero() {
			return p.Before
		}
	}
	return 0
}
