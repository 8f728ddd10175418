package write

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/jobrun"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Component is the manifests of one component that a cluster applies.
type Component []*payload.Manifest

// WithAnnotatedJobs returns, by name, the components in which a Job says when it runs.
func WithAnnotatedJobs(applied []*payload.Manifest) map[string]Component {
	components := map[string]Component{}
	for _, m := range applied {
		if _, name := m.RunLevel(); jobrun.Annotated(m) && !Deletes(m) {
			components[name] = nil
		}
	}
	for _, m := range applied {
		_, name := m.RunLevel()
		if component, wanted := components[name]; wanted && !Deletes(m) {
			components[name] = append(component, m)
		}
	}
	return components
}

// Arrival finds out whether an update or a change of settings installs the component, and returns the entries
// that say so to its Jobs. They must be saved before any of its objects is written, since after that it no
// longer looks new. It asks the cluster only if the inventory holds nothing of the component.
func (c Component) Arrival(ctx context.Context, client *kube.Client, lookup func(payload.ID) (inventory.Entry, bool)) ([]inventory.Entry, error) {
	var held, begun, known bool
	for _, m := range c {
		if entry, found := lookup(m.ID); found && showsPresence(m) {
			known, held, begun = true, held || entry.IsHeld(), begun || entry.Arriving
		}
	}
	// Jobs may expire, so the cluster cannot show that a component of nothing else is gone.
	onlyJobs := !slices.ContainsFunc(c, func(m *payload.Manifest) bool { return showsPresence(m) && m.ID.GroupKind() != kinds.Job })
	present := held || known && onlyJobs
	if !present {
		var err error
		if present, err = c.exists(ctx, client); err != nil {
			return nil, err
		}
	}
	if present && !begun {
		return nil, nil
	}
	hasWorkload := slices.ContainsFunc(c, func(m *payload.Manifest) bool {
		return kinds.Of(m.ID.GroupKind()).Awaited && m.ID.GroupKind() != kinds.Job
	})
	var entries []inventory.Entry
	for _, m := range c {
		when, _ := jobrun.Of(m) // Its own step reports a bad value.
		entry, found := lookup(m.ID)
		// Without a workload of its own, a component's update Jobs are there for other components.
		if (when.Install || hasWorkload && jobrun.Annotated(m)) && (!found || !present) {
			entry = inventory.For(m.ID, m.Version)
			entry.Arriving = true
		}
		if entry.Arriving {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// Predates reports whether the cluster has the component, although the operator has never applied any of it.
func (c Component) Predates(ctx context.Context, client *kube.Client, lookup func(payload.ID) (inventory.Entry, bool)) (bool, error) {
	if slices.ContainsFunc(c, func(m *payload.Manifest) bool { _, found := lookup(m.ID); return found }) {
		return false, nil
	}
	return c.exists(ctx, client)
}

// showsPresence reports whether an object's existence shows that its component has been installed.
// The others are often made beforehand, or shared.
func showsPresence(m *payload.Manifest) bool {
	kind := m.ID.GroupKind()
	return Enforces(m) && kind != kinds.Namespace && kind != kinds.CRD && kind != kinds.ClusterOperator
}

func (c Component) exists(ctx context.Context, client *kube.Client) (bool, error) {
	for _, m := range c {
		if !showsPresence(m) {
			continue
		}
		object, err := Locate(ctx, client, m)
		if meta.IsNoMatchError(err) || errors.As(err, &ManifestError{}) {
			continue // Its own step reports that, unless the release mends it first.
		} else if err != nil {
			return false, err
		}
		if live, err := object.Get(ctx); err != nil || live != nil {
			return live != nil, err
		}
	}
	return false, nil
}
