package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const (
	shopPassword = "correct-horse-battery"
	shopValues   = `
replicas: 3
resources: {limits: {memory: 64Mi}, requests: {cpu: 10m}}
domain: eu1.example.com
greeting: moin
password: ` + shopPassword + `
readOnly: false
args: [--verbose]
env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
nodeSelector: {kubernetes.io/os: linux}
serviceAnnotations: {example.com/balancer: internal}
mountConfig: true
autoscale: true
reports: true
`
	// The outlet is installed as Helm 3 would, with updates, and has its records in ConfigMaps.
	outletValues = "{replicas: 2, mountConfig: true, nodeSelector: {disk: ssd}}"
)

var inConfigMaps = []string{"HELM_DRIVER=configmap"}

// TestAdoption takes one cluster from two releases of Helm's to a release of ours, and through an update.
func TestAdoption(t *testing.T) {
	t.Parallel()
	a := &adoption{helmCluster: newHelmCluster(t)}
	a.first = a.build(t, "2.0.0", func(manifests string) string { return manifests })
	a.chart(t, nil, "install", "shop", "{}", "--create-namespace")
	a.chart(t, nil, "upgrade", "shop", shopValues)
	a.chart(t, inConfigMaps, "install", "outlet", outletValues, "--create-namespace", "--server-side=false")
	a.OC(t, "scale", "-n", "shop", "deployment/worker", "--replicas=4")
	a.OC(t, "apply", "-n", "shop", "-f", a.file(t, "web.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {extra: by-hand}}"))
	for _, stage := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"a preview", a.preview},
		{"the live differences as settings", a.writeSettings},
		{"refusals", a.refusals},
		{"an interrupted adoption", a.interrupted},
		{"the adoption", a.adopt},
		{"a change of settings", a.changeSettings},
		{"an update", a.update},
	} {
		if !t.Run(stage.name, stage.run) {
			return
		}
	}
}

type adoption struct {
	*helmCluster
	first *release.Release
}

func (a *adoption) install(flags ...string) []string {
	return append([]string{"install", a.first.Image, "--timeout=1m"}, flags...)
}

func (a *adoption) preview(t *testing.T) {
	const missing = "parameter domain (string) is required"
	a.looks(t, false, a.install(), missing, "--settings FILE")
	a.looks(t, false, []string{"plan", a.first.Image, "--force"}, "Install of 2.0.0", "Settings        WOULD FAIL: "+missing)
	a.looks(t, false, a.install("--settings", a.file(t, "bad.yaml", settingsText("{parameters: {domain: a, replicas: three}}"))), "bad.yaml", "replicas must be of type integer")
	a.looks(t, false, a.install("--settings", a.file(t, "bad.yaml", settingsText("{params: {}}"))), "bad.yaml:4: spec.params: there is no such field")

	domain := a.file(t, "domain.yaml", settingsText("{parameters: {domain: eu1.example.com}}"))
	dryRun := a.looks(t, true, a.install("--dry-run", "--settings", domain),
		"spec.replicas\n            - 3\n            + 1", "env[POD]", `create  deployment "openshift-cluster-version/cluster-version-operator"`,
		"Helm release shop/shop, on", "kubectl, on 1", "--adopt", "reports is switched off")
	if strings.Contains(dryRun, "nodeSelector") {
		t.Errorf("only an adoption removes the node selector:\n%s", dryRun)
	}
	p := a.planned(t, a.first.Image, "--settings", domain, "--diff")
	if summary := regexp.MustCompile(`\d+ to create.*`); p.Purpose != plan.ForInstall || summary.FindString(planText(t, p)) != summary.FindString(dryRun) {
		t.Errorf("plan says:\n%s\nThe dry run says:\n%s", planText(t, p), dryRun)
	}
	reader := a.user(t, "reader", `{verbs: [get, list, watch], apiGroups: ["*"], resources: ["*"]}`)
	a.looks(t, true, []string{"plan", a.first.Image, "--settings", domain, "--kubeconfig", reader}, "- 3\n            + 1", "you lack the right to try it")
	a.looks(t, false, a.install("--dry-run", "--adopt", "--settings", domain), "nodeSelector", `configmap "shop/reports" (component reports is switched off)`)
}

