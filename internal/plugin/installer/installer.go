// Package installer puts the operator into a Kubernetes cluster, and takes it out again.
package installer

import (
	"context"
	"errors"
	"fmt"
	"io"

	configv1 "github.com/openshift/api/config/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

const (
	namespace      = names.Namespace
	operator       = names.Operator
	clusterVersion = "version"
	// fieldManager owns what the installer writes beyond the release's manifests.
	fieldManager = "kubectl-cvo"
)

// Cluster is a cluster to install to or uninstall from.
type Cluster struct {
	objects *kube.Client
	kube    kubernetes.Interface
	config  configclient.ConfigV1Interface
	// out gets a line for each change.
	out io.Writer
}

// Connect returns a Cluster that reports its changes to out.
func Connect(config *rest.Config, out io.Writer) (c *Cluster, err error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Timeout = -1, kube.RequestTimeout
	c = &Cluster{out: out}
	if c.objects, err = kube.New(config); err != nil {
		return nil, err
	}
	if c.kube, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	// ClusterVersion's Go type has fields that only some feature sets serve, and the server would warn of those.
	config.WarningHandler = rest.NoWarnings{}
	c.config, err = configclient.NewForConfig(config)
	return c, err
}

// State is what a cluster has of the operator. Each pointer is nil if the object is absent.
type State struct {
	ClusterVersion *configv1.ClusterVersion
	Deployment     *appsv1.Deployment
	Pods           []corev1.Pod
}

func (c *Cluster) state(ctx context.Context) (s State, err error) {
	if s.ClusterVersion, err = ifPresent(c.config.ClusterVersions().Get(ctx, clusterVersion, metav1.GetOptions{})); err != nil {
		return s, err
	}
	if s.Deployment, err = ifPresent(c.kube.AppsV1().Deployments(namespace).Get(ctx, operator, metav1.GetOptions{})); err != nil {
		return s, err
	}
	pods, err := c.kube.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "k8s-app=" + operator})
	if err != nil {
		return s, err
	}
	s.Pods = pods.Items
	return s, nil
}

func (s State) history() []configv1.UpdateHistory {
	if s.ClusterVersion == nil {
		return nil
	}
	return s.ClusterVersion.Status.History
}

// errOpenShift refuses a cluster that cannot do without its operator.
var errOpenShift = errors.New("this is an OpenShift cluster")

// survey returns the state of a cluster that is not OpenShift.
func (c *Cluster) survey(ctx context.Context) (State, error) {
	infrastructure, err := ifPresent(c.config.Infrastructures().Get(ctx, "cluster", metav1.GetOptions{}))
	if err != nil {
		return State{}, fmt.Errorf("reading the cluster: %w", err)
	}
	if infrastructure != nil {
		return State{}, errOpenShift
	}
	return c.state(ctx)
}

func ifPresent[T any](object *T, err error) (*T, error) {
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}
