package apply

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// unmet returns the paths at which the server's reply lacks what was asked for. The server accepts
// such writes in silence when a feature gate is off, or when admission or the kind's own logic overrides them.
func unmet(path string, asked, stored any) (paths []string) {
	switch want := asked.(type) {
	case map[string]any:
		have, _ := stored.(map[string]any)
		for name, child := range want {
			if !isStored(child, have[name]) {
				paths = append(paths, unmet(path+"."+name, child, have[name])...)
			}
		}
		if have == nil && len(paths) > 0 {
			return []string{path}
		}
	case []any:
		have, _ := stored.([]any)
		for i, item := range want {
			paths = append(paths, unmetItem(path, i, item, have)...)
		}
		if have == nil && len(paths) > 0 {
			return []string{path}
		}
	default:
		if !isStored(asked, stored) {
			return []string{path}
		}
	}
	return paths
}

// unmetItem looks for an item anywhere in a list, to which others may have added.
func unmetItem(path string, i int, item any, stored []any) []string {
	isMet := func(other any) bool { return len(unmet("", item, other)) == 0 }
	if i < len(stored) && isMet(stored[i]) || slices.ContainsFunc(stored, isMet) {
		return nil
	}
	name, named := nameOf(item)
	if !named {
		path = fmt.Sprintf("%s[%d]", path, i)
	} else {
		path = fmt.Sprintf("%s[name=%q]", path, name)
		i = slices.IndexFunc(stored, func(other any) bool { have, _ := nameOf(other); return have == name })
	}
	if i < 0 || i >= len(stored) {
		return []string{path}
	}
	return unmet(path, item, stored[i])
}

func nameOf(item any) (string, bool) {
	fields, _ := item.(map[string]any)
	name, named := fields["name"].(string)
	return name, named
}

// isStored reports whether a scalar is stored, perhaps in the server's own spelling. An empty value
// asks for the default, and the server may leave out a zero.
func isStored(asked, stored any) bool {
	switch asked.(type) {
	case map[string]any, []any:
		return false
	}
	if asked == stored || asked == nil || asked == "" || asked == int64(0) || asked == false && stored == nil {
		return true
	}
	if stored == nil || value.Equals(value.NewValueInterface(asked), value.NewValueInterface(stored)) {
		return stored != nil
	}
	a, b := fmt.Sprint(asked), fmt.Sprint(stored)
	return sameAs(a, b, resource.ParseQuantity, resource.Quantity.Equal) ||
		sameAs(a, b, time.ParseDuration, func(x, y time.Duration) bool { return x == y }) ||
		sameAs(a, b, base64.StdEncoding.DecodeString, slices.Equal)
}

func sameAs[T any](a, b string, parse func(string) (T, error), equal func(T, T) bool) bool {
	x, errA := parse(a)
	y, errB := parse(b)
	return errA == nil && errB == nil && equal(x, y)
}

// unmetFields compares whole objects, and sorts the paths.
func unmetFields(asked, stored map[string]any) []string {
	metadata, _ := asked["metadata"].(map[string]any)
	asked, metadata = maps.Clone(asked), maps.Clone(metadata)
	delete(metadata, "resourceVersion")
	asked["metadata"] = metadata
	paths := unmet("", asked, stored)
	for i := range paths {
		paths[i] = paths[i][1:]
	}
	slices.Sort(paths)
	return paths
}
