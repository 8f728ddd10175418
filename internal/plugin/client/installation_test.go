package client

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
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
