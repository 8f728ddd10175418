// Package ownership reads an object's managed fields to decide what is ours, what has drifted and
// who did it. Every function is pure.
package ownership

import (
	"bytes"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// untracked is the manager to which the server gives every field of an object that had no owners.
const untracked = "before-first-apply"

type entry struct {
	metav1.ManagedFieldsEntry
	fields *fieldpath.Set
}

// applied is our own entry.
func (e entry) applied() bool {
	return e.Manager == names.FieldManager && e.Operation == metav1.ManagedFieldsOperationApply && e.Subresource == ""
}

// legacy is an entry from a create or update under our name: upstream's, or our own fallback's.
func (e entry) legacy() bool {
	return e.Manager == names.FieldManager && e.Operation == metav1.ManagedFieldsOperationUpdate && e.Subresource == ""
}

func (e entry) other() bool {
	return !e.applied() && !e.legacy() && e.Subresource != "status"
}

type owners []entry

func parse(object *unstructured.Unstructured) owners {
	var all owners
	for _, managed := range object.GetManagedFields() {
		e := entry{ManagedFieldsEntry: managed, fields: &fieldpath.Set{}}
		if managed.FieldsV1 != nil && e.fields.FromJSON(bytes.NewReader(managed.FieldsV1.GetRawBytes())) != nil {
			e.fields = &fieldpath.Set{} // The server drops entries that it cannot read, too.
		}
		all = append(all, e)
	}
	return all
}

func (all owners) union(keep func(entry) bool) *fieldpath.Set {
	set := &fieldpath.Set{}
	for _, e := range all {
		if keep(e) {
			set = set.Union(e.fields)
		}
	}
	return set
}

func (all owners) has(match func(entry) bool) bool { return slices.ContainsFunc(all, match) }

func (all owners) encode() ([]metav1.ManagedFieldsEntry, error) {
	var entries []metav1.ManagedFieldsEntry
	for _, e := range all {
		if e.fields.Empty() {
			continue
		}
		raw, err := e.fields.ToJSON()
		if err != nil {
			return nil, err
		}
		e.FieldsType, e.FieldsV1 = "FieldsV1", metav1.NewFieldsV1(string(raw))
		entries = append(entries, e.ManagedFieldsEntry)
	}
	return entries, nil
}

func filter(set *fieldpath.Set, keep func(fieldpath.Path) bool) *fieldpath.Set {
	kept := &fieldpath.Set{}
	set.Iterate(func(path fieldpath.Path) {
		if keep(path) {
			kept.Insert(path.Copy())
		}
	})
	return kept
}

// elements lists what a set mentions at its top level, each once.
func elements(set *fieldpath.Set) []fieldpath.PathElement {
	all := slices.Collect(set.Children.All())
	for member := range set.Members.All() {
		if _, parent := set.Children.Get(member); !parent {
			all = append(all, member)
		}
	}
	return all
}

// selects reports whether a path element names a list item. A manifest may leave a key to its
// default, such as a port's protocol, so one key that is given and equal is enough.
func selects(element fieldpath.PathElement, item any) bool {
	if element.Value != nil {
		return value.Equals(*element.Value, value.NewValueInterface(item))
	}
	fields, ok := item.(map[string]any)
	if !ok || element.Key == nil {
		return false
	}
	matched := false
	for _, key := range *element.Key {
		if given, ok := fields[key.Name]; ok {
			if !value.Equals(key.Value, value.NewValueInterface(given)) {
				return false
			}
			matched = true
		}
	}
	return matched
}

func elementFor(candidates []fieldpath.PathElement, item any) (fieldpath.PathElement, bool) {
	for _, element := range candidates {
		if selects(element, item) {
			return element, true
		}
	}
	return fieldpath.PathElement{}, false
}
