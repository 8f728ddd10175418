// Package installer puts the operator into a Kubernetes cluster, and takes it out again.
package installer

import (
	"context"
	"errors"
	"fmt"
	"io"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
)

// Installer installs to one cluster, or uninstalls from it.
type Installer struct {
	Cluster *client.Client
	// Out gets a line for each change.
	Out io.Writer
}

// State is what a cluster has of the operator. Each pointer is nil if the object is absent.
type State struct {
	ClusterVersion *configv1.ClusterVersion
	Deployment     *appsv1.Deployment
	Pods           []corev1.Pod
	// recovered is what the progress record has of a history that has been lost.
	recovered []configv1.UpdateHistory
}

func (in Installer) state(ctx context.Context) (s State, err error) {
	if s.ClusterVersion, err = client.Find[configv1.ClusterVersion](ctx, in.Cluster, client.VersionSpec()); err != nil {
		return s, err
	}
	if s.Deployment, err = client.Find[appsv1.Deployment](ctx, in.Cluster, client.DeploymentSpec()); err != nil {
		return s, err
	}
	s.Pods, err = client.List[corev1.Pod](ctx, in.Cluster, client.PodsSpec())
	return s, err
}

func (s State) history() []configv1.UpdateHistory {
	if s.ClusterVersion == nil {
		return nil
	}
	return s.ClusterVersion.Status.History
}

// refuseOpenShift returns an error, which ends with advice, for a cluster that cannot do without its operator.
func (in Installer) refuseOpenShift(ctx context.Context, advice string) error {
	switch isOpenShift, err := in.Cluster.IsOpenShift(ctx); {
	case err != nil:
		return fmt.Errorf("reading the cluster: %w", err)
	case isOpenShift:
		return errors.New("this is an OpenShift cluster, " + advice)
	}
	return nil
}
