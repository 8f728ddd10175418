package capture

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

// restorer puts into an object that is to be written what the write would otherwise take from the live one.
// It compares the live object with the result of the write, so that the server's defaults cancel out. It is pure.
type restorer struct {
	// estimated is set if that result is not the server's, so that a value may differ only in its spelling.
	estimated bool
	// doubts are in the order in which to settle them.
	doubts []doubt
	// confidential are the paths that differ, and whose values must not be written down.
	confidential []string
}

// doubt is a field that was copied from the live object, and that the server may have filled in.
type doubt struct {
	parent map[string]any
	key    string
	// instead is the manifest's value, if it has one.
	instead any
	// ifEmptied, if set, limits the doubt to a map that has lost all its fields. It has them again if the map is needed.
	ifEmptied map[string]any
}

// object returns a copy of given, which a write would turn from live into after, changed so that it keeps live as it is.
func (r *restorer) object(given, after, live *unstructured.Unstructured) *unstructured.Unstructured {
	wanted := given.DeepCopy()
	has, gets := redact.Mark(live.Object), redact.Mark(after.Object)
	for _, section := range []string{"labels", "annotations"} {
		entries, _ := asMap(wanted.Object["metadata"])[section].(map[string]any)
		// What the release adds here is no loss.
		for key, value := range asMap(asMap(has["metadata"])[section]) {
			if entries[key] != nil && !IsBookkeeping(key) {
				r.field(below("metadata."+section, key), entries, key, asMap(asMap(gets["metadata"])[section])[key], value)
			}
		}
	}
	for _, fields := range []map[string]any{has, gets} {
		for _, name := range []string{"apiVersion", "kind", "metadata", "status"} {
			delete(fields, name)
		}
		if live.GroupVersionKind().GroupKind() == kinds.CRD {
			// Another schema is another version of the component, and a patch would hold it back for good.
			delete(asMap(fields["spec"]), "versions")
		}
	}
	r.fields("", wanted.Object, gets, has)
	return wanted
}

func asMap(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

var plainKey = regexp.MustCompile(`^[\w-]+$`)

// below returns the path of a map's field, as ignoredFields takes it.
func below(path, key string) string {
	switch {
	case key == redact.Placeholder:
		return path // It stands for keys that are hidden too.
	case !plainKey.MatchString(key):
		return path + `["` + key + `"]`
	case path == "":
		return key
	}
	return path + "." + key
}

func (r *restorer) fields(path string, wanted, after, live map[string]any) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(after)), maps.Keys(live))
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		r.field(below(path, key), wanted, key, after[key], live[key])
	}
}

// field changes one field of a map of wanted.
func (r *restorer) field(path string, parent map[string]any, key string, after, live any) {
	given := parent[key]
	liveFields, isMap := live.(map[string]any)
	liveItems, isList := live.([]any)
	switch {
	case reflect.DeepEqual(after, live):
	case live == nil:
		if !isConfidential(after) {
			delete(parent, key)
		}
	case isMap && asMap(given) != nil:
		r.fields(path, asMap(given), asMap(after), liveFields)
	case isMap:
		fields, first := map[string]any{}, len(r.doubts)
		if r.fields(path, fields, asMap(after), liveFields); len(fields) > 0 || len(liveFields) == 0 {
			// Some defaults come only with the whole map, so that is doubted before its fields too.
			parent[key], r.doubts = fields, slices.Insert(r.doubts, first, doubt{parent: parent, key: key})
			r.doubts = append(r.doubts, doubt{parent: parent, key: key, ifEmptied: runtime.DeepCopyJSON(fields)})
		}
	case isConfidential(live), holdsPassword(live) && (!isList || !allNamed(liveItems)):
		r.confidential = append(r.confidential, path)
	case isList:
		givenItems, _ := given.([]any)
		afterItems, _ := after.([]any)
		if parent[key] = r.items(path, givenItems, afterItems, liveItems); given == nil {
			r.doubts = append(r.doubts, doubt{parent: parent, key: key})
		}
	default:
		if parent[key] = live; given == nil && key != "name" || r.estimated {
			r.doubts = append(r.doubts, doubt{parent: parent, key: key, instead: given})
		}
	}
}

// items returns a list with live's items in their order, each as the manifest has it as far as that will do.
func (r *restorer) items(path string, given, after, live []any) []any {
	items := make([]any, len(live))
	for i, item := range live {
		fields, isMap := item.(map[string]any)
		if !isMap {
			items[i] = runtime.DeepCopyJSONValue(item)
			continue
		}
		wanted, written := map[string]any{}, map[string]any{}
		if j := counterpart(live, i, after); j >= 0 {
			if k := counterpart(after, j, given); k >= 0 && asMap(given[k]) != nil {
				wanted, written = asMap(runtime.DeepCopyJSONValue(given[k])), asMap(after[j])
			}
		}
		if allNamed(live) {
			r.fields(path+`[name="`+fields["name"].(string)+`"]`, wanted, written, fields)
		} else {
			r.fields(path, wanted, written, fields)
		}
		items[i] = wanted
	}
	return items
}

// counterpart returns the index among others of what stands for a list's item, or -1. That is the item with
// its name, or an equal one, or in lists of one length the one in its place.
func counterpart(items []any, i int, others []any) int {
	name := asMap(items[i])["name"]
	isNamesake := func(other any) bool { return name != nil && reflect.DeepEqual(asMap(other)["name"], name) }
	isOnly := func(list []any) bool {
		return !slices.ContainsFunc(list[slices.IndexFunc(list, isNamesake)+1:], isNamesake)
	}
	if name != nil && isOnly(items) && isOnly(others) {
		return slices.IndexFunc(others, isNamesake)
	}
	if j := slices.IndexFunc(others, func(other any) bool { return reflect.DeepEqual(other, items[i]) }); j >= 0 || len(items) != len(others) {
		return j
	}
	return i
}

// addDoubts doubts every field within a value.
func (r *restorer) addDoubts(value any) {
	items, _ := value.([]any)
	for _, item := range items {
		r.addDoubts(item)
	}
	for _, key := range slices.Sorted(maps.Keys(asMap(value))) {
		r.addDoubts(asMap(value)[key])
		r.doubts = append(r.doubts, doubt{parent: asMap(value), key: key})
	}
}

// isConfidential reports whether a part of a marked object has anything hidden.
func isConfidential(value any) bool {
	switch v := value.(type) {
	case redact.Hidden:
		return true
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), isConfidential)
	case []any:
		return slices.ContainsFunc(v, isConfidential)
	}
	return false
}

// holdsPassword reports whether a value has a URL with a password.
func holdsPassword(value any) (found bool) {
	yamlpath.Strings(map[string]any{"": value}, func(_ yamlpath.Path, text string) string {
		found = found || redact.URLs(text) != text
		return text
	})
	return found
}

// allNamed reports whether a path can tell a list's items apart by their names.
func allNamed(items []any) bool {
	seen := map[string]bool{}
	for _, item := range items {
		name, _ := asMap(item)["name"].(string)
		if name == "" || seen[name] || strings.Contains(name, `"`) {
			return false
		}
		seen[name] = true
	}
	return true
}
