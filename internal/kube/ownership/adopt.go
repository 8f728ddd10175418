package ownership

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// Adopt returns managed fields for live in which we alone own what the predecessor wrote and what
// others put in guarded places. The apply that follows then removes whatever of that the manifest
// lacks, in the same write as its other changes. The result is nil if nothing needs to move.
func Adopt(live, desired *unstructured.Unstructured) ([]metav1.ManagedFieldsEntry, error) {
	all, changed := adopt(live, desired)
	if !changed {
		return nil, nil
	}
	entries, err := all.encode()
	if entries == nil && err == nil {
		// Upstream owned only what stays. An empty list would mean "no change" to the server, and one
		// with an empty entry would leave the object untracked, so claim a field that every apply sets.
		all = owners{{ManagedFieldsEntry: ourEntry(live), fields: fieldpath.NewSet(fieldpath.MakePathOrDie("metadata", "labels", names.ManagedLabel))}}
		return all.encode()
	}
	return entries, err
}

func ourEntry(live *unstructured.Unstructured) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{Manager: names.FieldManager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: live.GetAPIVersion()}
}

func adopt(live, desired *unstructured.Unstructured) (result owners, changed bool) {
	all, policy := parse(live), rulesFor(desired)
	ours := entry{ManagedFieldsEntry: ourEntry(live), fields: all.union(entry.applied)}
	ours.fields = ours.fields.Union(policy.inherited(all.union(entry.legacy)))
	known := ours.fields
	for _, e := range all {
		switch {
		case e.applied():
			ours.Time = e.Time
			continue
		case e.legacy():
			changed = true
			continue
		case e.other():
			taken := ignoredIn(desired).without(policy.guarded(e.fields, known), live)
			if e.Manager == untracked {
				taken = taken.Union(filter(e.fields, func(path fieldpath.Path) bool { return within(path, policy.AdoptedUntracked) }))
			}
			changed = changed || !taken.Empty()
			ours.fields, e.fields = ours.fields.Union(taken), e.fields.Difference(taken)
		}
		result = append(result, e)
	}
	return slices.Insert(result, 0, ours), changed
}

// Claim returns managed fields that make what our own create or update just wrote look applied, so
// that it is digested and dropped like any other field of ours.
func Claim(live, desired *unstructured.Unstructured) ([]metav1.ManagedFieldsEntry, error) {
	all, _ := adopt(live, desired)
	ours := all[0].fields.Union(parse(live).union(entry.legacy))
	// An update claims only what it changes, which leaves out what was already as the manifest has it.
	for section, entries := range map[string]map[string]string{"labels": desired.GetLabels(), "annotations": desired.GetAnnotations()} {
		for key := range entries {
			ours.Insert(fieldpath.MakePathOrDie("metadata", section, key))
		}
	}
	all[0].fields = ours
	return all.encode()
}

// AtLiveVersion returns managed fields in which every entry names live's API version, or nil if they
// all do. Some servers fail every apply while an entry names a version that is no longer defined.
func AtLiveVersion(live *unstructured.Unstructured) []metav1.ManagedFieldsEntry {
	entries, changed := live.GetManagedFields(), false
	for i := range entries {
		changed = changed || entries[i].APIVersion != live.GetAPIVersion()
		entries[i].APIVersion = live.GetAPIVersion()
	}
	if !changed {
		return nil
	}
	return entries
}
