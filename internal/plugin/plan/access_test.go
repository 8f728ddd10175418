package plan

import (
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
)

func TestCovers(t *testing.T) {
	for name, c := range map[string]struct {
		stored, given any
		want          bool
	}{
		"a default is added":       {map[string]any{"a": "b", "c": "d"}, map[string]any{"a": "b"}, true},
		"a value differs":          {"a", "b", false},
		"an empty value is absent": {nil, "", true},
		"a hidden value differs":   {redact.Placeholder, redact.Placeholder, false},
	} {
		if covers(c.stored, c.given) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}
