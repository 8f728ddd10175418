package ownership

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
)

// rules applies a kind's exceptions to server-side apply.
type rules kinds.Fields

// neverAdopted is what upstream's operator only ever added to, in every kind.
var neverAdopted = []kinds.Path{{"metadata", "labels"}, {"metadata", "annotations"}, {"metadata", "finalizers"}, {"status"}}

// rulesFor returns the rules for an object. Those of an aggregated ClusterRole leave its rules field
// to the controller that fills it.
func rulesFor(object *unstructured.Unstructured) rules {
	kind := object.GroupVersionKind().GroupKind()
	if kind == kinds.ClusterRole && object.Object["aggregationRule"] != nil {
		return rules{Exact: []kinds.Path{{"aggregationRule"}}, NotAdopted: []kinds.Path{{"rules"}}}
	}
	return rules(kinds.Of(kind).Fields)
}

func within(path fieldpath.Path, prefixes [][]string) bool {
	return slices.ContainsFunc(prefixes, func(prefix []string) bool { return hasPrefix(path, prefix) })
}

func hasPrefix(path fieldpath.Path, prefix []string) bool {
	if len(path) < len(prefix) {
		return false
	}
	for i, name := range prefix {
		if path[i].FieldName == nil || *path[i].FieldName != name {
			return false
		}
	}
	return true
}

// guarded returns the fields of theirs that only we may own.
func (r rules) guarded(theirs, ours *fieldpath.Set) *fieldpath.Set {
	return filter(theirs, func(path fieldpath.Path) bool {
		for _, list := range r.ExactItems {
			if len(path) > len(list) && hasPrefix(path, list) {
				return len(path) == len(list)+1 || !ours.Has(path[:len(list)+1])
			}
		}
		return within(path, r.Exact)
	})
}

// inherited returns the fields of a predecessor that become ours, and so go when a release drops them.
func (r rules) inherited(fields *fieldpath.Set) *fieldpath.Set {
	return filter(fields, func(path fieldpath.Path) bool {
		last := path[len(path)-1].FieldName
		if last != nil && *last == "caBundle" {
			return false // Upstream copies injected bundles around, and so comes to own them.
		}
		// Owning a parent would remove what is kept below it.
		overlaps := func(kept kinds.Path) bool { return hasPrefix(path, kept[:min(len(path), len(kept))]) }
		return !slices.ContainsFunc(neverAdopted, overlaps) && !slices.ContainsFunc(r.NotAdopted, overlaps)
	})
}
