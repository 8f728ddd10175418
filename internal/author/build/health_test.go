package build_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// withRules returns sources whose component data has only a Database, and more fields.
func withRules(fields string) map[string]string {
	files := platform()
	files["release.yaml"] += "- {name: data, namespace: db, " + fields + "}\n"
	files["data/all.yaml"] = "{apiVersion: example.com/v1, kind: Database, metadata: {name: orders}, spec: {imageName: 'example.com/engine:7.1'}}"
	return files
}

const databases = "group: example.com, kind: Database, "

func TestHealthRules(t *testing.T) {
	built, r := load(t, withRules("operands: [{name: engine}], health: [{"+databases+"condition: Ready, operand: {name: engine, field: status.image}}, "+
		"{"+databases+"name: orders, operand: {name: schema, field: status.schema, version: '12'}}]"), nil)
	for _, f := range built.Lint(lint.Options{}) {
		if strings.Contains(f.String(), "data") && f.Check != "missing-field" {
			t.Error(f)
		}
	}
	const want = `[{"condition":"Ready","operand":{"name":"engine","field":"status.image"}},{"operand":{"name":"schema","field":"status.schema"}}]`
	if got, _ := find(t, r, "Database", "orders").Annotation(names.HealthAnnotation); got != want {
		t.Errorf("the rules are %s", got)
	}
	if _, has := find(t, r, "Database", "main").Annotation(names.HealthAnnotation); has {
		t.Error("another component's object got the rules")
	}
	if got := string(find(t, r, "ClusterOperator", "data").JSON()); !strings.Contains(got, `{"name":"engine","version":"7.1.0"},{"name":"schema","version":"12"}`) {
		t.Errorf("the ClusterOperator is %s", got)
	}

	var spec settings.Spec
	testenv.Must(t, yaml.Unmarshal([]byte("patches: [{name: fix, allowImageChange: true, target: {kind: Database, name: orders}, patch: {spec: {imageName: 'example.com/engine:fix'}}}]"), &spec))
	patched, err := customize.Apply(r, r.Manifests, r.Manifests, spec.Customization)
	testenv.Must(t, err)
	r.Manifests = patched.Applied
	if got := string(find(t, r, "ClusterOperator", "data").JSON()); !strings.Contains(got, `{"name":"engine","version":"example.com/engine:fix"}`) {
		t.Errorf("with a patched image, the ClusterOperator is %s", got)
	}
}

func TestHealthRulesThatAreRefused(t *testing.T) {
	for rule, want := range map[string]string{
		"kind: Database, condition: Ready":                "release.yaml:9: components[2].health[0]: it matches no object of data",
		databases + "name: main, condition: Ready":        "it matches no object",
		databases + "conditions: Ready":                   "health[0].conditions: there is no such field",
		databases + "field: spec.size, good: [1]":         "health[0].field: \"spec.size\" is not a path to a value in status",
		databases + "field: status.a, good: a":            "want a list",
		"group: batch, kind: Job, condition: Ready":       "awaited already",
		databases + "operand: {name: a, field: status.a}": "give the version that is wanted",
	} {
		if _, err := mustBuild(withRules("health: [{"+rule+"}]"), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rule, err, want)
		}
	}
	files := withRules("health: [{" + databases + "condition: Ready}]")
	files["data/operator.yaml"] = "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: data}}"
	if _, err := mustBuild(files, nil); err == nil || !strings.Contains(err.Error(), "written by its own operator") {
		t.Errorf("with a ClusterOperator of its own: %v", err)
	}
}

func TestAControllerThatComesLater(t *testing.T) {
	files := withRules("")
	files["release.yaml"] = header + "version: 1.0.0\ncomponents:\n- {name: data, namespace: db, health: [{" + databases + "condition: Ready}]}\n- {name: db, namespace: db}\n"
	if built, _ := load(t, files, nil); !strings.Contains(strings.Join(built.Notes, "\n"), "put db first") {
		t.Errorf("the notes are %q", built.Notes)
	}
}
