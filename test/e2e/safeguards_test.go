package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
)

func TestSafeguards(t *testing.T) {
	t.Parallel()
	testenv.OC(t)
	w := installedWorld(t, sandbox.Options{Delay: 50 * time.Millisecond})
	w.scenario(t, "a real Prometheus holds and releases an update", w.gateOnPrometheus)
	w.scenario(t, "gates that are refused or cannot be read", w.badGates)
	w.scenario(t, "the rollback command", w.rollbackCommand)
	w.scenario(t, "a deadline", w.missedDeadline)
}

// reversible pushes the second sample with more files, as a signed release that can be undone.
func (w *world) reversible(t *testing.T, files map[string]string) *release.Release {
	t.Helper()
	files["release-metadata"] = fixture.Reversible("1.1.0", "1.0.0")
	r, err := w.AddRelease(t.Context(), w.Variant(t, "1.1.0", files))
	testenv.Must(t, err)
	testenv.Must(t, w.Updates.Sign(r.Image))
	return r
}

func (w *world) ask(t *testing.T, r *release.Release) {
	t.Helper()
	testenv.Must(t, w.RequestUpdate(t.Context(), configv1.Update{Image: r.Image}))
}

func (w *world) gateOnPrometheus(t *testing.T) {
	var errorRate atomic.Int64
	errorRate.Store(9)
	shop := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(out, "errors{page=\"home\"} 0\nerrors{page=\"cart\"} %d\n", errorRate.Load())
	}))
	defer shop.Close()
	url := startPrometheus(t, w.Cluster, fmt.Sprintf("scrape_configs: [{job_name: shop, scrape_interval: 200ms, static_configs: [{targets: [%q]}]}]", shop.Listener.Addr()))
	w.OC(t, "apply", "-f", settingsFile(t, fmt.Sprintf(`prometheus: {url: %q}, gates: [{name: errors, afterComponent: dns, query: "max by (page) (errors) < bool 5", for: 10s}]`, url)))
	w.resume(t, sandbox.OperatorOptions{})
	contains(t, w.CVO(t, "plan", w.Releases[1].Image), "errors, after dns: for 10s, max by")
	w.ask(t, w.Releases[1])
	const why = `the gate errors after dns, which fails: its query gives 0 for {page="cart"}`
	w.Condition(t, progressing, yes, cvstatus.WaitingForGate, why)
	contains(t, w.OC(t, "adm", "upgrade"), why)
	w.repairsBehindAGate(t)

	// The query turns false and true again while no operator runs. Its successor must count from then.
	errorRate.Store(0)
	first := w.gateDue(t, time.Time{})
	testenv.Must(t, w.KillOperator(t.Context()))
	errorRate.Store(9)
	scraperAt(t, url).finds(t, `min_over_time(errors{page="cart"}[1500ms]) > 5`)
	errorRate.Store(0)
	w.Start(t, sandbox.OperatorOptions{})
	due := w.gateDue(t, first)

	// With no break, a restart leaves the clock as it was.
	scraperAt(t, url).finds(t, `max_over_time(errors{page="cart"}[3s]) == 0`)
	testenv.Must(t, w.KillOperator(t.Context()))
	mark, restarted := w.Plane.Mark(), time.Now()
	w.Start(t, sandbox.OperatorOptions{})
	w.Complete(t, w.Releases[1])
	if next := w.writesTo(t, mark, "migrate-schema"); len(next) == 0 || next[0].Received.Before(due) {
		t.Errorf("the gate was due at %s, and the next run level had the writes\n%s", due, next)
	}
	for _, write := range w.writesTo(t, mark, "version") {
		if said := dueInMessage.FindSubmatch(write.Reply); said != nil && string(said[1]) != due.Format(time.RFC3339) {
			t.Errorf("the gate was due at %s, and after a restart at %s the status said %s", due, restarted, said[1])
		}
	}
	if gates := w.latestUpdate(t).Gates; len(gates) != 1 || gates[0].State != progress.GatePassed || !gates[0].Started.Before(first) {
		t.Errorf("the record has the gates %+v", gates)
	}
	w.silent(t, time.Second)
}

