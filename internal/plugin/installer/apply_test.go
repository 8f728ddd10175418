package installer

import (
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestInstallWritesAsTheOperatorDoes(t *testing.T) {
	var out strings.Builder
	cluster, err := client.New(testenv.ControlPlane(t).Config(controlplane.Admin))
	testenv.Must(t, err)
	in := Installer{Cluster: cluster, Out: &out}
	install := func(t *testing.T, format string, args ...any) error {
		return in.apply(t.Context(), testenv.Manifest(t, fmt.Sprintf(format, args...)))
	}

	t.Run("a field that the server does not know is left out", func(t *testing.T) {
		testenv.Must(t, install(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, colour: red}"))
	})
	t.Run("a binding with another role is replaced", func(t *testing.T) {
		for _, role := range []string{"view", "edit"} {
			testenv.Must(t, install(t, "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, roleRef: {kind: ClusterRole, name: %s}}", role))
		}
		if !strings.Contains(out.String(), "Changed clusterrolebinding") {
			t.Errorf("it says:\n%s", &out)
		}
	})
	t.Run("a create-only object is left alone", func(t *testing.T) {
		for _, value := range []string{"first", "second"} {
			testenv.Must(t, install(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: default, annotations: {%s: 'true'}}, data: {key: %s}}", names.CreateOnlyAnnotation, value))
		}
		live, err := cluster.Core.ConfigMaps("default").Get(t.Context(), "b", metav1.GetOptions{})
		if err != nil || live.Data["key"] != "first" {
			t.Errorf("got %v, %v", live.Data, err)
		}
	})
	t.Run("an invalid object is an error", func(t *testing.T) {
		if err := install(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: default}, data: {'a b': c}}"); !apierrors.IsInvalid(err) {
			t.Errorf("got %v", err)
		}
	})
}
