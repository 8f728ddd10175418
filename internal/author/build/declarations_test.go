package build_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/install"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/build"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const shopFile = header + `version: 1.0.0
parameters:
- {name: domain, type: string}
- {name: replicas, type: integer, default: 2, minimum: 1}
- {name: resources, type: object, default: {limits: {memory: 1Gi}}}
- {name: extra, type: list, default: []}
- {name: policy, type: string, enum: [Fail, Ignore], default: Ignore}
components:
- {name: shop, namespace: shop, optional: true}
`

const shopManifests = `apiVersion: apps/v1
kind: Deployment
metadata: {name: api, labels: {size: "${cvo.replicas:text}"}}
spec:
  replicas: ${cvo.replicas}
  template:
    spec:
      tolerations: ${cvo.extra}
      containers:
      - name: main
        image: team/api:1.2.0
        readinessProbe: {tcpSocket: {port: 80}}
        resources: ${cvo.resources}
        env: ${cvo.extra}
        args:
        - --self=team/api:1.2.0,https://shop.${cvo.domain}/$${cvo.domain}
        - ${cvo.domain}/team/api:1.2.0
        - team/api:1.2.0-${cvo.domain}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: api}
webhooks:
- {name: a.example.com, failurePolicy: "${cvo.policy}", rules: [{apiGroups: [""], operations: [CREATE], resources: [pods]}]}
`

func shop() map[string]string {
	return map[string]string{"release.yaml": shopFile, "shop/all.yaml": shopManifests}
}

func TestPlaceholdersReachTheClusterUnharmed(t *testing.T) {
	built, loaded := load(t, shop(), nil)
	if findings := built.Lint(lint.Options{}); len(findings) > 0 {
		t.Errorf("lint found %v", findings)
	}
	selected := loaded.Select(payload.Filter{Profile: payload.DefaultProfile})
	result, err := customize.Apply(loaded, selected, selected, settings.Customization{Parameters: map[string]json.RawMessage{"domain": []byte(`"eu"`), "replicas": []byte("3")}})
	testenv.Must(t, err)
	var all []byte
	for _, m := range result.Changed {
		all = append(all, m.JSON()...)
	}
	image := pinned("team/api", "team/api:1.2.0")
	for _, want := range []string{
		`"size":"3"`, `"replicas":3`, `"tolerations":[]`, `"env":[]`, `"resources":{"limits":{"memory":"1Gi"}}`, `"image":"` + image,
		`["--self=` + image + `,https://shop.eu/${cvo.domain}","eu/team/api:1.2.0","team/api:1.2.0-eu"]`,
		`"failurePolicy":"Ignore"`, `"values":["openshift-cluster-version"]`,
	} {
		if !bytes.Contains(all, []byte(want)) {
			t.Errorf("want %s in %s", want, all)
		}
	}
}

func TestAReleaseWithoutChoicesDeclaresNothing(t *testing.T) {
	built, _ := load(t, platform(), nil)
	for name, content := range contents(t, built.FS()) {
		if path.Dir(name) == "release-manifests" && (strings.Contains(content, names.DeclarationsKey) || strings.Contains(content, names.ComponentAnnotation)) {
			t.Errorf("%s: %s", name, content)
		}
	}
}

