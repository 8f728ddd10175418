package ownership

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// valueAt returns what an object has at a path of its managed fields.
func valueAt(value any, path fieldpath.Path) (any, bool) {
	for _, element := range path {
		if element.FieldName != nil {
			fields, _ := value.(map[string]any)
			child, found := fields[*element.FieldName]
			if value = child; !found {
				return nil, false
			}
			continue
		}
		items, _ := value.([]any)
		i := slices.IndexFunc(items, func(item any) bool { return selects(element, item) })
		if i < 0 {
			return nil, false
		}
		value = items[i]
	}
	return value, true
}

// Remove takes a named field out of an object.
func Remove(object *unstructured.Unstructured, path fieldpath.Path) {
	parent, _ := valueAt(object.Object, path[:len(path)-1])
	if fields, ok := parent.(map[string]any); ok && path[len(path)-1].FieldName != nil {
		delete(fields, *path[len(path)-1].FieldName)
	}
}

// expand returns the paths in a value that match a pattern, in which "*" stands for every key of a
// map and every named item of a list.
func expand(value any, at fieldpath.Path, pattern []string) (paths []fieldpath.Path) {
	if len(pattern) == 0 {
		return []fieldpath.Path{at.Copy()}
	}
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			if pattern[0] == "*" || pattern[0] == name {
				paths = append(paths, expand(child, append(at, fieldpath.FieldNameElement(name)), pattern[1:])...)
			}
		}
	case []any:
		for _, item := range v {
			fields, _ := item.(map[string]any)
			if name, named := fields["name"].(string); named && pattern[0] == "*" {
				paths = append(paths, expand(item, append(at, fieldpath.KeyElementByFields("name", name)), pattern[1:])...)
			}
		}
	}
	return paths
}
