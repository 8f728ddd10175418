package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/view"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// base is the least that the shop's release needs.
const base = "parameters: {domain: a.example}, "

// shop is a cluster with the release of buildShop, and a next one that needs a zone.
type shop struct{ *world }

func TestSettings(t *testing.T) {
	t.Parallel()
	testenv.OC(t)
	releases := []string{buildShop(t, "1.0.0", ""), buildShop(t, "1.1.0", "{name: zone, type: string},")}
	w := shop{newWorld(t, sandbox.Options{Releases: releases, Delay: 50 * time.Millisecond})}

	mark := w.Plane.Mark()
	w.Start(t, sandbox.OperatorOptions{})
	w.Condition(t, failing, yes, "InvalidSettings", "parameter domain (string) is required")
	contains(t, w.CVO(t, "status"), "parameter domain")
	if writes := w.objectWrites(t, mark); len(writes) > 0 {
		t.Errorf("without a required parameter, the operator wrote:\n%s", writes)
	}
	w.set(t, base, yes)
	w.Complete(t, w.Releases[0])
	w.Condition(t, failing, no)
	w.expect(t, shopConfig, ".data", `{"domain":"a.example","script":"echo ${HOME} ${cvo.domain}","version":"1.0.0"}`)
	w.expect(t, shopThing, ".spec", `{"size":1}`)
	w.expect(t, shopDebug, ".kind", gone)
	w.saved = w.Save(t)

	for name, run := range map[string]func(*testing.T){
		"order and pause": w.orderAndPause, "bad settings": w.badSettings, "patches": w.patches,
		"ignored fields": w.ignoredFields, "components": w.components, "update": w.update,
	} {
		w.scenario(t, name, func(t *testing.T) {
			w.resume(t, sandbox.OperatorOptions{})
			run(t)
		})
	}
}

// objectWrites returns the operator's writes to the release's objects.
func (w shop) objectWrites(t *testing.T, since controlplane.Mark) controlplane.Requests {
	return w.Audit(t, since).By(controlplane.Operator).Writes().Where(func(r controlplane.Request) bool {
		return r.Resource != "events" && r.Subresource == "" && !strings.HasPrefix(r.Name, "cvo-")
	})
}

func (w shop) restart(t *testing.T) {
	testenv.Must(t, w.KillOperator(t.Context()))
	w.resume(t, sandbox.OperatorOptions{})
}

func (w shop) inForce(t *testing.T) (s view.Settings) {
	testenv.Must(t, json.Unmarshal([]byte(w.CVO(t, "settings", "-o", "json")), &s))
	return s
}

func (w shop) orderAndPause(t *testing.T) {
	const url = mainContainer + ".env[0].value"
	w.set(t, "paused: true, parameters: {domain: b.example}", unknown, "kubectl cvo resume")
	w.silent(t, time.Second)
	w.expect(t, shopConfig, ".data.domain", "a.example")

	w.Behave(t, standin.Workload("Deployment", "api"), standin.NeverReady)
	w.CVO(t, "resume")
	for range 2 {
		w.Condition(t, progressing, no, "Cluster version is 1.0.0", "waiting on api")
		w.expect(t, shopConfig, ".data.domain", "b.example")
		w.expect(t, shopAPI, url, "https://api.b.example")
		w.repairs(t)
		w.expect(t, shopWeb, url, "https://web.a.example")
		w.Condition(t, settingsApplied, unknown, "RollingOut")
		w.restart(t)
	}
	w.remove(t, shopSearch)
	w.await(t, shopSearch, url, "https://search.b.example")
	// It has its new form now, which is repaired.
	w.patch(t, shopSearch, "[{op: replace, path: /spec/template/spec/containers/0/args, value: [--other]}]")
	w.await(t, shopSearch, mainContainer+".args[0]", "--serve")
	w.expect(t, shopWeb, url, "https://web.a.example")
	w.Behave(t, standin.Workload("Deployment", "api"), standin.Healthy)
	cv := w.Condition(t, settingsApplied, yes)
	w.expect(t, shopWeb, url, "https://web.b.example")
	if len(cv.Status.History) != 1 || !sandbox.Completed(cv, w.Releases[0]) {
		t.Errorf("a change of settings is no update, but the history is %+v", cv.Status.History)
	}
}

