package plan

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

// Field is a place in an object that changes. From is nil for an addition, and To for a removal.
type Field struct {
	Path string `json:"path"`
	From any    `json:"from,omitempty"`
	To   any    `json:"to,omitempty"`

	// harmless is set if an install only names the same images by digest there, or adds what every release does.
	harmless bool
}

var (
	plainKey = regexp.MustCompile(`^[\w-]+$`)
)

// diff lists what differs between two states of an object, with secrets hidden. before is nil for a new one.
func diff(before, after *unstructured.Unstructured) []Field {
	d := differ{}
	from, to := content(before), content(after)
	if before == nil {
		from["metadata"] = map[string]any{}
	}
	d.walk("", from, to)
	return d.fields
}

// content returns the fields to compare, with confidential values marked. It leaves out those that
// the server sets, and our label.
func content(object *unstructured.Unstructured) map[string]any {
	if object == nil {
		return map[string]any{}
	}
	fields := redact.Mark(object.Object)
	metadata, _ := fields["metadata"].(map[string]any)
	kept := map[string]any{}
	for _, name := range []string{"labels", "annotations", "ownerReferences", "finalizers"} {
		value := metadata[name]
		if entries, ok := value.(map[string]any); ok {
			entries = maps.Clone(entries)
			delete(entries, names.ManagedLabel)
			delete(entries, "deprecated.daemonset.template.generation")
			if value = entries; len(entries) == 0 {
				continue
			}
		}
		kept[name] = value
	}
	fields["metadata"] = kept
	for _, name := range []string{"apiVersion", "kind", "status"} {
		delete(fields, name)
	}
	return fields
}

type differ struct{ fields []Field }

func within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (d *differ) walk(path string, from, to any) {
	if reflect.DeepEqual(from, to) {
		return
	}
	fromMap, fromIsMap := from.(map[string]any)
	toMap, toIsMap := to.(map[string]any)
	// A map that comes or goes is shown whole, unless it has hidden values, whose keys get a line each.
	if fromIsMap && toIsMap || from == nil && hasHidden(toMap) || to == nil && hasHidden(fromMap) {
		keys := slices.AppendSeq(slices.Collect(maps.Keys(fromMap)), maps.Keys(toMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			below := path + "[" + strconv.Quote(key) + "]"
			if plainKey.MatchString(key) {
				below = strings.TrimPrefix(path+"."+key, ".")
			}
			d.walk(below, fromMap[key], toMap[key])
		}
		return
	}
	if !d.walkNamed(path, from, to) {
		d.fields = append(d.fields, Field{Path: path, From: conceal(from), To: conceal(to)})
	}
}

// walkNamed compares two lists item by item, if the items have names and keep their order.
func (d *differ) walkNamed(path string, from, to any) bool {
	fromNames, fromItems := named(from)
	toNames, toItems := named(to)
	shared := func(names []string, others map[string]any) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return others[name] == nil })
	}
	if fromNames == nil || toNames == nil || !slices.Equal(shared(fromNames, toItems), shared(toNames, fromItems)) {
		return false
	}
	for _, name := range toNames {
		if fromItems[name] == nil {
			fromNames = append(fromNames, name)
		}
	}
	for _, name := range fromNames {
		d.walk(path+"["+name+"]", fromItems[name], toItems[name])
	}
	return true
}

// named returns nil unless a value is a list whose items each have a name of their own.
func named(value any) (names []string, byName map[string]any) {
	items, _ := value.([]any)
	byName = map[string]any{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		name, _ := fields["name"].(string)
		if name == "" || byName[name] != nil {
			return nil, nil
		}
		names, byName[name] = append(names, name), item
	}
	return names, byName
}

func hasHidden(fields map[string]any) bool {
	for _, value := range fields {
		_, isHidden := value.(redact.Hidden)
		if child, _ := value.(map[string]any); isHidden || hasHidden(child) {
			return true
		}
	}
	return false
}

// conceal replaces marked values, and the password of any URL, such as that of an injected proxy.
func conceal(value any) any {
	switch v := value.(type) {
	case redact.Hidden:
		return redact.Placeholder
	case string:
		return redact.URLs(v)
	case map[string]any:
		copied := make(map[string]any, len(v))
		for key, child := range v {
			copied[key] = conceal(child)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, child := range v {
			copied[i] = conceal(child)
		}
		return copied
	}
	return value
}

func touches(fields []Field, path string) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return within(f.Path, path) })
}

// overlaps reports whether some field is at, above or below a path.
func overlaps(fields []Field, path string) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return within(f.Path, path) || within(path, f.Path) })
}

// restarts reports whether a change replaces a workload's pods.
func restarts(after *unstructured.Unstructured, fields []Field) bool {
	kind := after.GroupVersionKind().GroupKind()
	strategy, _, _ := unstructured.NestedString(after.Object, "spec", "updateStrategy", "type")
	paused, _, _ := unstructured.NestedBool(after.Object, "spec", "paused")
	return kinds.Of(kind).WorkloadResource != "" &&
		strategy != "OnDelete" && !paused && !workload.Stopped(after) && touches(fields, "spec.template")
}
