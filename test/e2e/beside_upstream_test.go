package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/view"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// stockWorld has two samples that hold upstream's operator, and users with few rights.
type stockWorld struct {
	*world
	from, to *release.Release
	// users has a kubeconfig for the admin, for a reader like OpenShift's cluster-reader, and for a
	// viewer who may read only the ClusterVersion and the ClusterOperators.
	users map[string]string
}

const (
	migration doc = "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate-schema}}"
	pausing   doc = "{apiVersion: cvo.openshift.io/v1alpha1, kind: UpdateSettings, metadata: {name: cluster}, spec: {paused: true}}"
)

func newStockWorld(t *testing.T) stockWorld {
	own := os.DirFS(filepath.Join(testenv.Release(t, "openshift-4.20"), "manifests"))
	w := stockWorld{world: newWorld(t, sandbox.Options{})}
	stock := func(version string, extra ...doc) *release.Release {
		dir := w.Variant(t, version, map[string]string{"0000_25_extra_objects.yaml": w.manifests(t, extra...)})
		testenv.Must(t, os.RemoveAll(filepath.Join(dir, "manifests")))
		testenv.Must(t, os.CopyFS(filepath.Join(dir, "manifests"), own))
		r, err := w.AddRelease(t.Context(), dir)
		testenv.Must(t, err)
		testenv.Must(t, w.Updates.Sign(r.Image))
		return r
	}
	// Upstream's operator keeps the key, ignores the pull policy, and scales the Deployment to one.
	w.from = stock("1.0.0", configMapDoc("keys", "", "a: a, b: b"), deploymentDoc("policy", "", "", "imagePullPolicy: Always,"), deploymentDoc("scaled", "replicas: 2,", "", ""))
	w.to = stock("1.1.0", configMapDoc("keys", "", "a: a"), deploymentDoc("policy", "", "", "imagePullPolicy: Never,"), deploymentDoc("scaled", "", "", ""))

	w.users = map[string]string{
		"admin": w.Kubeconfig(),
		"reader": w.user(t, "reader", `{verbs: [get, list, watch], apiGroups: [""], resources: [configmaps, namespaces, pods, services, serviceaccounts, events, nodes]},
  {verbs: [get, list, watch], resources: ["*"], apiGroups: [apps, batch, policy, autoscaling, config.openshift.io, operator.openshift.io, coordination.k8s.io,
    apiextensions.k8s.io, rbac.authorization.k8s.io, networking.k8s.io, monitoring.coreos.com]}`),
		"viewer": w.user(t, "viewer", "{verbs: [get, list], apiGroups: [config.openshift.io], resources: [clusterversions, clusteroperators]}"),
	}
	return w
}

