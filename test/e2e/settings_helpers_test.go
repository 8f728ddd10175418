package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const settingsApplied = cvstatus.SettingsApplied

// settingsFile writes UpdateSettings with the fields of a spec, and returns the file's path.
func settingsFile(t *testing.T, spec string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "settings.yaml")
	content := "apiVersion: cvo.openshift.io/v1alpha1\nkind: UpdateSettings\nmetadata: {name: cluster}\nspec: {" + spec + "}\n"
	testenv.Must(t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

// set applies settings with the real oc, and waits until SettingsApplied speaks of them with a status and texts.
func (w *world) set(t *testing.T, spec string, status configv1.ConditionStatus, texts ...string) *configv1.ClusterVersion {
	t.Helper()
	generation := w.OC(t, "apply", "-f", settingsFile(t, spec), "-o", "jsonpath={.metadata.generation}")
	return w.Condition(t, settingsApplied, status, append(texts, "Generation "+generation+" ")...)
}

// The objects of the shop's release, in the order of their run levels.
const (
	shopConfig doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: config}}"
	shopThing  doc = "{apiVersion: test.example.com/v1, kind: Widget, metadata: {name: thing}}"
	shopAPI    doc = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}}"
	shopWeb    doc = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}"
	shopSearch doc = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: search}}"
	shopIndex  doc = "{apiVersion: test.example.com/v1, kind: Widget, metadata: {name: index}}"
	shopDebug  doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: debug}}"

	mainContainer = ".spec.template.spec.containers[0]"
)

// buildShop builds a release with parameters and optional components, and returns its directory. Its
// images depend on the version. more is further parameters, each with a comma after it.
func buildShop(t *testing.T, version, more string) string {
	t.Helper()
	workload := func(name string) doc {
		return docf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: "${cvo.replicas}", selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: "registry.example.com/%[1]s@sha256:%[2]s", args: [--serve],
    resources: {requests: {cpu: 10m}}, env: [{name: URL, value: "https://%[1]s.${cvo.domain}"}, {name: MODE, value: fast}]}]}}}}`,
			name, fmt.Sprintf("%064x", name+version))
	}
	sources := t.TempDir()
	for component, docs := range map[string][]doc{
		"base": {
			crdDoc("Widget", "", "v1"), customDoc("Widget", "v1", `size: "${cvo.replicas}"`),
			configMapDoc("config", "", `domain: "${cvo.domain}", script: "echo ${HOME} $${cvo.domain}", version: `+version), configMapDoc("dashboard", "", "a: b"),
		},
		"api":    {workload("api"), "{apiVersion: v1, kind: Service, metadata: {name: api}, spec: {selector: {app: api, track: stable}, ports: [{port: 80}]}}"},
		"web":    {workload("web")},
		"search": {workload("search"), shopIndex},
		"debug":  {shopDebug},
	} {
		var file strings.Builder
		for _, d := range docs {
			file.WriteString("---\n" + string(d) + "\n")
		}
		testenv.Must(t, os.Mkdir(filepath.Join(sources, component), 0o755))
		testenv.Must(t, os.WriteFile(filepath.Join(sources, component, "all.yaml"), []byte(file.String()), 0o644))
	}
	return buildRelease(t, sources, fmt.Sprintf(`apiVersion: cvo.openshift.io/v1
kind: Release
version: %s
parameters: [%s {name: domain, type: string}, {name: replicas, type: integer, default: 1}]
components:
- {name: base, namespace: %[3]s}
- {name: api, namespace: %[3]s}
- {name: web, namespace: %[3]s}
- {name: search, namespace: %[3]s, optional: true}
- {name: debug, namespace: %[3]s, optional: true, enabled: false}
`, version, more, platform))
}
