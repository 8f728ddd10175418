package e2e

import (
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestPlanAgreesWithTheOperator(t *testing.T) {
	t.Parallel()
	w := installedWorld(t, sandbox.Options{})
	extra := func(docs ...doc) map[string][]doc { return map[string][]doc{"40_extra": docs} }
	// install leaves a release complete, and no operator running.
	install := func(t *testing.T, docs ...doc) (image string) {
		r := w.variant(t, "1.0.0", extra(docs...))
		w.moveTo(t, r)
		testenv.Must(t, w.StopOperator())
		return r.Image
	}
	planFor := func(t *testing.T, docs ...doc) *plan.Plan {
		return w.planned(t, w.variant(t, "1.1.0", extra(docs...)).Image, "--force")
	}
	leavesAlone := func(t *testing.T, p *plan.Plan, name string) {
		t.Helper()
		if slices.ContainsFunc(p.Objects, func(o plan.Object) bool { return o.Name == name }) {
			t.Errorf("the plan lists %s:\n%s", name, planText(t, p))
		}
	}
	operator := func(annotations, status string) doc {
		return docf("{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: extra, annotations: {%s}}, status: {%s}}", annotations, status)
	}
	const createOnly, versions = "release.openshift.io/create-only: 'true'", "versions: [{name: operator, version: '1'}]"

	w.scenario(t, "a release that is complete deletes nothing", func(t *testing.T) {
		deletion := configMapDoc("back", "release.openshift.io/delete: 'true'", "")
		image := install(t, deletion)
		w.create(t, "someone", configMapDoc("back", "", ""))
		leavesAlone(t, w.planned(t, image), "back")
		expectStep(t, planFor(t, deletion), "ConfigMap/back", plan.Delete, plan.Passes)
	})

	w.scenario(t, "a Job that waits to expire is not repaired", func(t *testing.T) {
		job := jobDoc("once", "ttlSecondsAfterFinished: 3000,", "containers: [{name: a, image: one}]")
		install(t, job)
		w.patch(t, job, "{metadata: {annotations: {"+names.JobTTLAnnotation+": '7'}}}")
		leavesAlone(t, planFor(t, job), "once")
	})

	w.scenario(t, "a ClusterOperator is never create-only", func(t *testing.T) {
		w.create(t, "someone", "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: extra}, spec: {}}")
		expectStep(t, planFor(t, operator(createOnly, versions)), "ClusterOperator/extra", plan.Change, plan.Passes)
	})

	w.scenario(t, "a ClusterOperator's status must be readable", func(t *testing.T) {
		expectStep(t, planFor(t, operator("", versions+", relatedObjects: none")), "ClusterOperator/extra", plan.Create, plan.Fails, "status cannot be read")
	})

	w.scenario(t, "a create-only object loses its unknown fields", func(t *testing.T) {
		p := planFor(t, docf("{apiVersion: v1, kind: ConfigMap, metadata: {name: odd, annotations: {%s}}, colour: red}", createOnly))
		contains(t, planText(t, p), "the field colour is unknown")
	})

	w.scenario(t, "a workload that has given up holds the update", func(t *testing.T) {
		app := deploymentDoc("stuck", "", "", "")
		w.Behave(t, standin.Workload("Deployment", "stuck"), standin.Manual)
		install(t, app)
		w.patch(t, app, "{status: {observedGeneration: 9, conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}}", "status")
		contains(t, planText(t, planFor(t, app)), `would wait for deployment "sample-platform/stuck": its rollout is past its deadline`)
	})

	w.scenario(t, "a field that the server has come to take is written", func(t *testing.T) {
		// The inventory's copy stands in for a server that did not know the field.
		settings := configMapDoc("settings", "", "key: value")
		install(t, settings)
		shard := docf("{apiVersion: v1, kind: ConfigMap, metadata: {name: cvo-inventory-0, namespace: %s}}", names.Namespace)
		client, object := w.locate(t, shard)
		object, err := client.Get(t.Context(), object.GetName(), metav1.GetOptions{})
		testenv.Must(t, err)
		data, _, _ := unstructured.NestedStringMap(object.Object, "data")
		for key, content := range data {
			data[key] = strings.Replace(content, `"name":"settings",`, `"name":"settings","unmet":"data.key",`, 1)
		}
		testenv.Must(t, unstructured.SetNestedStringMap(object.Object, data, "data"))
		_, err = client.Update(t.Context(), object, metav1.UpdateOptions{})
		testenv.Must(t, err)
		expectStep(t, planFor(t, settings), "ConfigMap/settings", plan.Change, plan.Passes)
	})
}
