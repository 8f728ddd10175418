package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

const (
	inventoryRecord doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: cvo-inventory-0, namespace: openshift-cluster-version}}"
	progressRecord  doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: cvo-progress, namespace: openshift-cluster-version}}"
	logCollector    doc = "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: log-collector}}"
)

// gate is a webhook that admits requests until it is closed, and then refuses them or never answers.
type gate struct {
	closed atomic.Bool
	// calls counts the requests that it has had, and stopped those that it did not admit.
	calls, stopped atomic.Int64
}

// gateOn puts an open gate in front of what a rule and an object selector match. probe makes such a request.
func (w *world) gateOn(t *testing.T, rule, selector string, hangs bool, probe func()) *gate {
	t.Helper()
	g := &gate{}
	server := httptest.NewTLSServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		closed := g.closed.Load()
		if g.calls.Add(1); closed {
			g.stopped.Add(1)
		}
		if closed && hangs {
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		}
		fmt.Fprintf(out, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{%s,"allowed":%t}}`, regexp.MustCompile(`"uid":"[^"]*"`).Find(body), !closed)
	}))
	t.Cleanup(server.Close)
	w.create(t, "someone", docf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: gate}, webhooks: [{
  name: gate.example.com, admissionReviewVersions: [v1], sideEffects: None, timeoutSeconds: 30, clientConfig: {url: %q, caBundle: %s},
  objectSelector: {%s}, rules: [{apiVersions: [v1], operations: [CREATE, UPDATE], %s}]}]}`, server.URL, encoded(certificateOf(server)), selector, rule))
	testenv.Eventually(t, func() error {
		if probe(); g.calls.Load() == 0 {
			return errors.New("the webhook is not called yet")
		}
		return nil
	})
	return g
}

func (w *world) gateOnRecords(t *testing.T, hangs bool) *gate {
	t.Helper()
	return w.gateOn(t, `apiGroups: [""], resources: [configmaps]`, "matchExpressions: [{key: cvo.openshift.io/record, operator: Exists}]", hangs,
		func() { w.patch(t, progressRecord, "{}") })
}

// untouched shows that the operator does not write an object.
func (w *world) untouched(t *testing.T, since controlplane.Mark, d doc) {
	t.Helper()
	testenv.Consistently(t, time.Second, func() error {
		if writes := w.writesTo(t, since, d.parse(t).GetName()); len(writes) > 0 {
			return fmt.Errorf("it has been written:\n%s", writes)
		}
		return nil
	})
}

func (w *world) awaitIn(t *testing.T, d doc, path, text string, present bool) {
	t.Helper()
	testenv.Eventually(t, func() error {
		if got := w.field(t, d, path); got == gone || strings.Contains(got, text) != present {
			return fmt.Errorf("want %q in %s: %t; got %.500s", text, path, present, got)
		}
		return nil
	})
}

// updateUntil starts an operator, and has the update to a release wait on one of its operators.
func (w *world) updateUntil(t *testing.T, r *release.Release, operator string) {
	t.Helper()
	w.Behave(t, operator, standin.Stall)
	w.Start(t, sandbox.OperatorOptions{})
	w.Force(t, r.Image)
	w.Condition(t, progressing, yes, "waiting on "+operator+" (")
}

// The cluster and the operator's memory of it disagree.
func TestRecovery(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})
	from, to := w.Releases[0], w.Releases[1]
	expiring := jobDoc("once", "ttlSecondsAfterFinished: 0,", "containers: [{name: a, image: one}]")

	w.scenario(t, "a ClusterVersion that is recreated in an update", func(t *testing.T) {
		mark := w.Plane.Mark()
		w.updateUntil(t, to, "dns")
		for _, down := range []bool{false, true} {
			if w.awaitIn(t, progressRecord, ".data.content", to.Image, true); down {
				testenv.Must(t, w.KillOperator(t.Context()))
			}
			w.remove(t, version)
			w.create(t, "someone", "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}, spec: {clusterID: 11111111-1111-4111-8111-111111111111}}")
			if down {
				w.Start(t, sandbox.OperatorOptions{})
			}
			w.Condition(t, progressing, yes, "Working towards 1.1.0", "waiting on dns")
			w.untouched(t, mark, logCollector)
		}
		w.Behave(t, "dns", standin.Healthy)
		testenv.Must(t, check.History(w.Complete(t, to), from, to))
		w.expect(t, legacyTheme, ".kind", gone)
	})

	w.scenario(t, "a new selection of a complete release is no update", func(t *testing.T) {
		first, second := jobDoc("first", "", "containers: [{name: a, image: one}]"), configMapDoc("second", "", "")
		w.patch(t, version, "{spec: {overrides: [{group: batch, kind: Job, namespace: "+platform+", name: first, unmanaged: true}, {group: '', kind: ConfigMap, namespace: "+platform+", name: second, unmanaged: true}]}}")
		r := w.variant(t, "1.1.0", map[string][]doc{"40_first": {first}, "60_second": {second}})
		w.moveTo(t, r)
		w.Behave(t, standin.Workload("Job", "first"), standin.Manual)
		w.Behave(t, "dns", standin.Degrade)
		w.Condition(t, failing, yes, "dns is degraded")

		mark := w.Plane.Mark()
		w.patch(t, version, "{spec: {overrides: null}}")
		w.await(t, first, ".kind", "Job")
		for _, restart := range []bool{false, true} {
			if restart {
				testenv.Must(t, w.KillOperator(t.Context()))
				w.Start(t, sandbox.OperatorOptions{Release: r})
			}
			w.repairs(t)
			w.Condition(t, progressing, no, "applying what is newly selected", `waiting on job "sample-platform/first"`)
			w.untouched(t, mark, second)
			w.Condition(t, failing, yes, "dns is degraded")
		}
		w.endJob(t, first, true)
		w.await(t, second, ".kind", "ConfigMap")
	})

	w.scenario(t, "a Job does not run again when the inventory is lost", func(t *testing.T) {
		r, mark := w.variant(t, "1.1.0", map[string][]doc{"40_job": {expiring}}), w.Plane.Mark()
		w.updateUntil(t, r, "logging")
		w.expire(t, expiring)
		for _, then := range []standin.Behavior{standin.Stall, standin.Healthy} {
			testenv.Must(t, w.StopOperator())
			w.remove(t, inventoryRecord)
			w.Behave(t, "logging", then)
			w.Start(t, sandbox.OperatorOptions{})
			w.awaitIn(t, inventoryRecord, ".data.content", `"once"`, true)
		}
		w.Complete(t, r)
		testenv.Must(t, w.StopOperator())
		w.remove(t, inventoryRecord)
		w.resume(t, sandbox.OperatorOptions{})
		w.awaitIn(t, inventoryRecord, ".data.content", `"once"`, true)
		w.ran(t, mark, expiring, 1)
	})

	w.scenario(t, "repairs go on while status cannot be written", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		g := w.gateOn(t, "apiGroups: [config.openshift.io], resources: [clusterversions/status]", "", false, func() { w.patch(t, version, "{}", "status") })
		g.closed.Store(true)
		mark := w.Plane.Mark()
		w.Force(t, to.Image)
		w.event(t, "StatusWriteFailed", "gate.example.com")
		w.event(t, "LoadPayload", to.Image)
		w.untouched(t, mark, releaseNote)
		w.repairs(t)
		g.closed.Store(false)
		w.Complete(t, to)
	})

	w.scenario(t, "a restart does not forget a deletion that blocks an update", func(t *testing.T) {
		w.patch(t, legacyTheme, "{metadata: {finalizers: [example.com/keep]}}")
		later, err := w.AddRelease(t.Context(), asVersion(t, w.Variant(t, "1.1.1", nil), "1.1.1", "1.2.0"))
		testenv.Must(t, err)
		testenv.Must(t, w.Updates.Sign(later.Image))
		w.moveTo(t, to)
		testenv.Must(t, w.RequestUpdate(t.Context(), configv1.Update{Image: later.Image}))
		w.Condition(t, accepted, no, "ResourceDeletesInProgress")
		for range 3 {
			testenv.Must(t, w.StopOperator())
			w.patch(t, version, "{status: {conditions: []}}", "status")
			w.Start(t, sandbox.OperatorOptions{Release: to})
			w.Condition(t, accepted, no, "ResourceDeletesInProgress")
		}
		w.patch(t, legacyTheme, "{metadata: {finalizers: null}}")
		w.Until(t, "the update to start", func(cv *configv1.ClusterVersion) bool { return cv.Status.Desired.Image == later.Image })
	})

	w.scenario(t, "a pause holds although an override removes a Job", func(t *testing.T) {
		mark := w.Plane.Mark()
		w.updateUntil(t, to, "gateway")
		w.CVO(t, "pause")
		w.Behave(t, "gateway", standin.Healthy)
		w.Condition(t, progressing, yes, "paused before run level 70")
		w.patch(t, version, "{spec: {overrides: [{group: batch, kind: Job, namespace: "+platform+", name: migrate-schema, unmanaged: true}]}}")
		w.Condition(t, configv1.OperatorUpgradeable, no, "migrate-schema")
		w.untouched(t, mark, logCollector)
		w.Condition(t, progressing, yes, "paused before run level 70")
		w.CVO(t, "resume")
		w.Complete(t, to)
	})

	w.scenario(t, "a damaged inventory is mended, and pruned orphans are forgotten", func(t *testing.T) {
		const damage = `{data: {content: '[{"broken'}}`
		w.patch(t, inventoryRecord, damage)
		orphan := configMapDoc("orphan", "", "")
		w.moveTo(t, w.variant(t, "1.1.0", map[string][]doc{"40_orphan": {orphan}}))
		w.moveTo(t, w.Releases[2])
		w.patch(t, inventoryRecord, damage)
		w.awaitIn(t, inventoryRecord, ".data.content", `"orphan"`, true)
		w.CVO(t, "orphans", "--prune", "--yes")
		w.await(t, orphan, ".kind", gone)
		testenv.Must(t, w.StopOperator())
		w.Start(t, sandbox.OperatorOptions{Release: w.Releases[2]})
		w.awaitIn(t, inventoryRecord, ".data.content", `"orphan"`, false)
	})
}

// asVersion gives the release in a directory another version.
func asVersion(t *testing.T, dir, from, to string) string {
	t.Helper()
	for _, name := range []string{"release-metadata", "image-references"} {
		file := filepath.Join(dir, "release-manifests", name)
		content, err := os.ReadFile(file)
		testenv.Must(t, err)
		testenv.Must(t, os.WriteFile(file, []byte(strings.ReplaceAll(string(content), strconv.Quote(from), strconv.Quote(to))), 0o644))
	}
	return dir
}

// Other programs are slow, or say too much.
func TestDifficultNeighbors(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})
	to := w.Releases[1]

	w.scenario(t, "nothing waits for records that cannot be saved", func(t *testing.T) {
		job := jobDoc("once", "ttlSecondsAfterFinished: 0,", "containers: [{name: a, image: one}]")
		r := w.variant(t, "1.1.0", map[string][]doc{"60_job": {job}})
		g := w.gateOnRecords(t, true)
		w.updateUntil(t, r, "gateway")
		g.closed.Store(true)
		w.CVO(t, "pause")
		w.Behave(t, "gateway", standin.Healthy)
		w.Condition(t, progressing, yes, "paused before run level 60")
		w.CVO(t, "resume")
		w.Complete(t, r)
		w.repairs(t)
		// The webhook keeps each write for half a minute, so a third would mean that someone had waited one out.
		if stopped := g.stopped.Load(); stopped == 0 || stopped > 2 {
			t.Errorf("the webhook has stopped %d writes", stopped)
		}
		w.expect(t, job, ".spec.ttlSecondsAfterFinished", strconv.Itoa(1<<31-1))
	})

	w.scenario(t, "a pause does not wait for a status write", func(t *testing.T) {
		g := w.gateOn(t, "apiGroups: [config.openshift.io], resources: [clusterversions/status]", "", true, func() { w.patch(t, version, "{}", "status") })
		mark := w.Plane.Mark()
		w.updateUntil(t, to, "gateway")
		w.Condition(t, progressing, yes, "waiting on gateway", "since") // Status is now at rest.
		g.closed.Store(true)
		w.CVO(t, "pause", "--timeout=0")
		testenv.Eventually(t, func() error {
			if g.stopped.Load() == 0 {
				return errors.New("the operator has not tried to say that it is paused")
			}
			return nil
		})
		w.Behave(t, "gateway", standin.Healthy)
		w.untouched(t, mark, logCollector)
	})

	w.scenario(t, "a tag's digest is stored before its release is written", func(t *testing.T) {
		tag := w.Registry.Repository() + ":moving"
		testenv.Must(t, w.Registry.Tag(t.Context(), to.Image, "moving"))
		w.resume(t, sandbox.OperatorOptions{})
		g, mark := w.gateOnRecords(t, false), w.Plane.Mark()
		g.closed.Store(true)
		w.Force(t, tag)
		w.Condition(t, accepted, no, "cannot be recorded", "ask for the image by that digest", "gate.example.com")
		w.untouched(t, mark, releaseNote)
		w.repairs(t)
		g.closed.Store(false)
		w.await(t, releaseNote, ".data.version", to.Version)
	})

	w.scenario(t, "status fits whatever operators say", func(t *testing.T) {
		operators := w.Config.ConfigV1().ClusterOperators()
		for i := range 200 {
			operator, err := operators.Create(t.Context(), &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("loud-", i)}}, metav1.CreateOptions{})
			testenv.Must(t, err)
			operator.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{
				Type: configv1.OperatorUpgradeable, Status: no, Reason: "Loud", Message: strings.Repeat("<", 2000), LastTransitionTime: metav1.Now(),
			}}
			_, err = operators.UpdateStatus(t.Context(), operator, metav1.UpdateOptions{})
			testenv.Must(t, err)
		}
		w.Start(t, sandbox.OperatorOptions{})
		w.Condition(t, configv1.OperatorUpgradeable, no, "ClusterOperatorsNotUpgradeable", "loud-0 holds back", "and 180 more")
	})
}
