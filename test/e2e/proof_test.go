package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// incomplete shows that a release is not called complete.
func (w *world) incomplete(t *testing.T, r *release.Release) {
	t.Helper()
	testenv.Consistently(t, time.Second, func() error {
		if cv := w.Get(t); sandbox.Completed(cv, r) {
			return errors.New("the release is complete:\n" + sandbox.Describe(cv))
		}
		return nil
	})
}

// reportedDocs is a Deployment that runs an image, with the ClusterOperator that is reported for it.
func reportedDocs(name, image, version string) []doc {
	return []doc{
		doc(strings.Replace(string(deploymentDoc(name, "", "", "readinessProbe: {tcpSocket: {port: 80}},")), "registry.example.com/app", image, 1)),
		docf(`{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: %s, annotations: {cvo.openshift.io/report: "true"}}, spec: {}, status: {
  versions: [{name: operator, version: %s}, {name: app, version: %q}], relatedObjects: [{group: apps, resource: deployments, namespace: %s, name: %[1]s}]}}`, name, version, image, platform),
	}
}

func unmanaged(name string) string {
	return fmt.Sprintf("{spec: {overrides: [{group: apps, kind: Deployment, namespace: %s, name: %s, unmanaged: true}]}}", platform, name)
}

func TestCompletedNeedsProof(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})
	// stall holds an update in its last run level with an operator, until it is made healthy.
	stall := func(t *testing.T) {
		w.Behave(t, "logging", standin.Stall)
		w.Force(t, w.Releases[1].Image)
		w.Condition(t, progressing, yes, "waiting on logging")
	}

	w.scenario(t, "a release for another profile is refused, even by force", func(t *testing.T) {
		dir := w.Variant(t, "1.1.0", nil)
		files, err := filepath.Glob(filepath.Join(dir, "release-manifests", "0000_*"))
		testenv.Must(t, err)
		for _, file := range files {
			content, err := os.ReadFile(file)
			testenv.Must(t, err)
			if filepath.Base(file) != sandbox.VerificationFile {
				testenv.Must(t, os.WriteFile(file, []byte(strings.ReplaceAll(string(content), release.Profile, "ibm-cloud-managed")), 0o644))
			}
		}
		empty, err := w.AddRelease(t.Context(), dir)
		testenv.Must(t, err)
		w.resume(t, sandbox.OperatorOptions{})
		w.Force(t, empty.Image)
		w.Condition(t, accepted, no, "has no manifest for the profile", release.Profile)
		w.repairs(t)

		t.Log("It is refused too if the operator before had accepted it, and the cluster can move on.")
		testenv.Must(t, w.StopOperator())
		w.patch(t, version, fmt.Sprintf(`[{op: add, path: /status/history/0, value: {state: Partial, version: 1.1.0, image: %q, verified: false, startedTime: "2026-01-01T00:00:00Z", completionTime: null}},
  {op: replace, path: /status/conditions, value: []}]`, empty.Image), "status")
		w.Start(t, sandbox.OperatorOptions{Release: empty})
		w.Condition(t, accepted, no, "has no manifest for the profile")
		w.incomplete(t, empty)
		w.Force(t, w.Releases[2].Image)
		w.Complete(t, w.Releases[2])
	})

	w.scenario(t, "an object that is stuck terminating is named with its finalizer", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		stuck := []doc{releaseNote, settingsMap, "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: dns}}",
			"{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gateways.sample.example.com}}"}
		for _, d := range stuck {
			w.patch(t, d, "{metadata: {finalizers: [example.com/hold]}}")
			w.remove(t, d)
		}
		w.Condition(t, failing, yes, `configmap "sample-platform/release"`, `configmap "sample-platform/settings"`, `clusteroperator "dns"`,
			`customresourcedefinition "gateways.sample.example.com"`, "waits for the finalizer example.com/hold")
		contains(t, planText(t, w.planned(t, w.Releases[1].Image)), "WOULD FAIL: it is being deleted, and waits for the finalizer example.com/hold")
		w.Force(t, w.Releases[1].Image)
		w.Condition(t, progressing, yes, "1.1.0", "example.com/hold")
		w.incomplete(t, w.Releases[1])
		for _, d := range stuck {
			w.patch(t, d, "{metadata: {finalizers: null}}")
		}
		w.Complete(t, w.Releases[1])
		w.expect(t, releaseNote, ".data.version", "1.1.0")
	})

	w.scenario(t, "an object that a rival keeps deleting holds the update", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		stall(t)
		for range 5 {
			w.await(t, releaseNote, ".kind", "ConfigMap")
			w.remove(t, releaseNote)
		}
		w.Behave(t, "logging", standin.Healthy)
		cv := w.Complete(t, w.Releases[1])
		created, err := time.Parse(time.RFC3339, w.field(t, releaseNote, ".metadata.creationTimestamp"))
		if err != nil || created.After(cv.Status.History[0].CompletionTime.Time) {
			t.Errorf("the update was complete at %s, and the object was back at %s: %v", cv.Status.History[0].CompletionTime, created, err)
		}
	})

	w.scenario(t, "an object that is deleted in a pause holds the update", func(t *testing.T) {
		last := doc("{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: last}, spec: {}, status: {versions: [{name: operator, version: 1.1.0}]}}")
		r := w.variant(t, "1.1.0", map[string][]doc{"99_last": {last}})
		w.resume(t, sandbox.OperatorOptions{})
		w.Behave(t, "last", standin.Manual)
		w.Force(t, r.Image)
		w.Condition(t, progressing, yes, "last")
		w.CVO(t, "pause")
		w.Condition(t, cvstatus.Paused, yes)
		w.remove(t, releaseNote)
		w.Behave(t, "last", standin.Healthy)
		w.await(t, last, ".status.versions[0].version", "1.1.0")
		w.incomplete(t, r)
		w.Condition(t, progressing, yes, `configmap "sample-platform/release"`, "repairs are paused")
		w.CVO(t, "resume")
		w.Complete(t, r)
		w.expect(t, releaseNote, ".data.version", "1.1.0")
	})

	w.scenario(t, "a pod that restarts behind the update holds it", func(t *testing.T) {
		docs := reportedDocs("shop", "registry.example.com/shop:1", "1.1.0")
		pod := doc("{apiVersion: v1, kind: Pod, metadata: {name: shop-1, labels: {app: shop}}, spec: {containers: [{name: app, image: shop, readinessProbe: {tcpSocket: {port: 80}}}]}}")
		running := func(more string) {
			w.patch(t, pod, fmt.Sprintf(`{status: {conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, %s state: {running: {startedAt: %q}}}]}}`,
				more, time.Now().UTC().Format(time.RFC3339)), "status")
		}
		w.create(t, "someone", pod)
		running("")
		w.Behave(t, standin.Workload("Deployment", "shop"), standin.Manual)
		w.Behave(t, "logging", standin.Stall)
		r := w.variant(t, "1.1.0", map[string][]doc{"40_shop": docs})
		w.Start(t, sandbox.OperatorOptions{Release: r})
		w.await(t, docs[0], ".kind", "Deployment")
		w.patch(t, docs[0], "{status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}}", "status")
		w.Condition(t, progressing, yes, "waiting on logging", "since")

		// It is ready again so soon that the Deployment's status never changes.
		running(`restartCount: 1, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: "2026-01-01T00:00:00Z", finishedAt: "2026-01-01T00:05:00Z"}},`)
		w.Condition(t, progressing, yes, "pod shop-1", "must outlast that run")
		w.Behave(t, "logging", standin.Healthy)
		w.incomplete(t, r)
		running("restartCount: 1,")
		w.Complete(t, r)
	})

	w.scenario(t, "an override that keeps an operand back is named", func(t *testing.T) {
		from := w.variant(t, "1.1.0", map[string][]doc{"40_shop": reportedDocs("shop", "registry.example.com/shop:1", "1.1.0")})
		to := w.variant(t, "1.1.1", map[string][]doc{"40_shop": reportedDocs("shop", "registry.example.com/shop:2", "1.1.1")})
		w.moveTo(t, from)
		for _, name := range []string{"dns-operator", "shop"} {
			w.patch(t, version, unmanaged(name))
			w.Condition(t, "Upgradeable", no, name)
			exemption := fmt.Sprintf(`spec.overrides leaves deployment "sample-platform/%s" unmanaged`, name)
			p := w.planned(t, to.Image, "--force")
			if contains(t, planText(t, p), exemption); p.Verdict != plan.Fails {
				t.Errorf("the plan's verdict is %s", p.Verdict)
			}
			w.Force(t, to.Image)
			w.Condition(t, progressing, yes, exemption)
		}
		w.patch(t, deploymentDoc("shop", "", "", ""), "{spec: {replicas: 0}}", "scale")
		w.Condition(t, progressing, yes, "it has no pods: spec.overrides leaves")
		contains(t, planText(t, w.planned(t, to.Image)), `WOULD FAIL: shop: deployment "sample-platform/shop" has no pods: spec.overrides leaves`)
		w.patch(t, version, "{spec: {overrides: null}}")
		w.Complete(t, to)
	})
}