var dueInMessage = regexp.MustCompile(`the gate errors after dns, until ([0-9TZ:-]+)`)

// gateDue waits until status says that the gate soaks until later than a time, and returns that.
func (w *world) gateDue(t *testing.T, after time.Time) (due time.Time) {
	t.Helper()
	w.Until(t, "the gate to soak", func(cv *configv1.ClusterVersion) bool {
		if said := dueInMessage.FindStringSubmatch(sandbox.Condition(cv, progressing).Message); said != nil {
			due, _ = time.Parse(time.RFC3339, said[1]) // One that cannot be read is not later.
		}
		return due.After(after)
	})
	return due
}

func (w *world) latestUpdate(t *testing.T) progress.Update {
	t.Helper()
	configMap, err := w.Kube.CoreV1().ConfigMaps(sandbox.Namespace).Get(t.Context(), progress.Name, metav1.GetOptions{})
	testenv.Must(t, err)
	record, err := progress.Decode(configMap)
	testenv.Must(t, err)
	return record.Updates[0]
}

// repairsBehindAGate shows that a gate, unlike a pause, stops no repair.
func (w *world) repairsBehindAGate(t *testing.T) {
	t.Helper()
	w.remove(t, releaseNote)
	w.await(t, releaseNote, ".metadata.name", "release")
}

func (w *world) badGates(t *testing.T) {
	// The server and the plugin's own check of a file agree.
	for gate, want := range map[string]string{
		"{name: a, for: 1s}":                                             "exactly one of",
		"{name: a, when: End, afterRunLevel: 0, for: 1s}":                "exactly one of",
		"{name: a, when: End}":                                           "give query, for, or both",
		"{name: a, when: End, for: 1s, timeout: 1s}":                     "only a gate with a query",
		"{name: a, when: End, for: 1.5h}":                                ".for",
		"{name: a, when: End, for: 1s}, {name: a, when: Start, for: 1s}": "gates[1]",
	} {
		file := settingsFile(t, "gates: ["+gate+"]")
		out, _ := w.OCCommand(t, "apply", "--dry-run=server", "-f", file).CombinedOutput()
		contains(t, string(out), want)
		contains(t, w.refused(t, "plan", "--settings", file), want)
	}

	w.OC(t, "apply", "-f", settingsFile(t, fmt.Sprintf(`autoRollback: true, prometheus: {url: %q}, gates: [{name: slip, when: End, query: "sum(", timeout: 1s},
  {name: plain, when: End, query: "vector(7)"}, {name: fine, when: End, query: "1"}]`, startPrometheus(t, w.Cluster, ""))))
	w.resume(t, sandbox.OperatorOptions{})
	contains(t, w.refused(t, "pass-gate", "slip"), "no gate holds an update")
	r := w.reversible(t, map[string]string{})
	w.ask(t, r)
	w.Condition(t, failing, yes, cvstatus.GateUnreadable, "the gate slip at the end, which cannot be read", "parse error", "kubectl cvo pass-gate slip")
	contains(t, w.refused(t, "pass-gate", "slop"), "these do: slip, plain, fine")
	contains(t, w.CVO(t, "pass-gate", "slip", "--reason", "a typo"), "Passed the gate slip", "still waits for the gate plain at the end, which cannot be read: its query gives neither 0 nor 1")
	w.Condition(t, failing, no)
	w.OC(t, "patch", "updatesettings", "cluster", "--type=json", `--patch=[{"op":"remove","path":"/spec/gates/1"}]`)
	history := w.Complete(t, r).Status.History
	contains(t, history[0].AcceptedRisks, "The gate slip at the end was passed by "+string(controlplane.Admin)+": a typo", "The gate plain at the end was removed")
	if len(history) != 2 || strings.Contains(history[0].AcceptedRisks, "fine") {
		t.Errorf("the history is %+v", history)
	}
}