func TestBadDeclarationsAreNamed(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"name: domain, type: string", "name: domain, type: text", "release.yaml:5: parameters[0].type: \"text\" is not one of"},
		{"name: extra", "name: domain", "release.yaml:8: parameters[3].name: \"domain\" is already taken"},
		{"default: 2", "default: 0", "release.yaml:6: parameters[1].default: the value should be greater than or equal to 1"},
		{"minimum: 1", "minimum: 1.5", "release.yaml:6: parameters[1].minimum: want a whole number"},
		{"minimum: 1", "min: 1", "release.yaml:6: parameters[1].min: there is no such field"},
		{"type: object", "type: object, properties: [a]", "release.yaml:7: parameters[2].properties: want a mapping"},
		{"type: list", "type: list, items: string", "release.yaml:8: parameters[3].items: want a mapping"},
		{"type: list", "type: list,\n  items: {type: string, pattern: '['}", "release.yaml:9: parameters[3].items.pattern: error parsing"},
		{"optional: true", "enabled: false", "release.yaml:11: components[0].enabled: it is only for a component with optional: true"},
		{"optional: true", "optional: true, enabled: 'no'", "release.yaml:11: components[0].enabled: want true or false"},
		{"namespace: shop", "namespace: '${cvo.domain}'", "release.yaml:11: components[0].namespace"},
		{"{name: api, ", "{name: 'api-${cvo.domain}', ", "shop/all.yaml:3: metadata.name: a parameter cannot set an object's identity"},
		{"metadata: {name: api}", "metadata: ${cvo.resources}", "shop/all.yaml:22: metadata: a parameter cannot set an object's identity"},
		{`{size: "${cvo.replicas:text}"}`, `"${cvo.resources}"`, "shop/all.yaml:3: metadata.labels: a parameter cannot be all of an object's labels"},
		{"port: 80", "port: ${cvo.replicas}", "shop/all.yaml:12: within [...] or {...}, a value with a placeholder needs quotes"},
		{"env: ${cvo.extra}", "command: [run,\n          --host=${cvo.domain}]", "shop/all.yaml:15: within [...]"},
		{"image: team/api:1.2.0", "image: ${cvo.domain}/api:1", "shop/all.yaml:11: a parameter cannot set a pinned image; to let each cluster choose this one, which the signature then does not cover, add {name: shop-main, container: api/main, unpinned: true}"},
		{"components:", "images: [{name: api, use: '${cvo.domain}/api:1'}]\ncomponents:", "release.yaml:10: images[0].use: a parameter cannot set a pinned image"},
		{"{name: api}", "{name: api, annotations: {cvo.openshift.io/component: other}}", "shop/all.yaml:22: validatingwebhookconfiguration \"api\" is in component shop"},
	} {
		files := shop()
		for name, content := range files {
			files[name] = strings.Replace(content, c.old, c.new, 1)
		}
		if _, err := mustBuild(files, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %s", c.new, err, c.want)
		}
	}
}

func TestAnImageThatEachClusterChooses(t *testing.T) {
	const written = "${cvo.domain}/team/api:1"
	for entry, want := range map[string]string{
		"{name: x, container: api/main, unpinned: true}":        written,
		"{name: x, image: '" + written + "', unpinned: true}":   written,
		"{name: api, unpinned: true, use: '${cvo.domain}/b:2'}": "${cvo.domain}/b:2",
		"{name: api, use: 'team/b:2'}":                          pinned("team/b", "team/b:2"),
	} {
		built, loaded := load(t, map[string]string{
			"release.yaml": shopFile + "images: [" + entry + "]", "shop/all.yaml": strings.NewReplacer("image: team/api:1.2.0", "image: "+written, "team/api:1.2.0", "").Replace(shopManifests),
		}, nil)
		if text := string(find(t, loaded, "Deployment", "api").JSON()); !strings.Contains(text, `"image":"`+want+`"`) {
			t.Errorf("%s: got %s", entry, text)
		}
		findings, chosen := built.Lint(lint.Options{}), strings.Contains(want, "${")
		if lint.Count(findings, lint.Error) > 0 || strings.Contains(fmt.Sprint(findings), "signature does not cover") != chosen || (len(loaded.Images) == 0) != chosen {
			t.Errorf("%s: the images %v, and lint found %v", entry, loaded.Images, findings)
		}
	}
}

