package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

const (
	legacyTheme doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: legacy-theme}}"
	settingsMap doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
)

func operatorDoc(name string) doc {
	return docf("{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: %s}}", name)
}

// silent shows that the operator sends nothing but leases and watches, once it has saved its records.
func (w *world) silent(t *testing.T, period time.Duration) {
	t.Helper()
	mark, since := w.Plane.Mark(), time.Now()
	testenv.EventuallyWithin(t, period+10*time.Second, func() error {
		if work := w.Audit(t, mark).By(controlplane.Operator).Work(); len(work) > 0 {
			mark, since = w.Plane.Mark(), time.Now()
			return fmt.Errorf("the operator is not idle:\n%s", work)
		}
		if time.Since(since) < period {
			return fmt.Errorf("the operator was never idle for %s", period)
		}
		return nil
	})
}

func TestUpdating(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{Delay: 50 * time.Millisecond})
	from, to := w.Releases[0], w.Releases[1]

	w.scenario(t, "in order, through a kill, and then idle", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.patch(t, settingsMap, "{data: {logLevel: debug}}")
		w.Behave(t, "database", standin.StallOperand("backup-agent"))
		mark := w.Plane.Mark()
		w.Force(t, to.Image)
		cv := w.Condition(t, progressing, yes, "ClusterOperatorUpdating", "Working towards 1.1.0: ", "waiting on database (backup-agent is at 2.3.0 (registry.example.com/", "wants 2.4.0 (", "since ")
		waiting := sandbox.Condition(cv, progressing).Message
		w.await(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: cvo-progress, namespace: openshift-cluster-version}}", ".data.format", "1")

		// What has been reached is repaired. What lies ahead is not written, in either release's form.
		w.remove(t, dashboard)
		w.remove(t, releaseNote)
		w.await(t, releaseNote, ".data.version", "1.1.0")
		testenv.Must(t, w.KillOperator(t.Context()))
		w.patch(t, version, "{spec: {desiredUpdate: null}}")
		w.remove(t, releaseNote)
		w.Start(t, sandbox.OperatorOptions{})
		w.await(t, releaseNote, ".data.version", "1.1.0")
		w.silent(t, 2500*time.Millisecond)
		w.expect(t, dashboard, ".kind", gone)
		if got := sandbox.Condition(w.Get(t), progressing).Message; got != waiting {
			t.Errorf("after a restart the message is %q, and was %q", got, waiting)
		}

		w.Behave(t, "database", standin.Healthy)
		cv = w.Complete(t, to)
		update, err := check.Record(w.Sandbox, from, to, mark)
		testenv.Must(t, err)
		testenv.Must(t, update.Progress())
		testenv.Must(t, update.Deletions())
		testenv.Must(t, check.History(cv, from, to))
		w.expect(t, legacyTheme, ".kind", gone)
		w.expect(t, settingsMap, ".data.logLevel", "debug")
		w.expect(t, dashboard, ".metadata.ownerReferences", "")
		w.expect(t, operatorDoc("database"), ".status.relatedObjects[0].name", platform)
		if cv.Status.ObservedGeneration != cv.Generation || cv.Status.VersionHash == "" || cv.Status.Desired.URL != "https://example.com/releases/1.1.0" {
			t.Errorf("status is %+v", cv.Status)
		}
		w.event(t, "PayloadLoaded", to.Image)
		w.silent(t, 3*time.Second)
	})

	w.scenario(t, "operators are aggregated", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.Behave(t, "dns", standin.Degrade)
		w.Condition(t, failing, yes, "ClusterOperatorDegraded: Cluster operator dns is degraded: Degraded=True", "told to be degraded")
		w.Condition(t, progressing, no, "Error while reconciling 1.0.0: the cluster operator dns is degraded")
		w.Behave(t, "gateway", standin.Degrade)
		w.Condition(t, failing, yes, "ClusterOperatorsDegraded: Cluster operators dns, gateway are degraded")
		w.Behave(t, "gateway", standin.Manual)
		w.patch(t, operatorDoc("gateway"), fmt.Sprintf(`{status: {versions: [{name: "", version: ""}], conditions: [
  {type: Available, status: Perhaps, lastTransitionTime: "2026-01-01T00:00:00Z", message: "\e[2J%s"}]}}`, strings.Repeat("x", 500_000)), "status")
		cv := w.Condition(t, failing, yes, "MultipleErrors", "gateway is not available: Available=Perhaps", "dns is degraded")
		if message := sandbox.Condition(cv, failing).Message; len(message) > 2000 || strings.Contains(message, "\x1b") {
			t.Errorf("the message has %d bytes: %.200q", len(message), message)
		}
		w.Behave(t, "gateway", standin.Healthy)
		w.Behave(t, "dns", standin.Healthy)
		w.Condition(t, failing, no)

		// One that an update has yet to reach counts too, and one behind it stops it.
		w.Behave(t, "gateway", standin.Stall)
		w.Force(t, to.Image)
		w.Condition(t, progressing, yes, "waiting on gateway (envoy is at 1.31.2, wants 1.33.0")
		w.Behave(t, "logging", standin.Unavailable)
		w.Condition(t, failing, yes, "logging is not available")
		w.Behave(t, "logging", standin.Healthy)
		w.Behave(t, "dns", standin.Degrade)
		w.Condition(t, failing, yes, "dns is degraded")
		w.Behave(t, "gateway", standin.Healthy)
		w.Condition(t, progressing, yes, "ClusterOperatorDegraded", "waiting up to 40 minutes on dns")
		w.expect(t, operatorDoc("logging"), ".status.versions[0].version", "1.0.0")
		w.Behave(t, "dns", standin.Healthy)
		w.Complete(t, to)
	})

	w.scenario(t, "a stall names the pod underneath", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.Behave(t, "dns", standin.Stall)
		w.Behave(t, standin.Workload("Deployment", "dns-operator"), standin.Stall)
		w.create(t, "kubelet", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}")
		w.create(t, "kubelet", `{apiVersion: v1, kind: Pod, metadata: {name: dns-1, labels: {app: dns-operator}}, spec: {containers: [{name: operator, image: x}]},
  status: {containerStatuses: [{name: operator, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 3, reason: Error}}}]}}`)
		w.Force(t, to.Image)
		w.Condition(t, progressing, yes, `deployment "sample-platform/dns-operator": container operator of pod dns-1 keeps crashing`, "exit status 3", "since ")
	})

	w.scenario(t, "a bad payload is refused", func(t *testing.T) {
		broken := w.Variant(t, "1.1.0", map[string]string{"0000_50_broken_00.yaml": "kind: ConfigMap\nmetadata:\n  name: [\n"})
		mark := w.Plane.Mark()
		w.Start(t, sandbox.OperatorOptions{Env: []string{"PAYLOAD_OVERRIDE=" + broken}})
		<-w.Operator.Done()
		if writes := w.Audit(t, mark).By(controlplane.Operator).Writes(); w.StopOperator() == nil || len(writes) > 0 {
			t.Errorf("it exited with status 0, or wrote:\n%s", writes)
		}
		contains(t, w.OperatorLog(5), "release-manifests/0000_50_broken_00.yaml:3")

		w.resume(t, sandbox.OperatorOptions{})
		image, err := w.Registry.Push(t.Context(), broken)
		testenv.Must(t, err)
		w.Force(t, image)
		w.Condition(t, accepted, no, "LoadPayload", "release-manifests/0000_50_broken_00.yaml:3")
		w.event(t, "LoadPayloadFailed")
		testenv.Must(t, w.RequestUpdate(t.Context(), configv1.Update{Version: "9.9.9", Image: to.Image, Force: true}))
		cv := w.Condition(t, accepted, no, "VerifyPayloadVersion", "holds version 1.1.0")
		testenv.Must(t, check.History(cv, from))
		w.repairs(t)
	})

	w.scenario(t, "the accepted release runs after a restart, even if its tag moves", func(t *testing.T) {
		tag := w.Registry.Repository() + ":moving"
		testenv.Must(t, w.Registry.Tag(t.Context(), to.Image, "moving"))
		w.resume(t, sandbox.OperatorOptions{})
		w.Force(t, tag)
		w.Condition(t, progressing, no, "Cluster version is 1.1.0")
		testenv.Must(t, w.StopOperator())
		testenv.Must(t, w.Registry.Tag(t.Context(), w.Releases[2].Image, "moving"))
		testenv.Must(t, os.RemoveAll(w.Path("operator-cache")))
		w.resume(t, sandbox.OperatorOptions{})
		w.expect(t, dashboard, ".data.title", "Sample platform 1.1.0")
	})

	w.scenario(t, "a deletion is followed to its end", func(t *testing.T) {
		w.patch(t, legacyTheme, "{metadata: {finalizers: [example.com/slow]}}")
		w.moveTo(t, to)
		w.Condition(t, configv1.OperatorUpgradeable, no, "ResourceDeletesInProgress", "legacy-theme")
		testenv.Must(t, w.StopOperator())
		w.resume(t, sandbox.OperatorOptions{Release: to})
		w.Condition(t, configv1.OperatorUpgradeable, no, "ResourceDeletesInProgress")
		w.patch(t, legacyTheme, "{metadata: {finalizers: null}}")
		w.Condition(t, configv1.OperatorUpgradeable, "")
	})
}
