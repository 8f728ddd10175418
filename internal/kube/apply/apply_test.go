package apply_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const (
	configMap = "apiVersion: v1, kind: ConfigMap, "
	binding   = "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, "
)

func deployment(spec, container string) string {
	return "apiVersion: apps/v1, kind: Deployment, spec: {" + spec + " selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, " + container + "}]}}}"
}

func job(image string) string {
	return "apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: '" + image + "'}]}}}"
}

// Each case is written first as a dry run, which must come out the same and store nothing.
func TestWrite(t *testing.T) {
	client, err := kube.New(testenv.ControlPlane(t).Config(controlplane.Admin))
	testenv.Must(t, err)
	for name, c := range map[string]struct {
		// first is written by us, and then someone else sends the merge patch edit.
		first, edit, second string
		// want describes the second write. The object then has the text has, and not lacks.
		want, has, lacks string
	}{
		"dropped-key":       {configMap + "data: {old: x}", "data: {theirs: x}", configMap + "data: {new: x}", "", "theirs", "old"},
		"placeholder":       {configMap + "data: {a: ''}", "data: {a: filled}", configMap + "data: {a: ''}", "", "filled", ""},
		"unknown-field":     {configMap, "", configMap + "colour: red", "unmet colour", "", "colour"},
		"invalid":           {configMap + "data: {old: x}", "", configMap + "data: {'a b': x}", "refused", "old", ""},
		"made-immutable":    {configMap + "data: {a: old}", "immutable: true", configMap + "data: {a: new}", "recreated", "new", "immutable"},
		"immutable-shared":  {configMap + "data: {a: old}", "immutable: true, data: {theirs: x}", configMap + "data: {a: new}", "refused", "theirs", "new"},
		"shipped-immutable": {configMap + "immutable: true, data: {a: old}", "", configMap + "immutable: true, data: {a: new}", "refused", "old", ""},
		"job":               {job("old"), "", job("new"), "recreated", "image:new", ""},
		"invalid-job":       {job("old"), "", job(""), "refused", "image:old", ""},
		"role-ref":          {binding + "roleRef: {kind: Role, name: old}", "", binding + "roleRef: {kind: Role, name: new}", "recreated", "name:new", ""},
		"added-guarded":     {deployment("", ""), "spec: {paused: true}", deployment("", ""), "", "", "paused"},
		"repeated-key":      {deployment("", ""), "", deployment("", "env: [{name: A, value: one}, {name: A, value: two}]"), "", "value:two", ""},
		"new-strategy":      {deployment("", ""), "", deployment("strategy: {type: Recreate},", ""), "cleared spec.strategy.rollingUpdate", "Recreate", "maxSurge"},
	} {
		t.Run(name, func(t *testing.T) {
			object := func(fields string) *unstructured.Unstructured {
				return testenv.Object(t, fmt.Sprintf("{metadata: {name: %s, namespace: default, labels: {%s: 'true'}}, %s}", name, names.ManagedLabel, fields))
			}
			resource, err := client.Resource(t.Context(), object(c.first).GroupVersionKind())
			testenv.Must(t, err)
			w := apply.Writer{Client: client.In(resource, "default")}
			_, err = w.Write(t.Context(), object(c.first), nil)
			testenv.Must(t, err)
			edit, err := yaml.YAMLToJSON([]byte("{" + c.edit + "}"))
			testenv.Must(t, err)
			before, err := w.Client.Patch(t.Context(), name, types.MergePatchType, edit, metav1.PatchOptions{FieldManager: "someone"})
			testenv.Must(t, err)

			var after *unstructured.Unstructured
			for _, w.DryRun = range []bool{true, false} {
				written, refusal := w.Write(t.Context(), object(c.second), before.DeepCopy())
				if got := describe(written, refusal); got != c.want {
					t.Errorf("with DryRun %t: got %q (%v), want %q", w.DryRun, got, refusal, c.want)
				}
				after, err = w.Get(t.Context(), name)
				testenv.Must(t, err)
				if (w.DryRun || refusal != nil) && after.GetResourceVersion() != before.GetResourceVersion() {
					t.Errorf("with DryRun %t, the object has changed", w.DryRun)
				}
			}
			delete(after.Object, "metadata")
			if content := fmt.Sprint(after.Object); !strings.Contains(content, c.has) || c.lacks != "" && strings.Contains(content, c.lacks) {
				t.Errorf("the object is %s", content)
			}
			if twin, err := w.Get(t.Context(), apply.TwinName(name)); twin != nil || err != nil {
				t.Errorf("a temporary copy is left: %v", err)
			}
		})
	}

	t.Run("an object that exists is not created, nor deleted under another UID", func(t *testing.T) {
		w := apply.Writer{Client: client.Dynamic.Resource(corev1.SchemeGroupVersion.WithResource("configmaps")).Namespace("default")}
		object := testenv.Object(t, "{"+configMap+"metadata: {name: once}}")
		created, err := w.CreateByApply(t.Context(), object)
		testenv.Must(t, err)
		if _, err := w.CreateByApply(t.Context(), object); !apierrors.IsAlreadyExists(err) {
			t.Errorf("creating it again: %v", err)
		}
		testenv.Must(t, w.Validate(t.Context(), object))
		if _, err := w.Delete(t.Context(), "once", "another"); !apierrors.IsConflict(err) {
			t.Errorf("deleting another: %v", err)
		}
		for _, want := range []bool{true, false} {
			if existed, err := w.Delete(t.Context(), "once", created.GetUID()); existed != want || err != nil {
				t.Errorf("it existed: %t, %v", existed, err)
			}
		}
	})
}

func describe(written apply.Written, err error) string {
	switch {
	case apierrors.IsInvalid(err):
		return "refused"
	case err != nil:
		return "error"
	case written.Recreated:
		return "recreated"
	case len(written.Cleared) > 0:
		return "cleared " + strings.Join(written.Cleared, ", ")
	case len(written.Unmet) > 0:
		return "unmet " + strings.Join(written.Unmet, ", ")
	}
	return ""
}
