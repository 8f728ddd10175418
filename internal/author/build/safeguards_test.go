package build_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/safeguard"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestSafeguardsAreStoredAndInherited(t *testing.T) {
	files := platform()
	files["release.yaml"] = header + "version: 1.1.0\nreversibleTo: [1.0.0]\ncomponents: [{name: db, namespace: db, deadline: 1h30m}]\n"
	base, _ := load(t, files, nil)
	for file, want := range map[string]string{
		"channels: [fast]":                         "[1.0.0] map[db:1h30m]",
		"reversibleTo: []":                         "[] map[db:1h30m]",
		"version: 1.2.0":                           "[] map[db:1h30m]",
		"components: [{name: web, deadline: 90s}]": "[] map[db:1h30m web:90s]",
	} {
		files["release.yaml"] = header + file
		_, loaded := load(t, files, base.FS())
		declared, err := safeguard.Declared(loaded)
		if testenv.Must(t, err); fmt.Sprint(declared.ReversibleTo, declared.Deadlines) != want {
			t.Errorf("%s gives %+v, want %s", file, declared, want)
		}
	}
	for file, want := range map[string]string{
		"reversibleTo: [1.0.x]":                    "release.yaml:3: reversibleTo[0]",
		"version: 1.0.0\nreversibleTo: [1.0.0]":    "not this one",
		"version: 1.0.0\nreversibleTo: [9.0.0]":    "a later one",
		"components: [{name: db, deadline: 1.5h}]": "components[0].deadline",
		"components: [{name: db, deadline: 0s}]":   "components[0].deadline",
	} {
		files["release.yaml"] = header + file
		if _, err := mustBuild(files, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %q", file, err, want)
		}
	}
}
