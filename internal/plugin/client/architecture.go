package client

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

// Architectures returns those of the cluster's nodes, or none for a user who may not list them.
// A running operator judges a release by its own architecture, so if it has pods only their nodes count.
func (c *Client) Architectures(ctx context.Context) (clusterconfig.Architectures, error) {
	list, err := c.Metadata.Resource(clusterconfig.NodesSpec().Resource).List(ctx, metav1.ListOptions{})
	if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("listing nodes: %w", err)
	}
	pods, _ := List[corev1.Pod](ctx, c, PodsSpec()) // Without them, every node counts.
	var all, operators []clusterconfig.Node
	for _, item := range list.Items {
		node := clusterconfig.NodeWith(item.Labels)
		all = append(all, node)
		if slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.NodeName == item.Name && workload.SummarizePod(&pod).Ready }) {
			operators = append(operators, node)
		}
	}
	if len(operators) > 0 {
		return clusterconfig.ArchitecturesOf(operators), nil
	}
	return clusterconfig.ArchitecturesOf(all), nil
}
