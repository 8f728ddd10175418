package lint_test

import (
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
)

func TestTheRunAnnotation(t *testing.T) {
	const run = names.RunAnnotation + ": "
	job := func(annotations ...string) string { return object("batch/v1", "Job", "default/a", "", annotations...) }
	for name, c := range map[string]struct {
		manifest string
		want     []string
	}{
		"one value":    {job(run + "always"), nil},
		"a list":       {job(run + "'update, rollback'"), nil},
		"Helm's word":  {job(run + "upgrade"), []string{`0:3 error annotation|"upgrade": write install, update`}},
		"empty":        {job(run + "''"), []string{"0:3 error annotation|write install, update"}},
		"misspelt":     {job("cvo.openshift.io/runs: always"), []string{"0:3 warning annotation|means nothing"}},
		"another kind": {configMap("default/a", "", run+"always"), []string{"0:3 error annotation|only for a Job"}},
		"create-only":  {job(run+"install", names.CreateOnlyAnnotation+": 'true'"), []string{"0:3 error annotation|cannot be create-only"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, lint.Run(release("", c.manifest), lint.Options{}).Findings, c.want...) })
	}

	files := release("")
	files["release-manifests/0000_00_early_a.yaml"] = &fstest.MapFile{Data: []byte(job(run + "always"))}
	expect(t, lint.Run(files, lint.Options{}).Findings, "0000_00_early_a.yaml:3 error annotation|run level after 00")

	files = release("", job(run+"always"))
	files["manifests/0000_00_own_a.yaml"] = &fstest.MapFile{Data: []byte(configMap("default/b", ""))}
	expect(t, lint.Run(files, lint.Options{}).Findings, "0:3 error annotation|its operator would ignore that")
}
