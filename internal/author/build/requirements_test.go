package build_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/build"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func withRequires(requires string) map[string]string {
	files := platform()
	files["release.yaml"] += "requires: " + requires + "\n"
	return files
}

func TestRequirements(t *testing.T) {
	built, r := load(t, withRequires("{kubernetes: {min: '1.30'}, apis: [{"+databases+"version: v1}, {"+databases+"version: v2}, {version: v1, kind: Pod}]}"), nil)
	declared, err := requirement.Declared(r)
	testenv.Must(t, err)
	if got := fmt.Sprint(declared.WithoutShipped(r.Manifests)); got != "{1.30 or later [example.com/v2 Database v1 Pod]}" {
		t.Errorf("besides what it ships, the release requires %s", got)
	}
	for file, want := range map[string]string{"": fmt.Sprint(declared), "requires: {}": fmt.Sprint(requirement.Requirements{})} {
		_, rebuilt := load(t, map[string]string{"release.yaml": header + file}, built.FS())
		if got, err := requirement.Declared(rebuilt); err != nil || fmt.Sprint(got) != want {
			t.Errorf("rebuilt with %q, it requires %v: %v", file, got, err)
		}
	}
	for requires, want := range map[string]string{
		"{kubernetes: {min: 1.30}}":  "release.yaml:9: requires.kubernetes.min: want text, in quotes",
		"{kubernetes: '>=1.30'}":     "requires.kubernetes: want a mapping",
		"{apis: [{kind: Database}]}": "requires.apis[0].version:",
	} {
		if _, err := mustBuild(withRequires(requires), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", requires, err, want)
		}
	}
}

func TestAnOperatorThatWouldIgnoreRulesOrRequirements(t *testing.T) {
	old := fstest.MapFS{"0000_00_settings.yaml": {Data: []byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: updatesettings.cvo.openshift.io},
  spec: {names: {kind: UpdateSettings}, versions: [{name: v1alpha1, schema: {openAPIV3Schema: {properties: {spec: {properties: {parameters: {}}}}}}}]}}`)}}
	for _, rest := range []string{"components: [{name: data, health: [{" + databases + "condition: Ready}]}]", "components: [{name: data}]\nrequires: {kubernetes: {min: '1.30'}}"} {
		spec, err := build.ParseSpec("release.yaml", []byte(header+"version: 1.0.0\n"+rest))
		testenv.Must(t, err)
		sources := fstest.MapFS{"data/all.yaml": {Data: []byte(withRules("")["data/all.yaml"])}}
		if _, err := build.Build(t.Context(), build.Input{Spec: spec, Sources: sources, Operator: old}); err == nil || !strings.Contains(err.Error(), "would ignore them; give a newer --operator-image") {
			t.Errorf("%s: got %v", rest, err)
		}
	}
}