func (w *world) rollbackCommand(t *testing.T) {
	first, crd := w.Releases[0], crdDoc("Extra", "", "v1")
	w.resume(t, sandbox.OperatorOptions{})
	contains(t, w.refused(t, "rollback"), "no earlier release")
	r := w.reversible(t, map[string]string{"0000_40_extra_objects.yaml": w.manifests(t, crd, customDoc("Extra", "v1", "size: 1"))})
	w.ask(t, r)
	w.Complete(t, r)
	// The new release's operator takes over, and the old release's signature is lost.
	w.moveTo(t, r)
	w.Updates.Publish(first.Image, nil)
	defer func() { testenv.Must(t, w.Updates.Sign(first.Image)) }()
	w.OC(t, "apply", "-f", settingsFile(t, "gates: [{name: day, when: Start, for: 1d}, {name: week, when: End, for: 7d}]"))

	mark := w.Plane.Mark()
	contains(t, w.refused(t, "rollback"), "Rollback from 1.1.0 to 1.0.0", "needed no signature", "extras.test.example.com", "Go back from 1.1.0 to 1.0.0", "nothing has changed")
	contains(t, w.CVO(t, "rollback", "--dry-run"), "Rollback from")
	w.expect(t, version, ".spec.desiredUpdate.image", r.Image)
	asking := w.CVOCommand(t, "rollback", "--wait", "--reason", "too slow")
	asking.Stdin = strings.NewReader("y\n")
	out, err := asking.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cv := w.Complete(t, first)
	if entry := cv.Status.History[0]; cv.Spec.DesiredUpdate.Force || strings.Contains(entry.AcceptedRisks, "Forced") || sandbox.Condition(cv, cvstatus.RolledBack).Status != "" {
		t.Errorf("the request was %+v, and the status is %s", cv.Spec.DesiredUpdate, sandbox.Describe(cv))
	}
	if writes := w.writesTo(t, mark, "migrate-schema").Where(func(r controlplane.Request) bool { return r.Verb != "patch" || r.Code == http.StatusCreated }); len(writes) > 0 {
		t.Errorf("a Job ran again:\n%s", writes)
	}
	w.expect(t, customDoc("Extra", "v1", ""), ".spec.size", "1")
	contains(t, w.CVO(t, "orphans"), "extras.test.example.com", "thing")
	contains(t, w.refused(t, "rollback", "--yes"), "has gone back from 1.1.0 to 1.0.0 already")

	// Without reversibleTo, neither the command nor the operator goes past a minor version.
	w.OC(t, "delete", "updatesettings", "cluster")
	w.ask(t, w.Releases[1])
	w.Complete(t, w.Releases[1])
	contains(t, w.refused(t, "rollback", "--yes"), "does not list it in reversibleTo")
	w.ask(t, first)
	w.Condition(t, accepted, no, "LowDesiredVersion", "reversibleTo")
}

func (w *world) missedDeadline(t *testing.T) {
	w.Behave(t, "dns", standin.Stall)
	w.OC(t, "apply", "-f", settingsFile(t, "deadlines: {dns: 2s}"))
	w.resume(t, sandbox.OperatorOptions{})
	r := w.reversible(t, map[string]string{})
	waiting := w.CVOCommand(t, "update", "--allow-explicit-upgrade", "--to-image", r.Image, "--wait")
	ended := make(chan string)
	go func() {
		out, _ := waiting.CombinedOutput() // What it says tells whether it failed.
		ended <- string(out)
	}()
	const why = "dns has missed its deadline of 2s"
	w.Condition(t, failing, yes, cvstatus.DeadlineExceeded, why)

	w.OC(t, "apply", "-f", settingsFile(t, "deadlines: {dns: 2s}, autoRollback: true"))
	w.Condition(t, cvstatus.RolledBack, yes, "go back to 1.0.0", why)
	w.Complete(t, w.Releases[0])
	w.event(t, "AutomaticRollback", why)
	contains(t, w.offline(t, w.stuck(t, "Rolled back from 1.1.0", why, "kubectl cvo history"), "history"), "automatic rollback", "rolled back")
	contains(t, <-ended, "Error: the update to", "has failed, and the operator goes back to 1.0.0", why)
}