func TestFindingsAboutParametersPointAtTheSources(t *testing.T) {
	files := shop()
	files["shop/all.yaml"] = strings.Replace(shopManifests, "cvo.resources", "cvo.resource", 1)
	files["shop/0000_00_early_a.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}}"
	built, _ := load(t, files, nil)
	var got []string
	for _, f := range built.Lint(lint.Options{}) {
		got = append(got, fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Severity, f.Check))
	}
	if want := []string{"release.yaml:7 warning parameter", "shop/0000_00_early_a.yaml:1 error optional-component", "shop/all.yaml:13 error parameter"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatGoesWithAnOptionalComponent(t *testing.T) {
	manifest := func(kind, metadata string) string {
		return "apiVersion: v1\nkind: " + kind + "\nmetadata: {" + metadata + "}\n---\n"
	}
	built, loaded := load(t, map[string]string{
		"release.yaml": header + `version: 1.0.0
components:
- {name: a, namespace: shared, optional: true, enabled: false}
- {name: b}
- {name: c, namespace: own, optional: true}
- {name: d, namespace: asked}
`,
		"a/a.yaml": manifest("ConfigMap", "name: a, annotations: {cvo.openshift.io/component: a}") + manifest("Namespace", "name: asked") +
			manifest("ConfigMap", "name: copy, namespace: default, annotations: {cvo.openshift.io/ignored-fields: '[]'}"),
		"b/b.yaml": manifest("ConfigMap", "name: b, namespace: shared, annotations: {cvo.openshift.io/component: b}") + manifest("ConfigMap", "name: copy, namespace: default"),
		"c/c.yaml": manifest("ConfigMap", "name: c"), "c/web.json": web,
		"d/d.yaml": manifest("ConfigMap", "name: d"),
	}, nil)
	got := map[string][]string{}
	for _, m := range loaded.Manifests {
		if component, _ := m.Annotation(names.ComponentAnnotation); path.Dir(m.File) == "release-manifests" {
			got[component] = append(got[component], m.ID.Kind+"/"+m.ID.Name)
		}
	}
	if want := "map[:[Namespace/asked Namespace/shared ConfigMap/copy ConfigMap/b ConfigMap/d] a:[ConfigMap/a] " +
		"c:[Namespace/own Namespace/web ConfigMap/c DaemonSet/web ClusterOperator/c]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
	if text := loaded.Extensions[names.DeclarationsKey]; text != `{"apiVersion":"cvo.openshift.io/v1","optionalComponents":[{"name":"a","enabled":false},{"name":"c","enabled":true}]}` {
		t.Errorf("declarations: %s", text)
	}
	for _, want := range []string{`Clusters get namespace "shared" even with component a off`, "Dropped the annotation cvo.openshift.io/ignored-fields", "component b is not optional"} {
		if !strings.Contains(strings.Join(built.Notes, "\n"), want) {
			t.Errorf("no note on %s in %q", want, built.Notes)
		}
	}
	if findings := built.Lint(lint.Options{}); len(findings) > 0 {
		t.Errorf("lint found %v", findings)
	}
}

func TestDeclarationsAreInherited(t *testing.T) {
	files := shop()
	files["release.yaml"], files["web/all.json"] = shopFile+"- name: web\n", web
	base, original := load(t, files, nil)
	more := map[string]string{"more/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {a: '${cvo.domain}'}}"}
	for file, want := range map[string]string{
		"": original.Extensions[names.DeclarationsKey],
		"parameters: [{name: domain, type: string, default: eu}]":                  `[{"name":"domain","default":"eu","type":"string"},{"name":"replicas"`,
		"components: [{name: more, optional: true}]":                               `[{"name":"shop","enabled":true},{"name":"more","enabled":true}]`,
		"components: [{name: shop, from: [more], optional: true, enabled: false}]": `[{"name":"shop","enabled":false}]`,
		"parameters: [{name: domain, type: integer}]":                              "release.yaml:3: parameters[0].type: the release that this one is built on has domain of type string",
		"components: [{name: shop, from: [more]}]":                                 "release.yaml:3: components[0].name: shop is optional in",
		"components: [{name: web, from: [more], optional: true}]":                  "release.yaml:3: components[0].optional: web is not optional in",
		"parameters: [{name: extra, type: list, items: {type: string}}]":           "cannot hold what parameter extra declares",
	} {
		more["release.yaml"] = header + file
		built, err := mustBuild(maps.Clone(more), base.FS())
		got := fmt.Sprint(err)
		if err == nil {
			release, err := payload.LoadMetadata(built.FS())
			testenv.Must(t, err)
			got = release.Extensions[names.DeclarationsKey]
			if findings := built.Lint(lint.Options{}); len(findings) > 0 {
				got = fmt.Sprint(findings)
			}
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", file, got, want)
		}
	}
}

func TestAnOperatorThatWouldIgnoreDeclarationsIsRefused(t *testing.T) {
	const crd = "0000_00_cluster-version-operator_01_updatesettings.crd.yaml"
	content, err := fs.ReadFile(install.FS(), crd)
	testenv.Must(t, err)
	base, _ := load(t, shop(), nil)
	for name, operator := range map[string]fstest.MapFS{
		"an earlier one": {crd: {Data: bytes.ReplaceAll(content, []byte(" parameters:"), []byte(" other:"))}},
		// The release would inherit the CRD that this one lacks.
		"upstream's": {"a.yaml": {Data: []byte("{apiVersion: v1, kind: Namespace, metadata: {name: a}}")}},
	} {
		if _, err := build.Build(context.Background(), build.Input{Operator: operator, From: base.FS()}); err == nil || !strings.Contains(err.Error(), "newer --operator-image") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestMonitoringCanBeOptional(t *testing.T) {
	built, _ := load(t, map[string]string{
		"release.yaml": header + "version: 1.0.0\ncomponents: [{name: monitoring, optional: true}]",
		"monitoring/crd.yaml": "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: servicemonitors.monitoring.coreos.com}," +
			"spec: {group: monitoring.coreos.com, scope: Namespaced, names: {kind: ServiceMonitor}, versions: [{name: v1, served: true}]}}",
	}, nil)
	if findings := built.Lint(lint.Options{}); len(findings) > 0 {
		t.Errorf("the operator's own ServiceMonitor must not count: %v", findings)
	}
}
