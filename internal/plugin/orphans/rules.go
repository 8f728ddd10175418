package orphans

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// CheckSettled returns an error unless the cluster is at rest. A release that is on its way may want an orphan back.
func CheckSettled(cv *configv1.ClusterVersion) error {
	if len(cv.Status.History) == 0 {
		return errors.New("the cluster is being installed")
	}
	current := cv.Status.History[0]
	if !cvstatus.Completed(current) {
		return fmt.Errorf("the update to %s is not complete", current.Version)
	}
	if u := cv.Spec.DesiredUpdate; u != nil && (u.Image != "" && u.Image != current.Image || u.Version != "" && u.Version != current.Version) {
		return errors.New("spec.desiredUpdate asks for another release, so an update may start at any time")
	}
	return nil
}

// reasonToKeep returns why an object must not be pruned, or "".
func reasonToKeep(entry inventory.Entry, live *unstructured.Unstructured, cv *configv1.ClusterVersion) string {
	if kinds.Of(entry.ID().GroupKind()).NeverPruned {
		return "a " + entry.Kind + " may hold data"
	}
	claims, _, _ := unstructured.NestedString(live.Object, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
	switch {
	case workload.IsOperator(live):
		return "it runs the cluster-version operator"
	case entry.UID != live.GetUID():
		return "it is not the object that the release applied"
	case entry.CreateOnly || strings.EqualFold(live.GetAnnotations()[names.CreateOnlyAnnotation], "true"):
		return "it was create-only"
	case (&payload.Manifest{ID: entry.ID()}).Unmanaged(cv.Spec.Overrides):
		return "it is unmanaged"
	case claims == "Delete":
		return "its volume claims would go with it"
	case live.GetDeletionTimestamp() != nil:
		return "it is already being deleted"
	}
	if owner := otherOwner(live, cv); owner != "" {
		return "it has another owner: " + owner
	}
	if live.GetLabels()[names.ManagedLabel] != "true" {
		return "its label " + names.ManagedLabel + " was removed"
	}
	return ""
}

// otherOwner names whoever else claims an object: by reference, by a deployment tool's mark, or by
// writing its content.
func otherOwner(live *unstructured.Unstructured, cv *configv1.ClusterVersion) string {
	for _, owner := range live.GetOwnerReferences() {
		if owner.UID != cv.UID {
			return owner.Kind + " " + owner.Name
		}
	}
	for _, mark := range [][2]string{{"meta.helm.sh/release-name", "Helm"}, {"argocd.argoproj.io/tracking-id", "Argo CD"}} {
		if live.GetAnnotations()[mark[0]] != "" {
			return mark[1]
		}
	}
	for _, managed := range live.GetManagedFields() {
		if managed.Subresource == "" && !isHarmlessManager(managed.Manager) && ownsContent(managed) {
			return fmt.Sprintf("field manager %q", managed.Manager)
		}
	}
	return ""
}

// isHarmlessManager reports whether a field manager writes to objects without taking them over.
func isHarmlessManager(manager string) bool {
	return slices.Contains([]string{
		names.FieldManager, "before-first-apply", "kube-controller-manager", "clusterrole-aggregation-controller",
		"service-ca-operator", "cert-manager-cainjector", "openshift-controller-manager", "openshift.io/image-registry-pull-secrets_service-account-controller",
		"kubectl-edit", "kubectl-patch", "kubectl-set", "kubectl-rollout", "kubectl-label", "kubectl-annotate",
	}, manager)
}

func ownsContent(managed metav1.ManagedFieldsEntry) bool {
	var fields map[string]json.RawMessage
	if managed.FieldsV1 == nil || json.Unmarshal(managed.FieldsV1.GetRawBytes(), &fields) != nil {
		return true
	}
	delete(fields, "f:metadata")
	delete(fields, "f:status")
	return len(fields) > 0 || managed.Operation == metav1.ManagedFieldsOperationApply || managed.Manager == "kubectl-client-side-apply"
}