func (a *adoption) writeSettings(t *testing.T) {
	a.looks(t, true, a.install("--dry-run", "--adopt", "--write-settings", "live.yaml"), "keeps every setting", "Workloads that restart: 2.",
		`deployment "shop/web" (restarts, only because an image goes from tag to digest)`, `hooks of Helm release shop/shop have left configmap "shop/installed"`)
	want, err := os.ReadFile("testdata/adopted-settings.yaml")
	testenv.Must(t, err)
	if got := a.read(t, "live.yaml"); got != string(want) {
		t.Errorf("the settings are:\n%s", got)
	}
	a.looks(t, false, a.install("--dry-run", "--write-settings", "live.yaml"), "live.yaml exists")

	other := a.Registry.Host + "/shop/web:v0.9.0"
	pushStandIn(t, other)
	a.OC(t, "set", "image", "-n", "outlet", "deployment/web", "main="+other)
	a.looks(t, true, a.install("--dry-run", "--settings", "live.yaml"), `"outlet/web" (restarts)`, other+" is another image")
	a.looks(t, true, a.install("--dry-run", "--write-settings", "other.yaml"), "an image that the release has not signed", "Workloads that restart: 1.")
	contains(t, a.read(t, "other.yaml"), "allowImageChange: true", other)
	a.OC(t, "set", "image", "-n", "outlet", "deployment/web", "main="+a.webTag)
}

func (a *adoption) refusals(t *testing.T) {
	adopt := a.install("--adopt", "--settings", "live.yaml")
	a.looks(t, false, adopt, "[y/N]", "nothing was written: answer yes")
	adopt = append(adopt, "--yes")
	a.looks(t, false, append(adopt, "--helm-backup", "live.yaml"), "live.yaml exists")
	a.looks(t, false, append(adopt, "--helm-backup", "no/such/folder.yaml"), "saving Helm's records")

	a.OC(t, "label", "-n", "shop", "secret/sh.helm.release.v1.shop.v2", "--overwrite", "status=pending-upgrade")
	a.looks(t, false, adopt, "Helm release shop/shop is pending-upgrade")
	a.OC(t, "label", "-n", "shop", "secret/sh.helm.release.v1.shop.v2", "--overwrite", "status=deployed")

	// Helm goes by its manifest, so the refusal must hold without its marks.
	a.chart(t, inConfigMaps, "upgrade", "outlet", outletValues, "--server-side=false", "--set=reports=true")
	a.OC(t, "annotate", "-n", "outlet", "deployments,services,configmaps,secrets", "--all", "meta.helm.sh/release-name-")
	a.OC(t, "annotate", "clusterrole/outlet-web", "meta.helm.sh/release-name-")
	a.looks(t, false, adopt, `only part of Helm release outlet/shop would be adopted, as the release lacks configmap "outlet/reports"`)
	a.remove(t, shopDoc("ConfigMap", "outlet", "reports"))

	immutable := strings.Replace(a.read(t, "live.yaml"), "  patches:\n", "  patches:\n"+
		"  - {name: bad, target: {kind: Deployment, namespace: shop, name: worker}, patch: {spec: {selector: {matchLabels: {app.kubernetes.io/managed-by: Helm}}}}}\n", 1)
	a.looks(t, false, a.install("--adopt", "--yes", "--settings", a.file(t, "bad.yaml", immutable)), `deployment "shop/worker" cannot be taken over`, "immutable")
	a.looks(t, true, a.install("--dry-run", "--adopt", "--settings", "bad.yaml", "--write-settings", "mended.yaml"), "keeps every setting")
	if saved, _ := filepath.Glob(filepath.Join(a.dir, "helm-records-*")); len(saved) > 0 {
		t.Errorf("a refusal has left %q", saved)
	}
}

