package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/orphans"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/settingsfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Compare plans an update with no cluster: that of one which holds exactly the first release, with
// every capability. Both get the same settings, which may be nil. It fails if they do not fit the first.
func Compare(from, to Source, filter payload.Filter, file *settingsfile.File) (*Plan, error) {
	p, with := newPlan(from.name(), to.name()), file.Over(settings.Spec{}).At(time.Now())
	before, err := customize.Apply(from.Release, from.Select(filter), from.Select(filter), with)
	if err != nil {
		return nil, fmt.Errorf("--from: %s", misfit(file, err))
	}
	after, err := customize.Apply(to.Release, to.Select(filter), to.Select(filter), with)
	if p.noteSettings(file, with, before, after, err); err != nil {
		p.conclude()
		return p, nil
	}
	old, next := before.Applied, after.Applied
	existing := objectsAfter(old)
	var operators []configv1.ClusterOperator
	for id, m := range existing {
		var co configv1.ClusterOperator
		if id.GroupKind() == kinds.ClusterOperator && json.Unmarshal(m.JSON(), &co) == nil {
			operators = append(operators, co)
		}
	}
	for _, entry := range entriesOf(existing, after.Selected, to.Version) {
		p.LeftBehind = append(p.LeftBehind, orphans.For(entry))
	}
	for _, s := range steps(next, order.Update) {
		if before := existing[s.manifest.ID]; write.Deletes(s.manifest) {
			if s.Action = Delete; before != nil {
				p.add(s.Object)
			}
			delete(existing, s.manifest.ID)
		} else {
			p.add(compare(before, s.manifest))
		}
	}
	p.Operands = movingOperands(operand.Table(operators, next, to.Images, from.Images))
	p.Capabilities = without(capabilitiesOf(next), capabilitiesOf(old))
	p.warnOfCapabilities(capability.Unknown(next))
	p.Operator.From = operatorAfter(Ours, old)
	p.Operator.To = operatorAfter(p.Operator.From, next)
	p.Checks = append(p.Checks, Check{Name: "Cluster", Verdict: Unchecked, Message: "two releases were compared, and no cluster was asked"})
	p.conclude()
	return p, nil
}

func compare(old, next *payload.Manifest) Object {
	o := objectFor(next)
	if old != nil && (write.CreateOnly(next) || desiredstate.Digest(old, desiredstate.Inputs{}) == desiredstate.Digest(next, desiredstate.Inputs{})) {
		return o
	}
	if o.Action = Change; old == nil {
		o.Action = Create
	}
	after, err := desiredstate.Object(next, desiredstate.Inputs{})
	switch {
	case err != nil:
		o.Verdict, o.Message = Fails, err.Error()
	case old == nil:
		o.Fields = diff(nil, after)
	default:
		before, _ := desiredstate.Object(old, desiredstate.Inputs{}) // One that is invalid was never applied, and is nil.
		o.Fields = diff(before, after)
		o.Restarts = restarts(after, o.Fields)
	}
	return o
}

// objectsAfter returns the objects that exist once some manifests are applied.
func objectsAfter(manifests []*payload.Manifest) map[payload.ID]*payload.Manifest {
	existing := map[payload.ID]*payload.Manifest{}
	for _, m := range manifests {
		if existing[m.ID] = m; write.Deletes(m) {
			delete(existing, m.ID)
		}
	}
	return existing
}

// entriesOf stands in for an inventory: it has an entry for each existing object that a release drops.
func entriesOf(existing map[payload.ID]*payload.Manifest, selected []*payload.Manifest, version string) []inventory.Entry {
	kept := inventory.Members(selected)
	var entries []inventory.Entry
	for id, m := range existing {
		if !kept[id] {
			entry := inventory.For(id, m.Version)
			entry.DroppedIn = version
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b inventory.Entry) int {
		return slices.Compare([]string{a.Group, a.Kind, a.Namespace, a.Name}, []string{b.Group, b.Kind, b.Namespace, b.Name})
	})
	return entries
}
