package progress

import (
	"encoding/base64"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// key identifies a manifest in few bytes. A release may have several for one object, as for feature sets.
func key(m *payload.Manifest) string {
	digest := m.Digest()
	return base64.RawURLEncoding.EncodeToString(digest[:9])
}

// Keys returns Record.Customized for the manifests that settings have changed.
func Keys(manifests []*payload.Manifest) []string { return Unapplied(manifests, nil) }

// Unapplied returns Record.Unapplied for a release of which a cluster gets only some manifests.
func Unapplied(all, applied []*payload.Manifest) []string {
	keys := sets.New[string]()
	for _, m := range all {
		keys.Insert(key(m))
	}
	for _, m := range applied {
		keys.Delete(key(m))
	}
	if len(keys) == 0 {
		return nil
	}
	return sets.List(keys)
}

// newlySelected returns the manifests of the objects for which something has not been applied yet. The
// reported ClusterOperators of their components come with them, since those wait for the pods.
func (r Record) newlySelected(image string, manifests []*payload.Manifest) map[*payload.Manifest]bool {
	if len(r.History) == 0 || r.History[0].Image != image || len(r.Unapplied) == 0 {
		return nil
	}
	objects, components, added := sets.New[payload.ID](), sets.New[string](), map[*payload.Manifest]bool{}
	for _, m := range manifests {
		if r.lacks(m) {
			objects.Insert(m.ID)
			components.Insert(componentOf(m))
		}
	}
	for _, m := range manifests {
		if removal, _ := m.Removal(); removal && !r.lacks(m) {
			continue // A change to an object does not repeat the deletion that the update made before creating it.
		}
		if objects.Has(m.ID) || order.Reported(m) && components.Has(componentOf(m)) {
			added[m] = true
		}
	}
	return added
}

func (r Record) lacks(m *payload.Manifest) bool {
	_, found := slices.BinarySearch(r.Unapplied, key(m))
	return found
}

func componentOf(m *payload.Manifest) string {
	_, component := m.RunLevel()
	return component
}

// HasSelection reports whether Unapplied is about the newest release in a history.
func (r Record) HasSelection(history []configv1.UpdateHistory) bool {
	return len(r.History) > 0 && r.History[0].Image == history[0].Image && r.History[0].StartedTime.Equal(&history[0].StartedTime)
}

// Select records what the cluster leaves out of the newest release in a history. What it no longer
// leaves out stays on the list until a rollout has finished with it.
func (r Record) Select(history []configv1.UpdateHistory, unapplied []string, finished bool) Record {
	switch {
	case !r.HasSelection(history):
		r.History, r.Unapplied = slices.Clone(history), unapplied
		for i := range r.History[1:] {
			r.History[i+1].AcceptedRisks = "" // They can be long.
		}
	case finished:
		r.Unapplied = unapplied
	case !slices.Equal(r.Unapplied, unapplied):
		r.Unapplied = sets.List(sets.New(r.Unapplied...).Insert(unapplied...))
	}
	return r
}

// Customize records the settings that are in force, and the manifests that they change. With a history
// whose newest release the record knows, those that are new count as unapplied. It comes before Select.
func (r Record) Customize(history []configv1.UpdateHistory, c settings.Customization, customized []string) Record {
	if r.Settings == nil || !r.Settings.Equal(c) {
		r.Settings = &c
	}
	if slices.Equal(r.Customized, customized) {
		return r
	}
	if added := sets.New(customized...).Delete(r.Customized...); r.HasSelection(history) && len(added) > 0 {
		r.Unapplied = sets.List(added.Insert(r.Unapplied...))
	}
	r.Customized = customized
	return r
}

// RecoverHistory returns what is known of ClusterVersion's history, for a cluster that has lost it.
func (r Record) RecoverHistory() []configv1.UpdateHistory {
	history := slices.Clone(r.History)
	if len(history) == 0 {
		// This project's first release kept no copy.
		for _, u := range r.Updates {
			history = append(history, configv1.UpdateHistory{State: configv1.PartialUpdate, StartedTime: metav1.NewTime(u.Started.Truncate(time.Second)), Version: u.Version, Image: u.Image})
		}
	}
	for i, u := range r.Updates[:min(len(r.Updates), len(history))] {
		if entry := &history[i]; (i == 0 || len(r.History) == 0) && u.Image == entry.Image && !u.Finished.IsZero() && !cvstatus.Completed(*entry) {
			entry.State, entry.CompletionTime = configv1.CompletedUpdate, new(metav1.NewTime(u.Finished.Truncate(time.Second)))
		}
	}
	// After a takeover from upstream's operator, the record knows the earlier release by its version alone.
	if _, installed := cvstatus.LastCompleted(history); !installed && len(r.History) == 0 && len(r.Updates) > 0 && r.Updates[0].From != "" {
		started := history[len(history)-1].StartedTime
		history = append(history, configv1.UpdateHistory{State: configv1.CompletedUpdate, StartedTime: started, CompletionTime: &started, Version: r.Updates[0].From})
	}
	return history
}
