package write

import (
	"errors"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestLocate(t *testing.T) {
	client, err := kube.New(testenv.StaticServer(t, map[string]string{
		"/apis/example.com":    "{versions: [{version: v2}]}",
		"/apis/example.com/v2": "{resources: [{name: globals, kind: Global}, {name: locals, kind: Local, namespaced: true}]}",
	}))
	testenv.Must(t, err)
	for document, want := range map[string]string{
		"v2, kind: Local, metadata: {name: a, namespace: ns}":                                  "locals in ns",
		"v2, kind: Global, metadata: {name: a, namespace: ns}":                                 "globals in ",
		"v2, kind: Local, metadata: {name: a}":                                                 "invalid",
		"v1, kind: Global, metadata: {name: a}":                                                "not served",
		"v1, kind: Global, metadata: {name: a, annotations: {" + deleted + "}}":                "globals in ",
		"v2, kind: Global, metadata: {name: a, annotations: {release.openshift.io/delete: x}}": "invalid",
	} {
		o, err := Locate(t.Context(), client, testenv.Manifest(t, "{apiVersion: example.com/"+document+"}"))
		got := o.Resource.Resource + " in " + o.ID.Namespace
		if errors.As(err, &ManifestError{}) {
			got = "invalid"
		} else if meta.IsNoMatchError(err) {
			got = "not served"
		}
		if got != want || o.ID.Name != "a" {
			t.Errorf("%s: got %s (%v), want %s", document, got, err, want)
		}
	}
}

func TestAJobsTTLIsHeldUnlessThatIsDenied(t *testing.T) {
	const job, held = "batch/v1, kind: Job, spec: {ttlSecondsAfterFinished: 5}", workload.HeldTTL
	forbidden := func(why string) error { return apierrors.NewForbidden(schema.GroupResource{}, "a", errors.New(why)) }
	for name, c := range map[string]struct {
		object  string
		refusal error
		sent    []int64
	}{
		"held":              {job, nil, []int64{held}},
		"denied":            {job, forbidden("too long"), []int64{held, 5}},
		"over its quota":    {job, forbidden("exceeded quota: jobs"), []int64{held}},
		"a Job with no TTL": {"batch/v1, kind: Job", nil, []int64{0}},
		"another kind":      {strings.Replace(job, "batch", "example.com", 1), nil, []int64{5}},
	} {
		var sent []int64
		_, err := holdingTTL(testenv.Object(t, "{apiVersion: "+c.object+"}"), func(o *unstructured.Unstructured) (apply.Written, error) {
			ttl, _, _ := unstructured.NestedInt64(o.Object, "spec", "ttlSecondsAfterFinished")
			if sent = append(sent, ttl); (ttl == held) != (o.GetAnnotations()[names.JobTTLAnnotation] == "5") {
				t.Errorf("%s: the annotation does not keep the real TTL: %v", name, o)
			}
			return apply.Written{}, c.refusal
		})
		if !slices.Equal(sent, c.sent) || !errors.Is(err, c.refusal) {
			t.Errorf("%s: sent %v, and got %v", name, sent, err)
		}
	}
}

func TestADecisionNotToWriteIsRefused(t *testing.T) {
	if _, err := (Object{}).Write(t.Context(), Decision{Action: Keep}, &unstructured.Unstructured{}, nil); err == nil {
		t.Error("it was carried out")
	}
}
