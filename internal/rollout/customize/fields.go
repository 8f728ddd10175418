package customize

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
	kjson "sigs.k8s.io/json"
)

// builtIn returns an empty object of a kind whose Go type tells its fields and how its lists merge, or nil.
func builtIn(gvk schema.GroupVersionKind) runtime.Object {
	object, _ := scheme.Scheme.New(gvk)
	return object
}

// checkFields returns an error if a part of an object of a built-in kind, such as a patch, has a field that
// the kind lacks or a value of the wrong type.
func checkFields(gvk schema.GroupVersionKind, content map[string]any) error {
	typed := builtIn(gvk)
	if typed == nil {
		return nil
	}
	raw, err := json.Marshal(content)
	if err != nil {
		return err
	}
	strict, err := kjson.UnmarshalStrict(raw, typed, kjson.DisallowUnknownFields)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		got, _, _ := strings.Cut(mistyped.Value, " ") // A number is followed by its value.
		return fmt.Errorf("%s takes %s, not this %s", mistyped.Field, mistyped.Type, got)
	}
	for _, err := range strict {
		// The directives of a strategic merge patch start with a dollar sign.
		if field, ok := errors.AsType[kjson.FieldError](err); ok && !strings.Contains(field.FieldPath(), "$") {
			return fmt.Errorf("a %s has no field %s", gvk.Kind, field.FieldPath())
		}
	}
	return err
}
