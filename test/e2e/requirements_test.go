package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const widgetAPI, gadgetAPI = "{group: test.example.com, version: v1, kind: Widget}", "{group: test.example.com, version: v1, kind: Gadget}"

// buildRequiring builds a release that ships the CRD of Gadget.
func buildRequiring(t *testing.T, version, requires string) string {
	t.Helper()
	return buildSources(t, map[string][]doc{"app": {crdDoc("Gadget", "", "v1"), dashboard, configMapDoc("front", "", "version: "+version)}},
		fmt.Sprintf("version: %s\nrequires: {%s}\ncomponents: [{name: app, namespace: %s}]\n", version, requires, platform))
}

func TestRequirements(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{Releases: []string{
		buildRequiring(t, "1.0.0", "kubernetes: {min: '1.25'}, apis: ["+gadgetAPI+", {group: apps, version: v1, kind: Deployment}]"),
		buildRequiring(t, "1.0.1", "apis: ["+widgetAPI+"]"),
		buildRequiring(t, "1.0.2", "kubernetes: {max: '1.24'}"),
	}})
	first, needsWidgets, needsOld := w.Releases[0], w.Releases[1], w.Releases[2]
	widgets := crdDoc("Widget", "", "v1")
	const missing = "test.example.com/v1 Widget, which the cluster does not serve"

	w.scenario(t, "refused until the API is there", func(t *testing.T) {
		// The operator's own release needs no signature, which these sources have no key for.
		w.resume(t, sandbox.OperatorOptions{Release: needsWidgets})
		w.Condition(t, accepted, no, "PreconditionChecks", missing)
		w.repairs(t)
		if out, err := w.CVOCommand(t, "plan", needsWidgets.Image).CombinedOutput(); err == nil || !strings.Contains(string(out), missing) {
			t.Errorf("plan ended with %v:\n%s", err, out)
		}
		w.create(t, "someone", widgets)
		w.Complete(t, needsWidgets)

		// A complete release is repaired whatever becomes of the API, and nothing is asked about it.
		testenv.Must(t, w.StopOperator())
		w.remove(t, widgets)
		mark := w.Plane.Mark()
		w.resume(t, sandbox.OperatorOptions{Release: needsWidgets})
		w.silent(t, 500*time.Millisecond)
		if asked := w.Audit(t, mark).By(controlplane.Operator).Where(func(r controlplane.Request) bool { return strings.Contains(r.String(), "test.example.com/v1") }); len(asked) > 0 {
			t.Errorf("the operator asked:\n%s", asked)
		}
	})

	w.scenario(t, "forced", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.Force(t, needsOld.Image)
		contains(t, w.Complete(t, needsOld).Status.History[0].AcceptedRisks, "Forced through", "Kubernetes 1.24 or earlier")
	})

	w.scenario(t, "accepted by an operator that did not check", func(t *testing.T) {
		testenv.Must(t, w.RequestUpdate(t.Context(), configv1.Update{Image: needsWidgets.Image}))
		w.patch(t, version, fmt.Sprintf(`[{op: add, path: /status/history/0, value: {state: Partial, version: 1.0.1, image: %q, verified: true, startedTime: "2026-01-01T00:00:00Z", completionTime: null}},
  {op: replace, path: /status/desired, value: {version: 1.0.1, image: %[1]q}}]`, needsWidgets.Image), "status")
		w.Start(t, sandbox.OperatorOptions{Release: needsWidgets})
		w.Condition(t, failing, yes, "RequirementsNotMet", missing, "To return to "+first.Version)
		contains(t, w.CVO(t, "status"), "Widget")
		w.expect(t, frontPage, ".data.version", first.Version)
		halted := w.Save(t)

		w.Start(t, sandbox.OperatorOptions{Release: needsWidgets})
		w.create(t, "someone", widgets)
		w.Complete(t, needsWidgets)
		w.Condition(t, failing, no)

		w.Reset(t, halted)
		w.Start(t, sandbox.OperatorOptions{Release: needsWidgets})
		w.CVO(t, "rollback", "--yes")
		w.Complete(t, first)
		w.Condition(t, failing, no)
	})
}

func TestInstallChecksRequirements(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sandbox.Options{InCluster: true, Releases: []string{buildRequiring(t, "1.0.0", "kubernetes: {min: '1.999'}, apis: ["+gadgetAPI+", "+widgetAPI+"]")}})
	mark := w.Plane.Mark()
	for _, flag := range []string{"--dry-run", "--wait=false"} {
		out, err := w.CVOCommand(t, "install", w.Releases[0].Image, flag).CombinedOutput()
		if contains(t, string(out), "Kubernetes 1.999 or later", "test.example.com/v1 Widget"); err == nil || strings.Contains(string(out), "v1 Gadget") {
			t.Errorf("install %s ended with %v:\n%s", flag, err, out)
		}
	}
	if writes := w.Audit(t, mark).By(controlplane.Admin).Writes(); len(writes) > 0 {
		t.Errorf("a refused install wrote:\n%s", writes)
	}
}
