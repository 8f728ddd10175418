package installer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Uninstall stops the operator, and removes what served it alone. It leaves the release's objects,
// and the ClusterVersion and records from which a later Install goes on. It reports whether there
// was anything to remove.
func (c *Cluster) Uninstall(ctx context.Context, midUpdate bool) (bool, error) {
	state, err := c.survey(ctx)
	if errors.Is(err, errOpenShift) {
		return false, fmt.Errorf("%w, which needs its operator; to stop it for a while, scale Deployment %s/%s to zero", err, namespace, operator)
	} else if err != nil {
		return false, err
	}
	if state.Deployment != nil {
		history := state.history()
		if !midUpdate && len(history) > 1 && history[0].State == configv1.PartialUpdate {
			return false, fmt.Errorf("the update to %s is not finished, and would be left half done; pass --force to accept that", text.Line(history[0].Version, 100))
		}
		stop := []byte(`{"spec":{"replicas":0}}`)
		if _, err := c.kube.AppsV1().Deployments(namespace).Patch(ctx, operator, types.MergePatchType, stop, metav1.PatchOptions{FieldManager: fieldManager}); err != nil {
			return false, fmt.Errorf("stopping the operator: %w", err)
		}
	}
	// While it runs, the operator would put back whatever is deleted.
	if err := wait.PollUntilContextCancel(ctx, pollPeriod, true, c.stopped); err != nil {
		return false, fmt.Errorf("waiting for the operator's pods to end; run this again to go on: %w", err)
	}
	return c.remove(ctx)
}

func (c *Cluster) stopped(ctx context.Context) (bool, error) {
	s, err := c.state(ctx)
	if err != nil || s.Deployment != nil && s.Deployment.Status.ObservedGeneration < s.Deployment.Generation {
		return false, err
	}
	return !slices.ContainsFunc(s.Pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
	}), nil
}

func (c *Cluster) remove(ctx context.Context) (removed bool, err error) {
	core, rbac, policies := c.kube.CoreV1(), c.kube.RbacV1(), c.kube.NetworkingV1().NetworkPolicies(namespace)
	for _, object := range []struct {
		kind, namespace, name string
		delete                func(context.Context, string, metav1.DeleteOptions) error
	}{
		{"Deployment", namespace, operator, c.kube.AppsV1().Deployments(namespace).Delete},
		{"ClusterRoleBinding", "", operator, rbac.ClusterRoleBindings().Delete},
		{"ClusterRole", "", operator + "-metrics-reader", rbac.ClusterRoles().Delete},
		{"ServiceAccount", namespace, operator, core.ServiceAccounts(namespace).Delete},
		{"Service", namespace, operator, core.Services(namespace).Delete},
		{"NetworkPolicy", namespace, "default-deny", policies.Delete},
		{"NetworkPolicy", namespace, operator, policies.Delete},
		{"Secret", namespace, names.ServingCertSecret, core.Secrets(namespace).Delete},
		{"Secret", namespace, pullSecret, core.Secrets(namespace).Delete},
		{"Lease", namespace, clusterVersion, c.kube.CoordinationV1().Leases(namespace).Delete},
	} {
		id := payload.ID{Kind: object.kind, Namespace: object.namespace, Name: object.name}
		if err := object.delete(ctx, object.name, metav1.DeleteOptions{}); err == nil {
			removed = true
			fmt.Fprintf(c.out, "Deleted %s\n", id)
		} else if !apierrors.IsNotFound(err) {
			return removed, fmt.Errorf("deleting %s; run this again to go on: %w", id, err)
		}
	}
	return removed, nil
}