func (w shop) badSettings(t *testing.T) {
	w.set(t, "parameters: {domain: b.example, replicas: 2, store: 'db://user:hunter2@db'}", yes)
	if shown := w.CVO(t, "settings"); !strings.Contains(shown, "db://user:") || strings.Contains(shown, "hunter2") {
		t.Errorf("the settings are shown as:\n%s", shown)
	}
	mark := w.Plane.Mark()
	w.set(t, "parameters: {replicas: 3}", no, "last good settings", "parameter domain")
	w.set(t, "parameters: {domain: c.example, replicas: three}", no, "parameter replicas must be of type integer")
	w.set(t, base+"patches: [{name: fix, target: {name: nope}, patch: {spec: {}}}]", no, `patch "fix"`, "matches nothing")
	w.set(t, base+"patches: [{name: fix, target: {kind: Widget}, patch: {spec: {size: large}}}]", no, "the API server refuses widget")
	w.set(t, "parameters: {domain: c.example, replicas: -1}", no, `the API server refuses deployment "sample-platform/api"`, "spec.replicas")
	w.event(t, "InvalidSettings", "spec.replicas")
	if writes := w.objectWrites(t, mark); len(writes) > 0 {
		t.Errorf("bad settings were applied in part:\n%s", writes)
	}

	w.restart(t)
	w.remove(t, shopWeb)
	w.await(t, shopWeb, ".spec.replicas", "2")
	w.Condition(t, settingsApplied, no, "spec.replicas")
	contains(t, w.CVO(t, "status"), "last good settings")
	if s := w.inForce(t); s.State != view.Refused || string(s.Parameters[0].Value) != `"b.example"` || len(s.Parameters[0].Objects) != 4 {
		t.Errorf("the settings are shown as %+v", s)
	}
	w.set(t, base, yes)
	w.expect(t, shopWeb, ".spec.replicas", "1")
}

func (w shop) patches(t *testing.T) {
	const fixed = "registry.example.com/api:fixed"
	lasting := `{name: place, target: {labelSelector: {}}, patch: {spec: {template: {spec: {nodeSelector: {pool: a}}}}}},
  {name: trim, target: {kind: Deployment, name: web}, patch: {spec: {template: {spec: {containers: [{name: main, args: null, env: [{name: MODE, $patch: delete}]}]}}}}},`
	hotfix := base + "patches: [" + lasting + `{name: hotfix-412, target: {component: api}, allowImageChange: true, expires: %q,
  patch: {spec: {template: {spec: {containers: [{name: main, image: "` + fixed + `"}]}}}}}]`
	signed := w.field(t, shopAPI, mainContainer+".image")
	cv := w.set(t, fmt.Sprintf(hotfix, "2999-01-01T00:00:00Z"), yes, "may lose the nulls in trim,")
	contains(t, cv.Status.History[0].AcceptedRisks, `"place"`, `"hotfix-412" was in force, and could change images`)
	w.expect(t, shopAPI, mainContainer+".image", fixed)
	w.expect(t, shopSearch, ".spec.template.spec.nodeSelector.pool", "a")
	w.expect(t, shopWeb, mainContainer+".args", "")
	w.expect(t, shopWeb, mainContainer+".env[*].name", "URL")
	contains(t, w.OC(t, "get", "clusteroperator", "api", "-o", "jsonpath={.status.versions}"), fixed)
	if operands := w.CVO(t, "operands"); strings.Contains(operands, "Behind") {
		t.Errorf("the operands are:\n%s", operands)
	}
	contains(t, w.CVO(t, "settings"), "hotfix-412 (may change images)", "2999-01-01T00:00:00Z (in ", `deployment "sample-platform/api" and 2 more`)
	w.Condition(t, failing, no)

	w.set(t, fmt.Sprintf(hotfix, time.Now().Add(3*time.Second).Format(time.RFC3339)), yes, "these patches have expired: hotfix-412")
	w.expect(t, shopAPI, mainContainer+".image", signed)
	if s := w.inForce(t); s.State != view.InForce || s.Patches[2].State != view.Expired {
		t.Errorf("the settings are shown as %+v", s)
	}
	w.set(t, base, yes)
	w.expect(t, shopSearch, ".spec.template.spec.nodeSelector", "")
	w.expect(t, shopWeb, mainContainer+".env[*].name", "URL MODE")
}