func TestAFieldThatTheServerGainsLater(t *testing.T) {
	t.Parallel()
	dir, options := t.TempDir(), sandbox.Options{Tools: testenv.Tools(t), Operator: testenv.Daemon(t)}
	gate := func(on bool) {
		testenv.Must(t, os.WriteFile(dir+"/gate", fmt.Append(nil, on), 0o644))
	}
	gate(false)
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\" --feature-gates=HostnameOverride=$(cat '%s/gate')\n", options.Tools.APIServer, dir)
	options.Tools.APIServer = dir + "/kube-apiserver"
	testenv.Must(t, os.WriteFile(options.Tools.APIServer, []byte(script), 0o755))
	s, err := sandbox.New(t.Context(), options)
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, s.Close()) })
	w := worldOf(t, &sandboxtest.Cluster{Sandbox: s, Timeout: testenv.Timeout})
	w.moveTo(t, w.Releases[0])

	gated := deploymentDoc("gated", "", "hostnameOverride: mine,", "resources: {requests: {cpu: 1000m, memory: 0.5Gi}},")
	r := w.variant(t, "1.1.0", map[string][]doc{"40_gated": {gated, deploymentDoc("unknown", "", "fromTheFuture: true,", "")}})
	contains(t, planText(t, w.planned(t, r.Image, "--force")), "does not store spec.template.spec.hostnameOverride")
	w.moveTo(t, r)
	w.Condition(t, cvstatus.FieldsNotApplied, yes, `deployment "sample-platform/gated": spec.template.spec.hostnameOverride`+"\n", "spec.template.spec.fromTheFuture")
	w.Condition(t, failing, no)
	contains(t, w.CVO(t, "status"), "hostnameOverride")

	gate(true)
	testenv.Must(t, w.Plane.RestartAPIServer(t.Context()))
	w.await(t, gated, ".spec.template.spec.hostnameOverride", "mine")
	w.Until(t, "only the unknown field to be left", func(cv *configv1.ClusterVersion) bool {
		message := sandbox.Condition(cv, cvstatus.FieldsNotApplied).Message
		return strings.Contains(message, "fromTheFuture") && !strings.Contains(message, "hostnameOverride")
	})
	w.moveTo(t, w.variant(t, "1.1.1", map[string][]doc{"40_gated": {gated}}))
	w.Condition(t, cvstatus.FieldsNotApplied, "")
}
