package apply

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/ownership"
)

// maxRehearsals bounds the dry runs in each search for the fields at fault.
const maxRehearsals = 200

// clear writes a manifest that is valid alone but not once merged with what is live, such as a new
// strategy beside the old one's defaults. It removes only the live fields that are at fault. If
// dry runs do not show which those are, nothing is written and the refusal stands.
func (w Writer) clear(ctx context.Context, desired, live *unstructured.Unstructured, refusal error) (Written, error) {
	whole := ownership.Merge(live, desired)
	merged, rehearsals := whole.DeepCopy(), 0
	rehearse := func() error {
		if rehearsals++; rehearsals > maxRehearsals {
			return errTooManyFields
		}
		_, err := w.rehearsal().update(ctx, merged, desired)
		return err
	}
	// First take away all around the fields that the server complains of, until it is content.
	err := refusal
	for apierrors.IsInvalid(err) {
		changed := false
		for _, cause := range causes(err) {
			changed = resetAround(merged.Object, desired.Object, splitField(cause.Field)) || changed
		}
		if !changed {
			return Written{}, refusal
		}
		err = rehearse()
	}
	// Then put back all that it allows.
	r := restorer{rehearse: rehearse, err: err}
	switch r.restore("", whole.Object, merged.Object); {
	case errors.Is(r.err, errTooManyFields):
		return Written{}, refusal
	case r.err != nil:
		return Written{}, r.err
	}
	object, err := w.update(ctx, merged, desired)
	return Written{Object: object, Cleared: r.cleared}, err
}

var errTooManyFields = errors.New("too many fields to try")

// restorer puts fields back one at a time, and keeps each with which a dry run still passes.
type restorer struct {
	rehearse func() error
	// cleared names those that stay out.
	cleared []string
	// err is the first error that is no verdict on a field. It ends the search.
	err error
}

func (r *restorer) passes() bool {
	if r.err != nil {
		return false
	}
	err := r.rehearse()
	if !apierrors.IsInvalid(err) {
		r.err = err
	}
	return err == nil
}

// restore adds to reduced, in place, what whole has beyond it.
func (r *restorer) restore(path string, whole, reduced map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(whole)) {
		at := strings.TrimPrefix(path+"."+name, ".")
		fields, isMap := whole[name].(map[string]any)
		if _, present := reduced[name]; !present {
			if reduced[name] = whole[name]; r.passes() {
				continue
			}
			// Only a part of it may be at fault.
			if reduced[name] = map[string]any{}; len(fields) < 2 || !r.passes() {
				delete(reduced, name)
				r.cleared = append(r.cleared, at)
				continue
			}
		}
		if kept, ok := reduced[name].(map[string]any); ok && isMap {
			r.restore(at, fields, kept)
		} else if items, isList := whole[name].([]any); isList {
			r.restoreItems(at, items, reduced, name)
		}
	}
}

// restoreItems is restore for the list parent[name]. Merge puts the manifest's items first.
func (r *restorer) restoreItems(path string, whole []any, parent map[string]any, name string) {
	kept, _ := parent[name].([]any)
	given := len(kept)
	for i, item := range whole {
		at := fmt.Sprintf("%s[%d]", path, i)
		if i < given {
			fields, _ := item.(map[string]any)
			if reduced, ok := kept[i].(map[string]any); ok {
				r.restore(at, fields, reduced)
			}
		} else if parent[name] = append(kept, item); r.passes() {
			kept = append(kept, item)
		} else {
			parent[name], r.cleared = kept, append(r.cleared, at)
		}
	}
}

// splitField reads a validation error's path, such as spec.ports[1].name.
func splitField(field string) []string {
	if field == "<nil>" {
		return []string{"spec"} // A custom resource's oneOf gives no place.
	}
	return strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// resetAround resets the deepest field on a path in which merged differs from the manifest. It
// resets a whole top-level section only if the path names no more than that.
func resetAround(merged, desired map[string]any, path []string) bool {
	if len(path) == 0 || path[0] == "metadata" || path[0] == "status" {
		return false
	}
	for depth := len(path); depth >= min(2, len(path)); depth-- {
		if reset(merged, desired, path[:depth]) {
			return true
		}
	}
	return false
}

func reset(merged, desired any, path []string) bool {
	switch have := merged.(type) {
	case map[string]any:
		want, _ := desired.(map[string]any)
		child, present := have[path[0]]
		wanted, isWanted := want[path[0]]
		switch {
		case len(path) > 1:
			return reset(child, wanted, path[1:])
		case !present || reflect.DeepEqual(child, wanted):
			return false
		case isWanted:
			have[path[0]] = runtime.DeepCopyJSONValue(wanted)
		default:
			delete(have, path[0])
		}
		return true
	case []any:
		// Merge puts the manifest's items first.
		want, _ := desired.([]any)
		i, err := strconv.Atoi(path[0])
		switch {
		case err != nil || i < 0 || i >= min(len(have), len(want)) || reflect.DeepEqual(have[i], want[i]):
			return false
		case len(path) > 1:
			return reset(have[i], want[i], path[1:])
		}
		have[i] = runtime.DeepCopyJSONValue(want[i])
		return true
	}
	return false
}