// interrupted has a policy stop the adoption when some of Helm's records are gone.
func (a *adoption) interrupted(t *testing.T) {
	const (
		policy doc = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: stop}, spec: {
			matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [secrets], resourceNames: [sh.helm.release.v1.shop.v2]}]},
			validations: [{expression: "false"}]}}`
		binding doc = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: stop}, spec: {policyName: stop, validationActions: [Deny]}}"
	)
	awaitDeletable := func(want bool) {
		testenv.Eventually(t, func() error {
			err := a.Kube.CoreV1().Secrets("shop").Delete(t.Context(), "sh.helm.release.v1.shop.v2", metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})
			if (err == nil) != want {
				return errors.Join(errors.New("the policy has not caught up"), err)
			}
			return nil
		})
	}
	a.create(t, "test", policy)
	a.create(t, "test", binding)
	awaitDeletable(false)
	out, ok := a.cvo(t, "yes\n", a.install("--adopt", "--settings", "live.yaml", "--helm-backup", "records.yaml")...)
	if contains(t, out, "Saved 4 records", "run this again"); ok {
		t.Fatalf("it was not stopped:\n%s", out)
	}
	a.expect(t, shopDoc("Secret", "shop", "sh.helm.release.v1.shop.v1"), ".kind", gone)
	a.expect(t, shopDoc("Deployment", sandbox.Namespace, "cluster-version-operator"), ".kind", gone)
	a.remove(t, binding)
	awaitDeletable(true)
}

// contents returns what adoption must not change.
func (a *adoption) contents(t *testing.T) string {
	var all []string
	for _, namespace := range []string{"shop", "outlet"} {
		all = append(all,
			a.field(t, shopDoc("Deployment", namespace, "web"), ".spec"), a.field(t, shopDoc("Deployment", namespace, "worker"), ".spec"),
			a.field(t, shopDoc("Service", namespace, "web"), ".spec"), a.field(t, shopDoc("Service", namespace, "web"), `.metadata.annotations.example\.com/balancer`),
			a.field(t, shopDoc("ConfigMap", namespace, "web"), ".data"), a.field(t, shopDoc("Secret", namespace, "web"), ".data"))
	}
	return strings.ReplaceAll(strings.Join(all, "\n"), a.webTag, a.webDigest)
}

func (a *adoption) adopt(t *testing.T) {
	before, records := a.contents(t), a.read(t, "records.yaml")
	adopt := a.install("--adopt", "--yes", "--settings", "live.yaml", "--helm-backup", "records.yaml")
	a.does(t, adopt, `Adopted deployment "outlet/web"`, "Release 2.0.0 is installed.")
	if jobs := a.OC(t, "get", "jobs", "--namespace", "shop", "--output", "name"); strings.TrimSpace(jobs) != "job.batch/migrate" {
		t.Errorf("an adoption is an update, but these Jobs have run:\n%s", jobs)
	}
	if after := a.contents(t); after != before {
		t.Errorf("the objects were:\n%s\nThey are:\n%s", before, after)
	}
	if info, err := os.Stat(filepath.Join(a.dir, "records.yaml")); err != nil || info.Mode() != 0o600 || a.read(t, "records.yaml") != records {
		t.Errorf("the file of records has changed, or others can read it: %v", err)
	}
	for namespace, env := range map[string][]string{"shop": nil, "outlet": inConfigMaps} {
		if out, err := a.helm(t, env, "uninstall", "shop", "--namespace", namespace); err == nil || !strings.Contains(out, "not found") {
			t.Errorf("helm uninstall says: %v\n%s", err, out)
		}
	}
	marks := a.field(t, shopDoc("ConfigMap", "shop", "web"), ".metadata")
	if left := regexp.MustCompile(`(?i)helm|kubectl`).FindString(marks); left != "" {
		t.Errorf("%s is still in %s", left, marks)
	}
	if out := a.does(t, adopt, "0 to create, 0 to change"); strings.Contains(out, "Adopted") || strings.Contains(out, "Saved") || strings.Contains(out, "Changed") {
		t.Errorf("a repeat says:\n%s", out)
	}

	a.OC(t, "create", "-f", filepath.Join(a.dir, "records.yaml"))
	values, err := a.helm(t, nil, "get", "values", "shop", "--namespace", "shop")
	testenv.Must(t, err)
	contains(t, values, "greeting: moin")

	// Helm takes the objects back, and they are adopted again while the operator runs.
	a.chart(t, nil, "upgrade", "shop", shopValues, "--take-ownership", "--force-conflicts")
	a.does(t, a.install("--settings", "live.yaml"), "Claimed by other tools", "Helm release shop/shop, on 8", "--adopt", "--dry-run")
	a.does(t, a.install("--adopt", "--yes"), "Saved 5 records of Helm's in helm-records-", "Removed the records of Helm release shop/shop")
}

func (a *adoption) changeSettings(t *testing.T) {
	a.looks(t, true, []string{"plan", "--settings", "live.yaml"}, "Change of settings in 2.0.0", "0 to create, 0 to change, 0 to delete")
	changed := strings.NewReplacer("replicas: 3", "replicas: 5", "reports: true", "reports: false", "  patches:\n", "  patches:\n"+
		"  - {name: operator, target: {kind: Deployment, name: cluster-version-operator}, patch: {metadata: {labels: {team: platform}}}}\n").Replace(a.read(t, "live.yaml"))
	a.looks(t, true, []string{"plan", "--settings", a.file(t, "changed.yaml", changed), "--diff"}, "- 3\n            + 5", "reports is switched off", "2 to change", "restart: 0.")
	a.looks(t, false, []string{"plan", "--settings", a.file(t, "bad.yaml", strings.Replace(changed, "name: cluster-version-operator", "name: nothing", 1))},
		`patch "operator"`, "matches nothing", "the change of settings would fail")

	a.looks(t, false, a.install("--settings", a.file(t, "bad.yaml", strings.Replace(changed, "team: platform", "team: no label", 1))), "nothing was written", "the API server refuses")

	a.does(t, []string{"pause"})
	a.does(t, a.install("--settings", "changed.yaml", "--wait=false"), "The install changes objects that exist", "- 3\n            + 5", "Saved the settings")
	a.expect(t, shopDoc("Deployment", sandbox.Namespace, "cluster-version-operator"), ".metadata.labels.team", "platform")
	a.expect(t, "{apiVersion: cvo.openshift.io/v1alpha1, kind: UpdateSettings, metadata: {name: cluster}}", ".spec.paused", "true")
	a.does(t, []string{"resume"})
	a.await(t, shopDoc("Deployment", "shop", "web"), ".spec.replicas", "5")

	// The settings were stored as kubectl apply would have, so that it can take one out.
	a.OC(t, "apply", "-f", a.file(t, "changed.yaml", strings.Replace(changed, "    greeting: moin\n", "", 1)))
	a.await(t, shopDoc("ConfigMap", "shop", "web"), ".data.greeting", "hello")

	// What kubectl prints can be read back, and has kept the removals within patches.
	stored := a.OC(t, "get", "updatesettings", "-o", "yaml", "--show-managed-fields")
	testenv.Eventually(t, func() error {
		if p := a.planned(t, "--settings", a.file(t, "stored.yaml", stored)); len(p.Objects) > 0 {
			return errors.New(planText(t, p))
		}
		return nil
	})
}

// update drops a field and an object that Helm once had.
func (a *adoption) update(t *testing.T) {
	next := a.build(t, "2.1.0", func(manifests string) string {
		manifests = strings.ReplaceAll(manifests, "  minReadySeconds: 1\n", "")
		return regexp.MustCompile(`(?s)apiVersion: rbac.authorization.k8s.io/v1.*?verbs: \[get\]\}\]`).ReplaceAllString(manifests, "")
	})
	a.looks(t, false, []string{"plan", next.Image, "--from", a.first.Image}, "--from: parameter domain", "--settings FILE")
	a.looks(t, true, []string{"plan", next.Image, "--from", a.first.Image, "--settings", "domain.yaml", "--diff"}, "spec.minReadySeconds", `clusterrole "shop-web"`)
	a.looks(t, false, []string{"plan", next.Image, "--force", "--settings", a.file(t, "bad.yaml", settingsText("{}"))}, "Settings        WOULD FAIL", "No object can be planned")
	if out := a.looks(t, true, []string{"plan", next.Image, "--force", "--diff"}, "Settings        passes", "spec.minReadySeconds"); strings.Contains(out, "spec.replicas") {
		t.Errorf("the plan does not keep the settings:\n%s", out)
	}
	outsider := a.user(t, "outsider", `{verbs: [get, list, watch], apiGroups: [config.openshift.io], resources: ["*"]}`)
	a.looks(t, true, []string{"plan", next.Image, "--force", "--kubeconfig", outsider}, "You may not read UpdateSettings", "Settings        cannot be checked yet")
	a.Force(t, next.Image)
	a.Complete(t, next)
	for _, namespace := range []string{"shop", "outlet"} {
		a.expect(t, shopDoc("Deployment", namespace, "worker"), ".spec.minReadySeconds", "")
	}
	states := listOrphans(t, a.Cluster, "--prune", "--yes", "clusterrole")
	if states["ClusterRole/shop-web"] != "deleted" || states["ClusterRole/outlet-web"] != "deleted" {
		t.Errorf("the orphans are %q", states)
	}
}
