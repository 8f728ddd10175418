package apply

import (
	"context"
	"reflect"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/ownership"
)

// clear writes a manifest that is valid alone but not once merged with what is live, such as a
// new strategy beside the old one's defaults. It sets the fields that the server complains of to
// exactly what the manifest has, then their parents, until a dry run passes. If none does, nothing
// is written.
func (w Writer) clear(ctx context.Context, desired, live *unstructured.Unstructured, refusal error) (*unstructured.Unstructured, error) {
	const maxRehearsals = 8
	merged, rehearsal, latest := ownership.Merge(live, desired), w, refusal
	rehearsal.DryRun = true
	for range maxRehearsals {
		changed := false
		for _, cause := range causes(latest) {
			changed = resetAround(merged.Object, desired.Object, splitField(cause.Field)) || changed
		}
		if !changed {
			break
		}
		object, err := rehearsal.update(ctx, merged, desired)
		switch {
		case apierrors.IsInvalid(err):
			latest = err
		case err != nil || w.DryRun:
			return object, err
		default:
			return w.update(ctx, merged, desired)
		}
	}
	return nil, latest
}

// splitField reads a validation error's path, such as spec.ports[1].name.
func splitField(field string) []string {
	if field == "<nil>" {
		return []string{"spec"} // A custom resource's oneOf gives no place.
	}
	return strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// resetAround resets the deepest field on a path in which merged differs from the manifest. It does
// not widen to a whole top-level section, which would take what autoscalers and injectors own.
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
