package controlplane_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestControlPlane(t *testing.T) {
	plane := testenv.ControlPlane(t)
	configMaps := kubernetes.NewForConfigOrDie(plane.Config(controlplane.Operator)).CoreV1().ConfigMaps("default")
	create := func(t *testing.T, name string, dryRun ...string) *corev1.ConfigMap {
		cm, err := configMaps.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{DryRun: dryRun})
		testenv.Must(t, err)
		return cm
	}

	t.Run("the audit log tells the operator's writes apart", func(t *testing.T) {
		create(t, "before")
		mark := plane.Mark()
		create(t, "dry", metav1.DryRunAll)
		create(t, "after")
		testenv.Eventually(t, func() error {
			log, err := plane.Audit(mark)
			if writes := log.By(controlplane.Operator).Writes(); err == nil && (len(writes) != 1 || writes[0].Name != "after") {
				return fmt.Errorf("writes are:\n%s", writes)
			}
			return err
		})
	})

	t.Run("a snapshot brings back what was deleted and removes what was added", func(t *testing.T) {
		old := create(t, "old")
		snapshot, err := plane.Snapshot(t.Context())
		testenv.Must(t, err)
		testenv.Must(t, configMaps.Delete(t.Context(), "old", metav1.DeleteOptions{}))
		create(t, "new")
		testenv.Must(t, plane.Restore(t.Context(), snapshot))
		if got, err := configMaps.Get(t.Context(), "old", metav1.GetOptions{}); err != nil || got.UID != old.UID {
			t.Errorf("old has UID %q (%v), want %q", got.UID, err, old.UID)
		}
		if _, err := configMaps.Get(t.Context(), "new", metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			t.Errorf("getting new: %v, want NotFound", err)
		}
	})
}
