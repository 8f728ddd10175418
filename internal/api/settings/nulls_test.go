package settings

import (
	"encoding/json"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestRemovalsInPatches(t *testing.T) {
	spec := func(patch string) string {
		return `{"apiVersion":"v1","kind":"UpdateSettings","spec":{"patches":[{"name":"fix","patch":` + patch + `}]}}`
	}
	for name, c := range map[string]struct{ stored, applied, want string }{
		"a null that was kept":  {`{"a":null}`, ``, `{"a":null}`},
		"the directive":         {`{"a":{"$patch":"delete"},"b":[{"$patch":"delete","name":"x"}]}`, ``, `{"a":null,"b":[{"$patch":"delete","name":"x"}]}`},
		"a null that was lost":  {`{"b":[{"c":1}]}`, `{"a":null,"b":[{"c":1,"d":null}]}`, `{"a":null,"b":[{"c":1,"d":null}]}`},
		"edited since applying": {`{"b":2}`, `{"a":null,"b":1}`, `{"b":2}`},
	} {
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON([]byte(spec(c.stored))); err != nil {
			t.Fatal(err)
		}
		object.SetAnnotations(map[string]string{corev1.LastAppliedConfigAnnotation: spec(c.applied)})
		decoded, err := Decode(object)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(decoded.Spec.Patches[0].Fields()); string(got) != c.want {
			t.Errorf("%s gives %s, want %s", name, got, c.want)
		}
	}
}

func TestANullParameterIsNotSet(t *testing.T) {
	decoded, err := Decode(&unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"parameters": map[string]any{"a": nil}}}})
	if err != nil || !decoded.Spec.IsZero() {
		t.Errorf("the parameters are %q: %v", decoded.Spec.Parameters, err)
	}
}
