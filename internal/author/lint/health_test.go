package lint_test

import (
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
)

func TestHealth(t *testing.T) {
	crd := func(description string) string {
		return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", `spec: {group: example.com, scope: Cluster, names: {kind: Widget}, versions: [{name: v1, served: true,
  schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {version: {type: string}, free: {type: object, x-kubernetes-preserve-unknown-fields: true},
    conditions: {type: array, description: `+description+`, items: {type: object, properties: {type: {type: string}, status: {type: string}}}}}}}}}}]}`)
	}
	widget := func(rules string, more ...string) string {
		return object("example.com/v1", "Widget", "w", "", append(more, "cvo.openshift.io/health: '"+rules+"'")...)
	}
	clusterOperator := func(versions string, annotations ...string) string {
		return object("config.openshift.io/v1", "ClusterOperator", "app", "spec: {}\nstatus: {versions: [{name: operator, version: 1.0.0}, "+versions+"]}", annotations...)
	}
	const ready, operand, report = `[{"condition": "Ready"}]`, `[{"operand": {"name": "db", "field": "status.version"}}]`, `cvo.openshift.io/report: "true"`
	withReady, reported, bare := crd("The known type is Ready"), clusterOperator("", report), object("example.com/v1", "Widget", "w", "")
	for name, c := range map[string]struct{ files, want []string }{
		"a rule":                        {files: []string{withReady, widget(ready), reported}},
		"an operand":                    {files: []string{withReady, widget(operand), clusterOperator("{name: db, version: 7.0.0}", report)}},
		"a free field":                  {files: []string{withReady, widget(`[{"field": "status.free.a.b", "good": [1]}]`), reported}},
		"suggested":                     {[]string{withReady, bare}, []string{"1:1 warning health|health: [{group: example.com, kind: Widget, condition: Ready}]"}},
		"declined":                      {files: []string{withReady, widget("[]")}},
		"no Ready condition":            {files: []string{crd("Any"), bare}},
		"its operator reports":          {files: []string{withReady, bare, clusterOperator("")}},
		"malformed":                     {[]string{withReady, widget("Ready"), reported}, []string{"1:3 error health|is not a JSON list"}},
		"no such field":                 {[]string{withReady, widget(`[{"field": "status.phase", "good": ["Up"]}]`), reported}, []string{"1:3 error health|reads status.phase"}},
		"no ClusterOperator":            {[]string{withReady, widget(ready)}, []string{`1:3 error health|no reported ClusterOperator "app"`}},
		"names another":                 {[]string{withReady, widget(ready, "cvo.openshift.io/cluster-operator: db"), reported}, []string{`1:3 error health|no reported ClusterOperator "db"`, "2:5 error cluster-operator|no object has health rules"}},
		"after its operator":            {[]string{withReady, reported, widget(ready)}, []string{"2:3 error health|ordered after its ClusterOperator"}},
		"an operand that is not listed": {[]string{withReady, widget(operand), reported}, []string{"1:3 error health|names the operand db"}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, lint.Run(release("", c.files...), lint.Options{}).Findings, c.want...) })
	}
}
