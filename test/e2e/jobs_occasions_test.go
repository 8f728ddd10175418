package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// runDoc is a Job that says when it runs, unless when is empty. spec is fields with a comma after each.
func runDoc(name, when, spec, image string) doc {
	job := jobDoc(name, "backoffLimit: 0, "+spec, "containers: [{name: a, image: "+image+"}]")
	if when == "" {
		return job
	}
	return doc(strings.Replace(string(job), "metadata: {", fmt.Sprintf("metadata: {annotations: {%s: %q}, ", names.RunAnnotation, when), 1))
}

const expiresAtOnce = "ttlSecondsAfterFinished: 0,"

// ranOnly checks which Jobs the operator has created since a mark, leaving out the sample's own.
func (w *world) ranOnly(t *testing.T, since controlplane.Mark, want ...string) {
	t.Helper()
	testenv.Consistently(t, 200*time.Millisecond, func() error {
		var got []string
		for _, r := range w.Audit(t, since).By(controlplane.Operator).Writes() {
			if r.Resource == "jobs" && r.Code == 201 && r.Name != "migrate-schema" {
				got = append(got, r.Name)
			}
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("want runs of %v, got %v", want, got)
		}
		return nil
	})
}

// plansRuns checks which Jobs a plan says will run.
func (w *world) plansRuns(t *testing.T, args []string, want ...string) {
	t.Helper()
	testenv.Eventually(t, func() error { // The plan reads the inventory, which is saved a moment late.
		p := w.planned(t, args...)
		var got []string
		for line := range strings.Lines(planText(t, p)) {
			if _, rest, _ := strings.Cut(line, `job "`+platform+"/"); strings.Contains(rest, "(runs)") && !strings.HasPrefix(rest, "migrate-schema") {
				got = append(got, rest[:strings.Index(rest, `"`)])
			}
		}
		if !slices.Equal(got, want) || p.Verdict == plan.Fails {
			return fmt.Errorf("want a plan that runs %v:\n%s", want, planText(t, p))
		}
		return nil
	})
}

// movesRunning updates to a release, and checks that just some Jobs are planned and run.
func (w *world) movesRunning(t *testing.T, r *release.Release, want ...string) {
	t.Helper()
	w.plansRuns(t, []string{r.Image, "--force"}, want...)
	mark := w.Plane.Mark()
	w.Force(t, r.Image)
	w.Complete(t, r)
	w.ranOnly(t, mark, want...)
}

// restart kills the operator and starts it again. With forget, its inventory is lost meanwhile.
func (w *world) restart(t *testing.T, r *release.Release, forget bool) {
	t.Helper()
	testenv.Must(t, w.KillOperator(t.Context()))
	if forget {
		testenv.Must(t, w.Kube.CoreV1().ConfigMaps(names.Namespace).Delete(t.Context(), "cvo-inventory-0", metav1.DeleteOptions{}))
	}
	w.Start(t, sandbox.OperatorOptions{Release: r})
	w.Leading(t)
}

func TestJobsThatSayWhenTheyRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	smoke := runDoc("smoke", "always", "", "one")
	app := []doc{
		runDoc("seed", "install", expiresAtOnce, "one"), runDoc("migrate", "update", expiresAtOnce, "one"),
		runDoc("undo", "rollback", "", "one"), smoke,
	}
	with := func(t *testing.T, sample string, more map[string][]doc) *release.Release {
		groups := map[string][]doc{"40_app": app}
		maps.Copy(groups, more)
		return w.variant(t, sample, groups)
	}
	first, mark := with(t, "1.0.0", nil), w.Plane.Mark()
	w.moveTo(t, first)
	w.ranOnly(t, mark, "seed", "smoke")
	testenv.Must(t, w.StopOperator())
	w.saved = w.Save(t)
	begin := func(t *testing.T) controlplane.Mark {
		w.resume(t, sandbox.OperatorOptions{Release: first})
		return w.Plane.Mark()
	}

	w.scenario(t, "once for each update, and never in a repair", func(t *testing.T) {
		begin(t)
		second := with(t, "1.1.0", nil)
		w.movesRunning(t, second, "migrate", "smoke")
		mark := w.Plane.Mark()
		w.remove(t, smoke)
		w.restart(t, second, true)
		w.repairs(t)
		w.ranOnly(t, mark)
		w.movesRunning(t, with(t, "1.1.1", nil), "migrate", "smoke")
	})

	w.scenario(t, "a failed one runs again only when it is deleted", func(t *testing.T) {
		mark, second := begin(t), with(t, "1.1.0", nil)
		w.Behave(t, standin.Workload("Job", "smoke"), standin.Fail)
		w.Force(t, second.Image)
		w.Condition(t, failing, yes, "kubectl logs -n sample-platform job/smoke", "kubectl delete -n sample-platform job/smoke")
		w.expire(t, app[1])
		w.restart(t, second, false)
		w.incomplete(t, second)
		w.ranOnly(t, mark, "migrate", "smoke")
		w.Behave(t, standin.Workload("Job", "smoke"), standin.Healthy)
		w.remove(t, smoke)
		w.Complete(t, second)
		w.ranOnly(t, mark, "migrate", "smoke", "smoke")
	})

	w.scenario(t, "the success of a terminating Job does not count for the next", func(t *testing.T) {
		mark, second := begin(t), with(t, "1.1.0", nil)
		w.patch(t, smoke, "{metadata: {finalizers: [example.com/keep]}}")
		w.Force(t, second.Image)
		w.awaitIn(t, smoke, ".metadata.deletionTimestamp", "T", true)
		w.incomplete(t, second)
		w.patch(t, smoke, "{metadata: {finalizers: null}}")
		w.Complete(t, second)
		w.ranOnly(t, mark, "migrate", "smoke")
	})

	w.scenario(t, "a component that arrives in an update is installed", func(t *testing.T) {
		mark, setup := begin(t), runDoc("db-setup", "install", "", "one")
		more := map[string][]doc{"45_db": {deploymentDoc("db", "", "", ""), setup, runDoc("db-upgrade", "update", "", "one")}}
		second := with(t, "1.1.0", more)
		w.plansRuns(t, []string{second.Image, "--force"}, "migrate", "smoke", "db-setup")
		w.Behave(t, standin.Workload("Job", "db-setup"), standin.Manual)
		w.Force(t, second.Image)
		w.await(t, setup, ".kind", "Job")
		w.restart(t, second, false) // By now the component does not look new.
		w.endJob(t, setup, true)
		w.Complete(t, second)
		w.ranOnly(t, mark, "migrate", "smoke", "db-setup")
		w.movesRunning(t, with(t, "1.1.1", more), "migrate", "smoke", "db-upgrade")
	})

	w.scenario(t, "a rollback runs only what opts in, and the next attempt what has failed", func(t *testing.T) {
		mark, broken := begin(t), runDoc("plain", "", "", "two")
		done := runDoc("done", "", expiresAtOnce, "one")
		older := with(t, "1.1.0", map[string][]doc{"50_plain": {runDoc("plain", "", "", "one")}})
		newer := with(t, "1.1.1", map[string][]doc{"50_plain": {done, broken}})
		w.Force(t, older.Image)
		w.Complete(t, older)
		w.Behave(t, standin.Workload("Job", "plain"), standin.Fail)
		w.Force(t, newer.Image)
		w.Condition(t, failing, yes, "job/plain")
		w.ranOnly(t, mark, "migrate", "smoke", "plain", "migrate", "smoke", "done", "plain")
		w.Behave(t, standin.Workload("Job", "plain"), standin.Healthy)

		mark = w.Plane.Mark()
		w.movesRunning(t, older, "undo")
		w.restart(t, older, false)
		w.repairs(t)
		w.Condition(t, failing, no)
		w.ranOnly(t, mark, "undo")
		if writes := w.writesTo(t, mark, "plain"); len(writes) > 0 {
			t.Errorf("the newer release's Job was written:\n%s", writes)
		}
		w.movesRunning(t, newer, "migrate", "smoke", "plain")
	})
}

// chartRelease builds a release whose component search is off by default, and has Helm's hooks and a test.
func (w *world) chartRelease(t *testing.T, version string) *release.Release {
	t.Helper()
	image := fmt.Sprintf("registry.example.com/search@sha256:%064x", version)
	hook := func(name, hooks string) doc {
		return docf("{apiVersion: v1, kind: Pod, metadata: {name: %s, annotations: {helm.sh/hook: %s}}, spec: {containers: [{name: a, image: %q}]}}", name, hooks, image)
	}
	app := doc(strings.Replace(string(deploymentDoc("search", "", "", "readinessProbe: {tcpSocket: {port: 80}},")), "registry.example.com/app", image, 1))
	sources := t.TempDir()
	for file, docs := range map[string][]doc{"base.yaml": {dashboard}, "search.yaml": {hook("check", "test"), hook("reindex", "pre-upgrade"), hook("index", "post-install"), app}} {
		testenv.Must(t, os.WriteFile(filepath.Join(sources, file), []byte(w.manifests(t, docs...)), 0o644))
	}
	r, err := w.AddRelease(t.Context(), buildRelease(t, sources, fmt.Sprintf(`{apiVersion: cvo.openshift.io/v1, kind: Release, version: %s, components: [
  {name: base, from: [base.yaml], namespace: %s},
  {name: search, from: [search.yaml], namespace: %[2]s, optional: true, enabled: false, helm: {hooks: true, tests: true}}]}`, version, platform)))
	testenv.Must(t, err)
	return r
}

func TestTheHooksOfAnOptionalComponent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{})
	const on, off = "components: {search: true}", "components: {search: false}"
	mark := w.Plane.Mark()
	w.moveTo(t, w.chartRelease(t, "1.0.0"))
	w.plansRuns(t, []string{"--settings", settingsFile(t, on)}, "index", "check")

	w.Behave(t, standin.Workload("Deployment", "search"), standin.NeverReady)
	w.OC(t, "apply", "-f", settingsFile(t, on))
	w.await(t, runDoc("index", "", "", ""), ".status.succeeded", "1")
	w.ranOnly(t, mark, "index") // The test waits until the component is ready.
	w.Behave(t, standin.Workload("Deployment", "search"), standin.Healthy)
	w.set(t, on, yes)
	w.ranOnly(t, mark, "index", "check")
	w.movesRunning(t, w.chartRelease(t, "1.0.1"), "reindex", "check")

	mark = w.Plane.Mark()
	for _, spec := range []string{off, on, off} {
		w.set(t, spec, yes)
	}
	w.movesRunning(t, w.chartRelease(t, "1.0.2"))
	w.ranOnly(t, mark)
	w.set(t, on, yes)
	w.ranOnly(t, mark, "reindex", "check")
}
