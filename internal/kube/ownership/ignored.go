package ownership

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
)

// An ignored field is written as the manifest gives it only at creation. Each later write repeats its live
// value, since leaving it out could remove it, and after each write we give up our claim to it. The paths
// are in an annotation, so that whoever has the object, as a watch does, needs nothing else.

var ignoredFieldsPath = fieldpath.MakePathOrDie("metadata", "annotations", names.IgnoredFieldsAnnotation)

// Ignore notes on a manifest's object that the field at a path is left to others.
func Ignore(object *unstructured.Unstructured, path string) {
	list, _ := json.Marshal(slices.Compact(slices.Sorted(slices.Values(append(ignoredTexts(object), path))))) // Strings cannot fail.
	objectpath.Fields("metadata", "annotations", names.IgnoredFieldsAnnotation).Set(object.Object, string(list))
}

func ignoredTexts(object *unstructured.Unstructured) (texts []string) {
	value, _ := valueAt(object.Object, ignoredFieldsPath)
	if list, noted := value.(string); noted && json.Unmarshal([]byte(list), &texts) != nil {
		return nil
	}
	return texts
}

// ignored lists the paths that an object notes.
type ignored []objectpath.Path

func ignoredIn(object *unstructured.Unstructured) (paths ignored) {
	for _, text := range ignoredTexts(object) {
		if path, err := objectpath.Parse(text); err == nil {
			if path[0].Name == "stringData" && object.GroupVersionKind().GroupKind() == kinds.Secret {
				path[0].Name = "data"
			}
			paths = append(paths, path)
		}
	}
	return paths
}

// IgnoresReplicas reports whether a manifest's object leaves even a count of zero to others.
func IgnoresReplicas(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc(ignoredIn(object), func(path objectpath.Path) bool { return path.Contains(objectpath.Fields("spec", "replicas")) })
}

// without returns a set of live's managed fields, less those at or below the paths.
func (paths ignored) without(set *fieldpath.Set, live *unstructured.Unstructured) *fieldpath.Set {
	if len(paths) == 0 {
		return set
	}
	return filter(set, func(field fieldpath.Path) bool {
		return !slices.ContainsFunc(paths, func(path objectpath.Path) bool { return covers(path, field, live.Object) })
	})
}

// covers reports whether a managed field of an object is at or below a path. The path may pick an item by
// another field than the list's key, so the item itself is looked at.
func covers(path objectpath.Path, field fieldpath.Path, object map[string]any) bool {
	if len(field) < len(path) {
		return false
	}
	for i, step := range path {
		if step.IsItem {
			if item, _ := valueAt(object, field[:i+1]); field[i].FieldName != nil || !step.Selects(item) {
				return false
			}
		} else if field[i].FieldName == nil || *field[i].FieldName != step.Name {
			return false
		}
	}
	return true
}

// shareIgnored gives desired the live state of its ignored fields, and reports whether it has any.
func shareIgnored(desired, live *unstructured.Unstructured) bool {
	paths := ignoredIn(desired)
	for _, path := range paths {
		_, isWanted := path.Item().Get(desired.Object)
		if _, exists := path.Item().Get(live.Object); !isWanted || !exists {
			continue // The field comes and goes with its item, such as a container.
		}
		if value, found := path.Get(live.Object); found {
			path.Set(desired.Object, runtime.DeepCopyJSONValue(value))
		} else {
			path.Remove(desired.Object)
		}
	}
	return len(paths) > 0
}

// Disown returns our entry of an object's managed fields without the ignored fields, and its index.
// The index is negative if we own none of them.
func Disown(live *unstructured.Unstructured) (entry metav1.ManagedFieldsEntry, index int, err error) {
	paths := ignoredIn(live)
	if len(paths) == 0 {
		return entry, -1, nil
	}
	for i, e := range parse(live) {
		if kept := paths.without(e.fields, live); e.applied() && !kept.Equals(e.fields) {
			e.fields = kept
			entries, err := owners{e}.encode()
			if len(entries) == 0 {
				return entry, -1, err
			}
			return entries[0], i, nil
		}
	}
	return entry, -1, nil
}
