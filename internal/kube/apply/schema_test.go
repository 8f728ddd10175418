package apply

import (
	"encoding/json"
	"errors"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const strayFields = `{"a.b":1,"spec":{"list":[{"name":"x]","stray":1},{"name":"y","stray":2}]}}`

func dropFrom(t *testing.T, path string) (rest string, dropped bool) {
	var object map[string]any
	if err := json.Unmarshal([]byte(strayFields), &object); err != nil {
		t.Fatal(err)
	}
	dropped = dropField(object, path)
	data, _ := json.Marshal(object)
	return string(data), dropped
}

func TestDropField(t *testing.T) {
	for path, want := range map[string]string{
		".a.b":                        `{"spec":{"list":[{"name":"x]","stray":1},{"name":"y","stray":2}]}}`,
		`.spec.list[name="x]"].stray`: `{"a.b":1,"spec":{"list":[{"name":"x]"},{"name":"y"}]}}`,
		".spec.list[1].stray":         `{"a.b":1,"spec":{"list":[{"name":"x]"},{"name":"y"}]}}`,
		".spec.lis":                   strayFields,
	} {
		if got, _ := dropFrom(t, path); got != want {
			t.Errorf("without %s it is %s", path, got)
		}
	}
}

func TestUnknownFieldsInTheWordsOfOldAndNewServers(t *testing.T) {
	for _, object := range []string{"", " (a/b; /v1, Kind=ConfigMap)"} {
		err := apierrors.NewInternalError(errors.New(schemaMismatchPrefix + object + ": .spec.stray: field not declared in schema"))
		if got := unknownFields(err); len(got) != 1 || got[0] != ".spec.stray" {
			t.Errorf("%v: got %q", err, got)
		}
	}
}

// apply tries again for as long as a field is dropped, so each drop must shrink the object.
func FuzzDropField(f *testing.F) {
	f.Add(`.spec.list[name="x]"].stray`)
	f.Add(`.spec.list["\`)
	f.Fuzz(func(t *testing.T, path string) {
		if rest, dropped := dropFrom(t, path); dropped != (len(rest) < len(strayFields)) {
			t.Errorf("dropped is %t, and %s is left", dropped, rest)
		}
	})
}
