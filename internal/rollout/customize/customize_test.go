package customize

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"k8s.io/client-go/util/jsonpath"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

var pinned = "registry.example.com/api@sha256:" + strings.Repeat("a", 64)

const declarations = `{"apiVersion": "cvo.openshift.io/v1",
 "parameters": [{"name": "domain", "type": "string", "description": "The DNS domain"},
  {"name": "replicas", "type": "integer", "default": 2, "minimum": 1},
  {"name": "resources", "type": "object", "default": {}},
  {"name": "repository", "type": "string"}],
 "optionalComponents": [{"name": "argocd", "enabled": false}]}`

var files = map[string]string{
	"manifests/0000_00_cluster-version-operator_deployment.yaml": `{apiVersion: apps/v1, kind: Deployment, metadata: {name: cluster-version-operator, namespace: openshift-cluster-version},
  spec: {template: {spec: {containers: [{name: main, image: operator}]}}}}`,
	"release-manifests/0000_50_shop_objects.yaml": `
{apiVersion: apps/v1, kind: Deployment, metadata: {name: api, namespace: shop, labels: {tier: back}}, spec: {replicas: "${cvo.replicas}", template: {spec: {tolerations: [{key: a}, {key: b}], containers: [
  {name: main, image: "` + pinned + `", resources: "${cvo.resources}", args: ["--helper=` + pinned + `"],
   env: [{name: URL, value: "https://${cvo.domain}/${HOME}/$${cvo.domain}"}, {name: COUNT, value: "${cvo.replicas:text}"}]}]}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: report, namespace: shop}, spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: job, image: job}]}}}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: api, namespace: shop}, spec: {ports: [{port: 80}, {port: 80, protocol: UDP}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, stringData: {password: x}}
---
{apiVersion: example.com/v1, kind: Database, metadata: {name: db, namespace: shop}, spec: {image: "postgres:16", users: [{name: a}], size: 1}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: shop, annotations: {release.openshift.io/delete: "true"}}}
---
{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: shop, annotations: {cvo.openshift.io/report: "true"}}, status: {
  versions: [{name: operator, version: 1.0.0}, {name: api, version: 2.0.0}], relatedObjects: [{group: apps, resource: deployments, namespace: shop, name: api}]}}`,
	"release-manifests/0000_60_argocd_objects.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd, namespace: argocd, annotations: {cvo.openshift.io/component: argocd}},
  data: {repository: "${cvo.repository}"}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: server, namespace: argocd, annotations: {cvo.openshift.io/component: argocd}},
  spec: {template: {spec: {containers: [{name: server, image: server}]}}}}`,
}

func load(t testing.TB, declarations string) *payload.Release {
	t.Helper()
	fsys := fstest.MapFS{
		"release-manifests/release-metadata": {Data: fmt.Appendf(nil, `{"kind": "cincinnati-metadata-v0", "version": "1.0.0", "metadata": {%q: %q}}`, names.DeclarationsKey, declarations)},
		"release-manifests/image-references": {Data: fmt.Appendf(nil, `{kind: ImageStream, apiVersion: image.openshift.io/v1, metadata: {name: 1.0.0},
  spec: {tags: [{name: api, annotations: {io.openshift.build.versions: api=2.0.0}, from: {kind: DockerImage, name: %q}}]}}`, pinned)},
	}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte("# " + name + "\n" + content)}
	}
	release, err := payload.Load(fsys, payload.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return release
}

// customized applies settings, which set the domain unless they give parameters.
func customized(t testing.TB, release *payload.Release, spec string) (Result, error) {
	t.Helper()
	var c settings.Customization
	if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &c); err != nil {
		t.Fatal(err)
	}
	if c.Parameters == nil {
		c.Parameters = map[string]json.RawMessage{"domain": []byte(`"a.example"`)}
	}
	return Apply(release, release.Manifests, release.Manifests, c)
}

// field reads "KIND/NAME JSONPATH" in the applied manifests.
func field(t *testing.T, r Result, query string) string {
	t.Helper()
	name, path, _ := strings.Cut(query, " ")
	i := slices.IndexFunc(r.Applied, func(m *payload.Manifest) bool { return m.ID.Kind+"/"+m.ID.Name == name })
	if i < 0 {
		return "absent"
	}
	object, _ := r.Applied[i].Object()
	var out strings.Builder
	parser := jsonpath.New(name).AllowMissingKeys(true)
	if parser.Parse("{"+path+"}") != nil || parser.Execute(&out, object.Object) != nil {
		t.Fatalf("cannot read %s", query)
	}
	return out.String()
}

func patch(target, body string, more ...string) string {
	return fmt.Sprintf("patches: [{name: fix, target: {%s}, patch: %s, %s}]", target, body, strings.Join(more, ", "))
}

func inPod(fields string) string { return "{spec: {template: {spec: {" + fields + "}}}}" }

func ignore(target, path string) string {
	return fmt.Sprintf("ignoredFields: [{target: {%s}, paths: [%q]}]", target, path)
}

const (
	api       = "kind: Deployment, name: api"
	container = "Deployment/api .spec.template.spec.containers[0]"
)

func TestSettingsThatFit(t *testing.T) {
	release := load(t, declarations)
	for name, c := range map[string]struct {
		settings string
		want     map[string]string
	}{
		"defaults": {"", map[string]string{
			"Deployment/api .spec.replicas": "2", container + ".env[*].value": "https://a.example/${HOME}/${cvo.domain} 2", "ConfigMap/argocd .kind": "absent",
		}},
		"values": {`parameters: {domain: "${cvo.replicas}\nkind: x", replicas: 3, resources: {limits: {cpu: 1}}}`, map[string]string{
			"Deployment/api .spec.replicas": "3", container + ".resources": `{"limits":{"cpu":1}}`,
			container + ".env[0].value": "https://${cvo.replicas}\nkind: x/${HOME}/${cvo.domain}",
		}},
		"null is not set":        {"parameters: {domain: a, replicas: null}", map[string]string{"Deployment/api .spec.replicas": "2"}},
		"component on":           {"components: {argocd: true}, parameters: {domain: a, repository: r}", map[string]string{"ConfigMap/argocd .data.repository": "r"}},
		"for another release":    {"components: {mesh: false, shop: true}, parameters: {domain: a, zone: 1, domain2: b}", map[string]string{"Service/api .kind": "Service"}},
		"strategic merge":        {patch(api, inPod("containers: [{name: main, env: [{name: COUNT, value: x}]}]")), map[string]string{container + ".image": pinned, container + ".env[1].value": "x"}},
		"directive":              {patch(api, inPod("containers: [{name: main, args: null, env: [{name: URL, $patch: delete}]}]")), map[string]string{container + ".env[*].value": "2", container + ".args": ""}},
		"removal without null":   {patch("kind: Database", "{spec: {users: {$patch: delete}}}"), map[string]string{"Database/db .spec": `{"image":"postgres:16","size":1}`}},
		"ports by protocol":      {patch("kind: Service", "{spec: {ports: [{port: 80, protocol: UDP, name: u}]}}"), map[string]string{"Service/api .spec.ports": `[{"port":80},{"name":"u","port":80,"protocol":"UDP"}]`}},
		"JSON merge":             {patch("kind: database", "{spec: {users: [{name: b}], size: null}}"), map[string]string{"Database/db .spec": `{"image":"postgres:16","users":[{"name":"b"}]}`}},
		"a patch is no template": {patch(api, `{metadata: {labels: {a: "${cvo.domain}"}}}`), map[string]string{"Deployment/api .metadata.labels.a": "${cvo.domain}"}},
		"every pod": {patch("labelSelector: {}", inPod("nodeSelector: {pool: a}")), map[string]string{
			"Deployment/api .spec.template.spec.nodeSelector.pool": "a", "CronJob/report .spec.jobTemplate.spec.template.spec.nodeSelector.pool": "a", "CronJob/report .spec.template": "",
			"Service/api .spec.template": "", "Database/db .spec.template": "", "Deployment/cluster-version-operator .spec.template.spec.nodeSelector": "",
		}},
		"the operator, by name": {patch("component: cluster-version-operator", inPod("priorityClassName: high")), map[string]string{"Deployment/cluster-version-operator .spec.template.spec.priorityClassName": "high"}},
		"one container of a component": {patch("component: shop", inPod("containers: [{name: job, workingDir: /x}]")), map[string]string{
			"Deployment/api .spec.template.spec.containers[*].name": "main", "CronJob/report ..workingDir": "/x",
		}},
		"by label":         {patch("labelSelector: {matchLabels: {tier: back}}", "{metadata: {labels: {a: b}}}"), map[string]string{"Deployment/api .metadata.labels.a": "b", "Service/api .metadata.labels": ""}},
		"only what is off": {patch("component: argocd", "{data: {a: b}}"), map[string]string{"ConfigMap/argocd .kind": "absent"}},
		"an image, if allowed": {patch(api, inPod("containers: [{name: main, image: 'example.com/fix:1'}]"), "allowImageChange: true"), map[string]string{
			container + ".image": "example.com/fix:1", "ClusterOperator/shop .status.versions[*].version": "1.0.0 example.com/fix:1",
		}},
		"ignored": {ignore("component: shop", "spec.replicas"), map[string]string{
			`Deployment/api .metadata.annotations.cvo\.openshift\.io/ignored-fields`: `["spec.replicas"]`, "Deployment/api .spec.replicas": "2", "Service/api .metadata.annotations": "",
		}},
		"an ignored sidecar": {ignore(api, "spec.template.spec.containers[name=proxy]"), map[string]string{"Deployment/api .spec.template.spec.containers[*].name": "main"}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := customized(t, release, c.settings)
			if err != nil {
				t.Fatal(err)
			}
			for query, want := range c.want {
				if got := field(t, result, query); got != want {
					t.Errorf("%s is %q, want %q", query, got, want)
				}
			}
		})
	}
}

func TestSettingsThatDoNot(t *testing.T) {
	release := load(t, declarations)
	for spec, want := range map[string]string{
		"parameters: {}":                                              "parameter domain (string: The DNS domain) is required by release 1.0.0",
		"components: {argocd: true}":                                  "parameter repository (string) is required",
		"parameters: {domain: 7734}":                                  "parameter domain must be of type string, not integer; put it in quotes",
		"parameters: {domain: a, replicas: '7734'}":                   "parameter replicas must be of type integer, not string",
		"parameters: {domain: a, replicas: -7734}":                    "parameter replicas should be greater than or equal to 1",
		"parameters: {domain: a, replicas: 773477347734}":             `deployment "shop/api" cannot take parameter replicas`,
		"parameters: {domain: a, resources: {limits: []}}":            "cannot take parameter",
		"parameters: {domain: a, resources: {limit: {}}}":             "has no field spec.template.spec.containers[0].resources.limit",
		"parameters: {domain: a, replica: 3}":                         "has no parameter replica: write replicas",
		"components: {argo-cd: true}":                                 "has no component argo-cd: write argocd",
		"components: {shop: false}":                                   "component shop is not optional",
		"parameters: {domain: " + strings.Repeat("a", MaxBytes) + "}": "limit of 256 KiB",

		patch("kind: Deployment, name: nope", "{spec: {}}"):                            `patch "fix": its target (kind=Deployment name=nope) matches nothing in release 1.0.0`,
		patch("name: old", "{data: {a: b}}"):                                           "matches nothing",
		patch("", "{spec: {}}"):                                                        "its target is empty",
		patch("labelSelector: {matchLabels: {'a b': c}}", "{spec: {}}"):                "its labelSelector is invalid",
		patch(api, "[{op: add}]"):                                                      "must be a mapping",
		patch(api, "{spec: {}}", "expires: tomorrow"):                                  "not a time such as",
		patch(api, "{spec: {replica: 3}}"):                                             "a Deployment has no field spec.replica",
		patch("component: shop", inPod("nodeSelecter: {a: b}")):                        `does not apply to deployment "shop/api": a Deployment has no field`,
		patch(api, "{spec: {replicas: '7734'}}"):                                       "spec.replicas takes int32, not this string",
		patch(api, inPod("containers: [{name: mian, workingDir: /}]")):                 `it has no container "mian"`,
		patch(api, inPod("containers: [{workingDir: /, env: [{value: '7734'}]}]")):     "merge key",
		patch(api, "{spec: {template: {$patch: 7}}}"):                                  "strategic merge",
		patch(api, "{$patch: delete}"):                                                 "identity",
		patch(api, "{metadata: {name: other}}"):                                        "identity",
		patch(api, "{metadata: {namespace: other}}"):                                   "identity",
		patch("kind: Database", "{apiVersion: example.com/v2}"):                        "identity",
		patch("kind: Database", "{metadata: {labels: {a: 1}}}"):                        "metadata.labels holds only text",
		patch("kind: ClusterOperator", "{status: {versions: []}}"):                     "cannot change status",
		patch("kind: Secret", "{stringData: {password: '7734'}}"):                      "cannot change a Secret's data",
		patch(api, "{metadata: {annotations: {release.openshift.io/delete: 'true'}}}"): "cannot change release.openshift.io/delete",
		patch(api, inPod("containers: [{name: main, image: other}]")):                  "changes the image at spec.template.spec.containers[name=main].image",
		patch(api, inPod("initContainers: [{name: new, image: other}]")):               "allowImageChange",
		patch(api, inPod("containers: [{name: main, args: [--helper=other]}]")):        "changes the image at spec.template.spec.containers[name=main].args[]",
		patch("kind: Database", "{spec: {image: 'postgres:17'}}"):                      "changes the image at spec.image",

		patch("kind: Database", "{spec: {image: null}}"):                              "changes the image at spec.image",
		patch("kind: Database", "{spec: {users: [{name: a, $patch: delete}]}}"):       "works only in a list that merges",
		patch(api, inPod("tolerations: [{key: a, $patch: delete}]")):                  "works only in a list that merges",
		patch("kind: Deployment", inPod("containers: [{name: mian, workingDir: /}]")): `it has no container "mian"`,
		patch("name: cluster-version-operator", "{spec: {replicas: 0}}"):              "cannot stop the operator",
		"patches: [{name: a, target: {" + api + "}, patch: " + inPod("containers: [{name: main, args: null}]") + "}, " +
			"{name: b, target: {" + api + "}, patch: " + inPod("containers: [{name: main, args: [--helper=other]}]") + "}]": "allowImageChange",

		ignore("kind: Database", "spec.image"):                                 "holds an image",
		ignore(api, "spec.template.spec.containers[name=main].args"):           "holds an image",
		ignore("name: nope", "spec.replicas"):                                  "ignoredFields[0]: its target (name=nope) matches nothing",
		ignore(api, "spec.replica"):                                            "a Deployment has no field spec.replica",
		ignore(api, "spec.template.spec.containers[0].env"):                    "is not a path",
		ignore(api, "spec.template.spec.containers[name=mian].env"):            "it has no item on the way",
		ignore(api, "spec.template.spec.containers[name=main].image"):          "holds an image",
		ignore(api, "spec"):                                                    "holds an image",
		ignore(api, "metadata.name"):                                           "cannot be ignored",
		ignore(api, "metadata.labels"):                                         "cannot be ignored",
		ignore(api, `metadata.labels["cvo.openshift.io/managed"]`):             "cannot be ignored",
		ignore(api, "spec.template.spec.containers[name=main].ports[port=1]x"): "is not a path",
	} {
		if _, err := customized(t, release, spec); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "7734") {
			t.Errorf("%.200s\n gives %v\n want %s, and no value", spec, err, want)
		}
	}
}

func TestOnlyWhatIsTouchedChanges(t *testing.T) {
	result, err := customized(t, load(t, declarations), patch("kind: Service", "{spec: {ports: [{port: 80}]}}"))
	if err != nil || len(result.Changed) != 1 || result.Changed[0].ID.Kind != "Deployment" || len(result.Off) != 2 || len(result.Selected) != len(result.Applied)+2 {
		t.Errorf("%v changed and %v are off: %v", result.Changed, result.Off, err)
	}
	// Text that looks like a placeholder keeps its meaning in a release that declares no parameter.
	plain := load(t, `{"apiVersion": "cvo.openshift.io/v1"}`)
	if result, err = customized(t, plain, ""); err != nil || !slices.Equal(result.Applied, plain.Manifests) || !slices.Equal(result.Undeclared, []string{"parameter domain"}) {
		t.Errorf("%v changed, with %q undeclared: %v", result.Changed, result.Undeclared, err)
	}
	if _, err := customized(t, load(t, `{"apiVersion": "cvo.openshift.io/v2"}`), ""); err == nil {
		t.Error("declarations in a later format are taken for none")
	}
}

// No patch, however odd, changes an identity, brings an image, or ends the process.
func TestSeededPatches(t *testing.T) {
	release := load(t, declarations)
	keys := rapid.SampledFrom(strings.Fields(`name image env value args containers initContainers metadata labels kind
		$patch $retainKeys $setElementOrder/containers $setElementOrder/env $deleteFromPrimitiveList/args`))
	var value func(t *rapid.T, depth int) any
	value = func(t *rapid.T, depth int) any {
		switch shape := rapid.IntRange(0, 2).Draw(t, "shape"); {
		case depth == 0 || shape == 0:
			return rapid.SampledFrom([]any{nil, "main", "URL", "delete", "replace", "unsigned", 1}).Draw(t, "leaf")
		case shape == 1:
			return []any{value(t, depth-1), map[string]any{"name": "main", keys.Draw(t, "key"): value(t, depth-1)}}[rapid.IntRange(0, 1).Draw(t, "from"):]
		}
		return map[string]any{keys.Draw(t, "key"): value(t, depth-1), keys.Draw(t, "key"): value(t, depth-1)}
	}
	rapid.Check(t, func(r *rapid.T) {
		for range 20 {
			pod, _ := json.Marshal(map[string]any{rapid.SampledFrom([]string{"containers", "initContainers", "$setElementOrder/containers"}).Draw(r, "field"): value(r, 3)})
			result, err := customized(t, release, patch(api, `{spec: {template: {spec: `+string(pod)+`}}}`))
			for i, m := range result.Selected {
				if err == nil && (m.ID != release.Manifests[i].ID || strings.Contains(string(m.JSON()), `"image":"unsigned"`)) {
					r.Fatalf("%s gives %s", pod, m.JSON())
				}
			}
		}
	})
}
