package builtin_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
)

func TestUnserved(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind string
		minor            int
		want             string
	}{
		{"apps/v1", "Deployment", 34, ""},
		{"apiregistration.k8s.io/v1", "APIService", 34, ""},
		{"example.com/v1", "Widget", 34, ""},
		{"batch/v1beta1", "CronJob", 24, ""},
		{"batch/v1beta1", "CronJob", 25, "no longer served since Kubernetes 1.25; use batch/v1"},
		{"batch/v1", "CronJob", 20, "only from Kubernetes 1.21 on, not by 1.20; use batch/v1beta1"},
		{"extensions/v1beta1", "Ingress", 34, "since Kubernetes 1.22; use networking.k8s.io/v1"},
		{"autoscaling/v2beta2", "HorizontalPodAutoscaler", 34, "since Kubernetes 1.26; use autoscaling/v2"},
		{"policy/v1beta1", "PodSecurityPolicy", 34, "use Pod Security Admission"},
		{"v1", "Deployment", 34, "does not serve v1 Deployment; use apps/v1"},
		{"app/v1", "Deployment", 34, "must contain a dot; use apps/v1"},
		{"apps/v1", "Deploymnet", 34, "does not serve apps/v1 Deploymnet"},
		{"apps/v1", "Future", builtin.NewestMinor + 1, ""},
		{"apps/v1alpha1", "Past", 30, ""},
	} {
		got := builtin.Unserved(schema.FromAPIVersionAndKind(c.apiVersion, c.kind), c.minor)
		if !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s %s on 1.%d: got %q, want %q", c.apiVersion, c.kind, c.minor, got, c.want)
		}
	}
}

func TestNamespaced(t *testing.T) {
	for kind, want := range map[string][2]bool{
		"ConfigMap": {true, true}, "Deployment.apps": {true, true}, "Namespace": {false, true}, "APIService.apiregistration.k8s.io": {false, true},
		"ClusterOperator.config.openshift.io": {false, true}, "Node.example.com": {false, false},
	} {
		if namespaced, known := builtin.Namespaced(schema.ParseGroupKind(kind)); [2]bool{namespaced, known} != want {
			t.Errorf("%s: namespaced %t, known %t; want %v", kind, namespaced, known, want)
		}
	}
}
