package client

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

func TestDescribe(t *testing.T) {
	var d appsv1.Deployment
	d.Spec.Template.Spec = corev1.PodSpec{ServiceAccountName: "cvo", Containers: []corev1.Container{{
		Name: names.Operator, Env: []corev1.EnvVar{{Name: "CLUSTER_PROFILE", Value: "kubernetes"}},
		Args: []string{"start", "--hypershift", "--always-enable-capabilities=Ingress", "--always-enable-capabilities", "Console", "--flags-dir", "/flags"},
	}}}
	o := Describe(&d, nil)
	if o.Upstream || o.User != "system:serviceaccount:openshift-cluster-version:cvo" || o.Env.Profile != "kubernetes" || strings.Join(o.Flags.AlwaysEnableCapabilities, ",") != "Ingress,Console" {
		t.Errorf("got %+v", o)
	}
}

func TestHandedBack(t *testing.T) {
	const started = `"started": "2026-01-01T00:00:00Z"`
	const finished = started + `, "finished": "2026-01-01T00:00:00Z"`
	for _, c := range []struct {
		name, recorded string
		state          configv1.UpdateState
		want           bool
	}{
		{"we finished it", `{"image": "new", ` + finished + `}`, configv1.CompletedUpdate, false},
		{"we are at it", `{"image": "new", ` + started + `}`, configv1.PartialUpdate, false},
		{"we took over since", ``, configv1.CompletedUpdate, false},
		{"a damaged record proves nothing", `{}`, configv1.CompletedUpdate, false},
		{"upstream finished it", `{"image": "new", ` + started + `}`, configv1.CompletedUpdate, true},
		{"upstream ran it", `{"image": "old", ` + finished + `}`, configv1.CompletedUpdate, true},
	} {
		cv := &configv1.ClusterVersion{}
		cv.Status.History = []configv1.UpdateHistory{{Image: "new", State: c.state}}
		record := corev1.ConfigMap{Data: map[string]string{"format": "1", "content": `{"updates": [` + c.recorded + `]}`}}
		record.Name = progress.Name
		if got := handedBack(cv, []corev1.ConfigMap{record}); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
