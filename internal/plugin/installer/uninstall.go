package installer

import (
	"context"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Uninstall stops the operator, and removes what served it alone. It leaves the release's objects,
// and the ClusterVersion and records from which a later Install goes on. It reports whether there
// was anything to remove. show is as for Wait, while the operator stops.
func (in Installer) Uninstall(ctx context.Context, force bool, show func(State, error)) (bool, error) {
	if err := in.refuseOpenShift(ctx, "which needs its operator; to stop it for a while, scale Deployment "+names.Namespace+"/"+names.Operator+" to zero"); err != nil {
		return false, err
	}
	state, err := in.state(ctx)
	if err != nil {
		return false, err
	}
	if state.Deployment != nil {
		history := state.history()
		if !force && len(history) > 1 && history[0].State == configv1.PartialUpdate {
			return false, fmt.Errorf("the update to %s is not finished, and would be left half done; pass --force to accept that", text.Line(history[0].Version, 100))
		}
		deployments := in.Cluster.Dynamic.Resource(client.DeploymentSpec().Resource).Namespace(names.Namespace)
		stop := []byte(`{"spec":{"replicas":0}}`)
		if _, err := deployments.Patch(ctx, names.Operator, types.MergePatchType, stop, metav1.PatchOptions{FieldManager: names.PluginFieldManager}); err != nil {
			return false, fmt.Errorf("stopping the operator: %w", err)
		}
	}
	// While it runs, the operator would put back whatever is deleted.
	if err := in.waitForState(ctx, show, func(s State) (bool, error) { return s.hasStopped(), nil }); err != nil {
		return false, fmt.Errorf("waiting for the operator's pods to end; run this again to go on: %w", err)
	}
	return in.remove(ctx)
}

func (in Installer) remove(ctx context.Context) (removed bool, err error) {
	core, rbac, policies := corev1.SchemeGroupVersion, rbacv1.SchemeGroupVersion, networkingv1.SchemeGroupVersion.WithResource("networkpolicies")
	for _, object := range []struct {
		resource              schema.GroupVersionResource
		kind, namespace, name string
	}{
		{client.DeploymentSpec().Resource, "Deployment", names.Namespace, names.Operator},
		{rbac.WithResource("clusterrolebindings"), "ClusterRoleBinding", "", names.Operator},
		{rbac.WithResource("clusterroles"), "ClusterRole", "", names.Operator + "-metrics-reader"},
		{core.WithResource("serviceaccounts"), "ServiceAccount", names.Namespace, names.Operator},
		{core.WithResource("services"), "Service", names.Namespace, names.Operator},
		{policies, "NetworkPolicy", names.Namespace, "default-deny"},
		{policies, "NetworkPolicy", names.Namespace, names.Operator},
		{core.WithResource("secrets"), "Secret", names.Namespace, names.ServingCertSecret},
		{core.WithResource("secrets"), "Secret", names.Namespace, names.PullSecret},
		{client.LeaseSpec().Resource, "Lease", names.Namespace, names.ClusterVersion},
	} {
		id := payload.ID{Kind: object.kind, Namespace: object.namespace, Name: object.name}
		if err := in.Cluster.Dynamic.Resource(object.resource).Namespace(object.namespace).Delete(ctx, object.name, metav1.DeleteOptions{}); err == nil {
			removed = true
			fmt.Fprintf(in.Out, "Deleted %s\n", id)
		} else if !apierrors.IsNotFound(err) {
			return removed, fmt.Errorf("deleting %s; run this again to go on: %w", id, err)
		}
	}
	return removed, nil
}
