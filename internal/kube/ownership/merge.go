package ownership

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Merge returns the object that Adopt and a forced apply of desired would make of live, before
// defaults. It is for the writes that the server cannot merge for us, and it takes the keys of
// lists from live's managed fields, so it needs no schema.
func Merge(live, desired *unstructured.Unstructured) *unstructured.Unstructured {
	all, _ := adopt(live, desired)
	merged := merge(runtime.DeepCopyJSON(live.Object), runtime.DeepCopyJSON(desired.Object), all.union(entry.applied), all.union(entry.other))
	return &unstructured.Unstructured{Object: merged.(map[string]any)}
}

func merge(live, want any, ours, theirs *fieldpath.Set) any {
	switch wanted := want.(type) {
	case map[string]any:
		if fields, ok := live.(map[string]any); ok {
			return mergeMap(fields, wanted, ours, theirs)
		}
	case []any:
		if items, ok := live.([]any); ok {
			return mergeList(items, wanted, ours, theirs)
		}
	}
	return want
}

func mergeMap(live, want map[string]any, ours, theirs *fieldpath.Set) map[string]any {
	for name, child := range live {
		element := fieldpath.FieldNameElement(name)
		oursBelow, theirsBelow := ours.WithPrefix(element), theirs.WithPrefix(element)
		atomic := oursBelow.Empty() && theirsBelow.Empty() && (ours.Members.Has(element) || theirs.Members.Has(element))
		wanted, isWanted := want[name]
		switch {
		case isWanted && atomic && (!isEmptyMap(wanted) || isSelector(name)):
		case isWanted:
			want[name] = merge(child, wanted, oursBelow, theirsBelow)
		case !ours.Members.Has(element) && oursBelow.Empty():
			want[name] = child
		case theirs.Members.Has(element) || !theirsBelow.Empty():
			want[name] = withoutOurs(child, oursBelow, theirsBelow)
		case !ours.Members.Has(element):
			// We own only parts, such as one label among others that nobody owns.
			if rest := withoutOurs(child, oursBelow, theirsBelow); !isEmpty(rest) {
				want[name] = rest
			}
		}
	}
	return want
}

func withoutOurs(live any, ours, theirs *fieldpath.Set) any {
	if ours.Empty() {
		return live
	}
	switch v := live.(type) {
	case map[string]any:
		return mergeMap(v, map[string]any{}, ours, theirs)
	case []any:
		return mergeList(v, []any{}, ours, theirs)
	}
	return live
}

func mergeList(live, want []any, ours, theirs *fieldpath.Set) []any {
	candidates := elements(ours.Union(theirs))
	if len(candidates) == 0 {
		return want
	}
	given := len(want)
	for _, item := range live {
		element, tracked := elementFor(candidates, item)
		if !tracked {
			continue // Admission added it, and will again.
		}
		i := slices.IndexFunc(want[:given], func(wanted any) bool { return selects(element, wanted) })
		switch theirsBelow := theirs.WithPrefix(element); {
		case i >= 0 && !theirsBelow.Empty():
			want[i] = merge(item, want[i], ours.WithPrefix(element), theirsBelow)
		case i < 0 && theirs.Members.Has(element):
			want = append(want, item)
		}
	}
	return want
}

// isSelector tells the maps that Kubernetes replaces whole, even by an empty one. Managed fields show such
// a map just as they do one that was applied empty, for others to fill.
func isSelector(name string) bool { return name == "selector" || strings.HasSuffix(name, "Selector") }

func isEmptyMap(v any) bool {
	fields, ok := v.(map[string]any)
	return ok && len(fields) == 0
}

func isEmpty(v any) bool {
	items, ok := v.([]any)
	return ok && len(items) == 0 || isEmptyMap(v)
}

// SameContent reports whether two states of an object differ in no more than who owns its fields.
func SameContent(a, b *unstructured.Unstructured) bool {
	content := func(object *unstructured.Unstructured) map[string]any {
		fields := maps.Clone(object.Object)
		metadata, _ := fields["metadata"].(map[string]any)
		metadata = maps.Clone(metadata)
		delete(metadata, "managedFields")
		delete(metadata, "resourceVersion")
		fields["metadata"] = metadata
		delete(fields, "status")
		return fields
	}
	return reflect.DeepEqual(content(a), content(b))
}