func (w shop) ignoredFields(t *testing.T) {
	const service doc = "{apiVersion: v1, kind: Service, metadata: {name: api}}"
	const ignored = `ignoredFields: [{target: {kind: Service}, paths: [spec.selector.track]}, {target: {kind: Deployment, name: api}, paths: [spec.replicas,
  "spec.template.spec.containers[name=main].resources", "spec.template.spec.containers[name=main].env[name=MODE]", "spec.template.spec.containers[name=proxy]"]}]`
	w.set(t, "parameters: {domain: a.example, replicas: 2}", yes)
	template := w.field(t, shopAPI, ".spec.template")
	w.set(t, "parameters: {domain: a.example, replicas: 3}, "+ignored, yes)
	w.expect(t, shopAPI, ".spec.replicas", "2")
	w.expect(t, shopAPI, ".spec.template", template)
	w.expect(t, shopWeb, ".spec.replicas", "3")

	// Others may take them without force.
	apply := w.OCCommand(t, "apply", "--server-side", "--field-manager=tuner", "-n", platform, "-f", "-")
	apply.Stdin = strings.NewReader(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "api"}, "spec": {"replicas": 0, "template": {"spec": {"containers": [
  {"name": "main", "resources": {"requests": {"cpu": "1"}}}, {"name": "proxy", "image": "proxy"}]}}}}`)
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	w.patch(t, shopAPI, "[{op: remove, path: /spec/template/spec/containers/0/env/1}]")
	w.patch(t, service, "{spec: {selector: {track: canary}}}")
	theirs := func() {
		t.Helper()
		w.expect(t, shopAPI, ".spec.replicas", "0")
		w.expect(t, shopAPI, mainContainer+".resources", `{"requests":{"cpu":"1"}}`)
		w.expect(t, shopAPI, ".spec.template.spec.containers[*].name", "main proxy")
		w.expect(t, shopAPI, mainContainer+".env[*].name", "URL")
		w.expect(t, service, ".spec.selector", `{"app":"api","track":"canary"}`)
	}
	mark := w.Plane.Mark()
	w.restart(t)
	w.silent(t, time.Second)
	if writes := w.objectWrites(t, mark).Where(func(r controlplane.Request) bool { return r.Resource == "deployments" }); len(writes) > 0 {
		t.Errorf("changes to ignored fields are no drift, but the operator wrote:\n%s", writes)
	}
	theirs()

	// The rest is still repaired and changed.
	w.patch(t, shopAPI, "[{op: replace, path: /spec/template/spec/containers/0/args, value: [--other]}]")
	w.patch(t, service, "{spec: {selector: {app: other}}}")
	w.await(t, shopAPI, mainContainer+".args[0]", "--serve")
	w.await(t, service, ".spec.selector.app", "api")
	w.set(t, "parameters: {domain: b.example, replicas: 3}, "+ignored, yes)
	w.expect(t, shopAPI, mainContainer+".env[0].value", "https://api.b.example")
	w.Condition(t, failing, no)
	theirs()

	w.set(t, "parameters: {domain: b.example, replicas: 3}", yes)
	w.expect(t, shopAPI, ".spec.replicas", "3")
	w.expect(t, shopAPI, ".spec.template.spec.containers[*].name", "main")
	w.expect(t, service, ".spec.selector.track", "stable")

	w.set(t, "parameters: {domain: b.example, replicas: 2}, "+ignored, yes)
	w.remove(t, shopAPI)
	w.await(t, shopAPI, ".spec.replicas", "2")
	w.expect(t, shopAPI, mainContainer+".resources", `{"requests":{"cpu":"10m"}}`)
}

func (w shop) components(t *testing.T) {
	refuses := func(want string, args ...string) {
		t.Helper()
		if out, err := w.CVOCommand(t, append([]string{"orphans", "--prune", "--yes"}, args...)...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("want a refusal with %q, got %v: %s", want, err, out)
		}
	}
	refuses(`no component "search" has been switched off`, "--component", "search")
	w.set(t, base+"components: {search: false, debug: true}", yes)
	w.expect(t, shopDebug, ".kind", "ConfigMap")
	const kept = "prune it with --component search"
	if got := listOrphans(t, w.Cluster, "--prune", "--yes"); !maps.Equal(got, map[string]string{"ClusterOperator/search": kept, "Deployment/search": kept, "Widget/index": kept}) {
		t.Errorf("the orphans are %q", got)
	}
	w.patch(t, shopSearch, "[{op: replace, path: /spec/template/spec/containers/0/args, value: [--other]}]")
	w.repairs(t)
	w.expect(t, shopSearch, mainContainer+".args[0]", "--other")
	w.set(t, base+"paused: true, components: {debug: true}", unknown, "resume")
	refuses("still rolling out", "--component", "search")
	w.set(t, "parameters: {}, paused: true, components: {debug: true}", no)
	refuses("UpdateSettings is refused", "--component", "search")
	w.set(t, base+"components: {debug: true}", yes)
	w.expect(t, shopSearch, mainContainer+".args[0]", "--serve")
	w.set(t, base+"components: {search: false}", yes)

	// Its controller stays until its custom resource has gone.
	w.patch(t, shopIndex, "{metadata: {finalizers: [example.com/clean-up]}}")
	prune := w.CVOCommand(t, "orphans", "--prune", "--yes", "--component", "search")
	testenv.Must(t, prune.Start())
	w.await(t, shopIndex, ".metadata.deletionGracePeriodSeconds", "0")
	testenv.Consistently(t, time.Second, func() error { return w.is(t, shopSearch, ".kind", "Deployment") })
	w.patch(t, shopIndex, "{metadata: {finalizers: null}}")
	testenv.Must(t, prune.Wait())
	w.expect(t, shopSearch, ".kind", gone)
	if left := listOrphans(t, w.Cluster); len(left) != 1 || left["ConfigMap/debug"] == "" {
		t.Errorf("the orphans are %q", left)
	}
	w.set(t, base, yes)
	w.expect(t, shopSearch, ".kind", "Deployment")
	w.expect(t, shopIndex, ".kind", "Widget")
}

func (w shop) update(t *testing.T) {
	const rest = `components: {search: false}, ignoredFields: [{target: {name: web}, paths: [spec.replicas]}],
  patches: [{name: memory, target: {kind: Deployment}, patch: {spec: {template: {spec: {containers: [{name: main, resources: {limits: {memory: 2Gi}}}]}}}}}]`
	to := w.Releases[1]
	w.set(t, base+rest, yes)
	w.patch(t, shopWeb, "{spec: {replicas: 4}}")
	image, mark := w.field(t, shopSearch, mainContainer+".image"), w.Plane.Mark()
	w.Force(t, to.Image)
	w.Condition(t, accepted, no, "InvalidSettings", "parameter zone (string) is required by release 1.1.0")
	contains(t, planText(t, w.planned(t, to.Image, "--force")), "WOULD FAIL", "parameter zone")
	if writes := w.objectWrites(t, mark); len(writes) > 0 {
		t.Errorf("a refused update wrote:\n%s", writes)
	}
	w.CVO(t, "update", "--clear")

	next := "parameters: {domain: b.example, zone: eu}, " + rest
	change := w.planned(t, "--settings", settingsFile(t, next))
	mark = w.Plane.Mark()
	w.set(t, next, yes, "the release has no parameter zone")
	w.carriedOut(t, change, mark)

	update := w.planned(t, to.Image, "--force")
	mark = w.Plane.Mark()
	w.Behave(t, standin.Workload("Deployment", "search"), standin.Crash)
	w.patch(t, "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: search}}",
		`{status: {conditions: [{type: Upgradeable, status: "False", lastTransitionTime: "2026-01-01T00:00:00Z"}]}}`, "status")
	_, digest, _ := strings.Cut(to.Image, "@")
	w.set(t, next+", trust: {digests: [{digest: '"+digest+"'}]}", yes)
	w.CVO(t, "update", "--allow-explicit-upgrade", "--to-image", to.Image)
	contains(t, w.Complete(t, to).Status.History[0].AcceptedRisks, `The patch "memory" was in force.`)
	w.Condition(t, settingsApplied, yes)
	w.carriedOut(t, update, mark)
	w.expect(t, shopWeb, ".spec.replicas", "4")
	w.expect(t, shopWeb, mainContainer+".resources.limits.memory", "2Gi")
	w.expect(t, shopSearch, mainContainer+".image", image)
	w.silent(t, 2*time.Second)
}