// user returns the kubeconfig of a new service account that has some RBAC rules.
func (w *world) user(t *testing.T, name, rules string) string {
	w.create(t, "test", docf("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: default}}", name))
	w.create(t, "test", docf("{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}, rules: [%s]}", name, rules))
	w.create(t, "test", docf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %s},
  roleRef: {kind: ClusterRole, name: %[1]s}, subjects: [{kind: ServiceAccount, name: %[1]s, namespace: default}]}`, name))
	token, err := w.Kube.CoreV1().ServiceAccounts("default").CreateToken(t.Context(), name, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})
	testenv.Must(t, err)
	config := w.Plane.Config(controlplane.Admin)
	config.BearerToken = token.Status.Token
	testenv.Must(t, controlplane.WriteKubeconfig(w.Path(name+".kubeconfig"), config))
	return w.Path(name + ".kubeconfig")
}

// read runs the plugin as a user, and decodes its JSON whatever its exit status.
func (w stockWorld) read(t *testing.T, user string, into any, args ...string) {
	t.Helper()
	var stderr strings.Builder
	cmd := w.CVOCommand(t, append(args, "-o", "json", "--kubeconfig", w.users[user])...)
	cmd.Stderr = &stderr
	if out, err := cmd.Output(); json.Unmarshal(out, into) != nil {
		t.Fatalf("%v as the %s: %v\n%s%s", args, user, err, out, &stderr)
	}
}

func (w stockWorld) status(t *testing.T, user string) (report view.Report, page string) {
	t.Helper()
	w.read(t, user, &report, "status")
	return report, strings.Join(report.Lines(view.Style{}, time.UTC), "\n")
}

// atRest tries the commands on a cluster that upstream's operator holds at the first release.
func (w stockWorld) atRest(t *testing.T) {
	for user := range w.users {
		t.Run(user, func(t *testing.T) {
			var p plan.Plan
			w.read(t, user, &p, "plan", w.to.Image, "--diff")
			page := planText(t, &p)
			if p.Operator != (plan.Handover{From: plan.Upstream, To: plan.Upstream}) || strings.Contains(page, "cvo resume") {
				t.Errorf("the plan is for %+v", p.Operator)
			}
			contains(t, page, `change  deployment "sample-platform/console-operator" (restarts)`, `delete  configmap "sample-platform/legacy-theme"`, `change  gateway "sample-platform/default"`,
				"spec.replicas\n            - 2\n            + 1", "Signature       passes", "Preconditions   passes")
			for _, o := range p.Objects {
				// Only the Job is sure to fail, and the viewer cannot tell whether it still exists.
				fails := o.Kind == "Job" && user != "viewer"
				if (o.Verdict == plan.Fails) != fails || user != "admin" && o.Verdict == plan.Passes || o.Action == plan.None || o.Name == "keys" || o.Name == "policy" {
					t.Errorf("%s: %s, %s: %s", o.ID(), o.Action, o.Verdict, o.Message)
				}
			}
			if user != "viewer" {
				contains(t, page, "never replaces an object")
			}
			contains(t, w.CVO(t, "operands", "--kubeconfig", w.users[user]), "postgres", "16.4.0    16.4.0", "Current")
			report, page := w.status(t, user)
			if report.State != view.Complete || user != "viewer" && (report.RunBy != plan.Upstream || report.Paused != nil) {
				t.Errorf("the status is:\n%s", page)
			}
		})
	}
	mark := w.Plane.Mark()
	for _, args := range [][]string{{"pause"}, {"pause", "--wait"}, {"orphans"}, {"orphans", "--prune", "--yes"}, {"timeline", "-o", "-"}} {
		for _, user := range []string{"admin", "reader"} {
			bareCluster{w.Cluster}.refuses(t, "run by upstream's operator", append(args, "--kubeconfig", w.users[user])...)
		}
	}
	if writes := w.Audit(t, mark).By(controlplane.Admin).Writes(); len(writes) > 0 {
		t.Errorf("written:\n%s", writes)
	}
}

// TestAfterAHandBack needs no program of upstream's: its Deployment and Lease are simply there,
// beside what our operator has left.
func TestAfterAHandBack(t *testing.T) {
	t.Parallel()
	w := newStockWorld(t)
	settings, _ := w.Releases[0].Find(release.CRD("updatesettings.cvo.openshift.io"))
	var crd apiextensionsv1.CustomResourceDefinition
	testenv.Must(t, settings.Into(&crd))
	testenv.Must(t, w.CreateCRDs(t.Context(), &crd))
	w.moveTo(t, w.from)
	w.create(t, "admin", pausing)
	w.Condition(t, "Paused", yes)
	if report, _ := w.status(t, "reader"); report.RunBy != plan.Ours || report.Paused == nil {
		t.Errorf("while our operator leads, the status is %+v", report)
	}
	testenv.Must(t, w.StopOperator())
	w.patch(t, docf("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: version, namespace: %s}}", sandbox.Namespace),
		"{spec: {holderIdentity: node_1234, leaseDurationSeconds: 3600}}")

	w.atRest(t)
	contains(t, w.CVO(t, "status"), "ignores UpdateSettings")
	contains(t, w.CVO(t, "timeline", "1.0.0", "-o", "-"), "<svg")
	contains(t, w.CVO(t, "history"), "1.0.0", "completed")
	file, _ := w.gather(t)
	contains(t, w.offline(t, file, "status"), "Run by:    upstream's operator", "ignores UpdateSettings")
	contains(t, w.offline(t, file, "timeline", "1.0.0", "-o", "-"), "<svg")

	w.CVO(t, "resume")
	if paused := w.OC(t, "get", "updatesettings/cluster", "-o", "jsonpath={.spec.paused}"); paused == "true" {
		t.Error("the pause from before the hand-back cannot be cleared")
	}
}

func TestBesideUpstream(t *testing.T) {
	upstream := testenv.Upstream(t)
	t.Parallel()
	w := newStockWorld(t)
	for kind, plural := range map[string]string{"FeatureGate": "featuregates", "Infrastructure": "infrastructures", "Proxy": "proxies", "APIServer": "apiservers"} {
		testenv.Must(t, w.CreateCRDs(t.Context(), sandbox.OpenCRD(configv1.GroupName, kind, plural, apiextensionsv1.ClusterScoped)))
	}
	w.create(t, "installer", "{apiVersion: config.openshift.io/v1, kind: FeatureGate, metadata: {name: cluster}, status: {featureGates: [{version: 1.0.0}, {version: 1.1.0}]}}")
	w.create(t, "installer", "{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster}, status: {apiServerInternalURI: 'https://127.0.0.1:6443'}}")
	w.Start(t, sandbox.OperatorOptions{Upstream: upstream, Release: w.from})
	w.Complete(t, w.from)
	w.atRest(t)
	if report, _ := w.status(t, "viewer"); len(report.Warnings) > 0 {
		t.Errorf("the viewer is warned of %q", report.Warnings)
	}
	bareCluster{w.Cluster}.refuses(t, "this is an OpenShift cluster", "uninstall")

	unsigned := w.variant(t, "1.1.1", map[string][]doc{"25_extra": {configMapDoc("keys", "", "")}}).Image
	contains(t, planText(t, w.planned(t, unsigned)), "Signature       WOULD FAIL")
	// It looks for a signature for two minutes, but refuses a tag at once.
	testenv.Must(t, w.RequestUpdate(t.Context(), configv1.Update{Image: w.Registry.Repository() + ":1.1.1"}))
	if cv := w.Condition(t, accepted, no); cv.Status.ObservedGeneration < cv.Generation {
		t.Log("the refusal has not moved observedGeneration")
	}
	contains(t, w.CVO(t, "status"), "Refused:")

	// Upstream's operator gets a release through a pod. Here its successor starts with the release on its disk.
	testenv.Must(t, w.StopOperator())
	w.remove(t, migration)
	p, before := w.planned(t, w.to.Image), w.capture(t)
	w.Behave(t, "database", standin.Stall)
	w.CVO(t, "update", "--allow-explicit-upgrade", "--allow-upgrade-with-warnings", "--to-image", w.to.Image)
	w.Start(t, sandbox.OperatorOptions{Upstream: upstream, Release: w.to})
	w.Condition(t, progressing, yes, "waiting on database")
	for user := range w.users {
		report, page := w.status(t, user)
		i := slices.IndexFunc(report.Operators, func(o view.Operator) bool { return o.Name == "database" })
		if report.State != view.Updating || report.Percent == 0 || report.Operators[i].State != view.Updating || len(report.Warnings) > 0 {
			t.Errorf("the %s sees:\n%s", user, page)
		}
		contains(t, w.CVO(t, "operands", "database", "--kubeconfig", w.users[user]), "16.4.0    17.2.0", "Behind")
		var rest plan.Plan
		w.read(t, user, &rest, "plan", w.to.Image)
		if !slices.ContainsFunc(rest.Objects, func(o plan.Object) bool { return o.Name == "console-operator" }) || rest.Verdict == plan.Fails {
			t.Errorf("the %s's plan of the rest is:\n%s", user, planText(t, &rest))
		}
	}
	w.Behave(t, "database", standin.Healthy)
	w.CVO(t, "update", "--allow-explicit-upgrade", "--to-image", w.to.Image, "--wait", "--timeout=2m")
	w.changedAsPlanned(t, before, p)
}

func TestPlanOfUpstreamsOpenShiftUpdate(t *testing.T) {
	upstream := testenv.Upstream(t)
	t.Parallel()
	w := proxiedWorld(t, "openshift-4.19", "openshift-4.20")
	from, to := w.Releases[0], w.Releases[1]
	w.Start(t, sandbox.OperatorOptions{Upstream: upstream})
	w.Complete(t, from)
	testenv.Must(t, w.StopOperator())
	reader := stockWorld{world: w, users: map[string]string{"reader": w.user(t, "reader", `{verbs: [get, list, watch], apiGroups: ["*"], resources: ["*"]}`)}}
	p, before := w.planned(t, to.Image, "--force", "--diff"), w.capture(t)
	if page := planText(t, p); p.Verdict == plan.Fails {
		t.Errorf("an update that works would fail:\n%s", page[strings.LastIndex(page, "\nChecks\n"):])
	}
	var read plan.Plan
	reader.read(t, "reader", &read, "plan", to.Image, "--force", "--diff")
	t.Logf("the plans have %d and %d objects", len(p.Objects), len(read.Objects))
	w.Force(t, to.Image)
	w.Start(t, sandbox.OperatorOptions{Upstream: upstream, Release: to})
	w.Complete(t, to)
	w.changedAsPlanned(t, before, p, &read)
}

// changedAsPlanned checks that the objects which have changed are those of each plan, and likewise the
// pod templates. The audit log cannot tell, as upstream's operator also sends updates that change nothing.
func (w *world) changedAsPlanned(t *testing.T, before check.State, plans ...*plan.Plan) {
	t.Helper()
	got := sets.New[string]()
	note := func(into sets.Set[string], kind, namespace, name string, restarts bool) {
		if id := kind + " " + namespace + "/" + name; restarts {
			into.Insert(id, "the pods of "+id)
		} else {
			into.Insert(id)
		}
	}
	for _, d := range check.Diff(w.capture(t), before) {
		// The last is a new default in a CRD of 4.20, which shows in objects that nobody has written.
		incidental := strings.HasPrefix(d.Path, ".status") || d.Path == ".metadata.generation" || d.Path == ".userNamespaceLevel"
		if d.ID.Kind != "ClusterVersion" && d.ID.Name != signature.SavedName && !incidental {
			note(got, d.ID.Kind, d.ID.Namespace, d.ID.Name, strings.HasPrefix(d.Path, ".spec.template."))
		}
	}
	for i, p := range plans {
		want := sets.New[string]()
		for _, o := range p.Objects {
			note(want, o.Kind, o.Namespace, o.Name, o.Restarts)
		}
		if !got.Equal(want) {
			t.Errorf("plan %d: changed but not planned: %q\nplanned but not changed: %q", i, sets.List(got.Difference(want)), sets.List(want.Difference(got)))
		}
	}
}
