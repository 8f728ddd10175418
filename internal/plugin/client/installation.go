package client

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/startflags"
)

// Operator is how an operator is set up.
type Operator struct {
	// Upstream is set if it is not this project's.
	Upstream bool
	// User is the name of its service account, as the API server knows it.
	User  string
	Flags startflags.Flags
	Env   startflags.Environment
	// FlagsErr lists the flags whose values cannot be used.
	FlagsErr error
}

// Describe reads the operator's Deployment, and the ConfigMap with an administrator's flags, which may be nil.
func Describe(deployment *appsv1.Deployment, flags *corev1.ConfigMap) Operator {
	pod := deployment.Spec.Template.Spec
	o := Operator{User: "system:serviceaccount:" + names.Namespace + ":" + cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default")}
	o.Flags, o.Env, o.FlagsErr = startflags.FromContainer(operatorContainer(pod), flags)
	o.Upstream = o.Flags.FlagsDir == "" // Upstream's has no such flag.
	return o
}

// IsUpstream reports whether a pod of the operator runs another program than this project's.
func IsUpstream(pod corev1.PodSpec) bool {
	return Describe(&appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: pod}}}, nil).Upstream
}

func operatorContainer(pod corev1.PodSpec) corev1.Container {
	if i := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == names.Operator }); i >= 0 {
		return pod.Containers[i]
	}
	return corev1.Container{}
}

// LeaderImage returns the release image that the pod which holds the Lease runs from. While its
// successor cannot start, that is not the Deployment's. It is empty if no such pod can be read.
func (c *Client) LeaderImage(ctx context.Context) string {
	lease, _ := Find[coordinationv1.Lease](ctx, c, LeaseSpec())
	if leaseAt(lease, time.Now()).Vacant {
		return ""
	}
	pods, _ := List[corev1.Pod](ctx, c, PodsSpec())
	for _, pod := range pods {
		if strings.HasPrefix(*lease.Spec.HolderIdentity, pod.Name+"_") {
			flags, _, _ := startflags.FromContainer(operatorContainer(pod.Spec), nil) // Other flags do not matter here.
			return flags.ReleaseImage
		}
	}
	return ""
}

// Installation is how a cluster's operator is set up and what it has recorded, for commands that
// must see the cluster as the operator does.
type Installation struct {
	Version *configv1.ClusterVersion
	// Runner and IgnoredSettings are as in State.
	Runner          string
	IgnoredSettings bool
	// Operator is zero if there is no Deployment, or it cannot be read.
	Operator
	// Forbidden says why the user may not read the Deployment or the inventory.
	Forbidden error
	// Inventory is nil unless this project's operator keeps it current.
	Inventory *inventory.Inventory
	// Unreadable has an error for each part of the inventory that is left out.
	Unreadable []error
}

// Installation reads the installation.
func (c *Client) Installation(ctx context.Context) (in Installation, err error) {
	state, err := c.State(ctx)
	if err != nil {
		return in, err
	}
	in = Installation{Version: state.Version, Runner: state.Runner, IgnoredSettings: state.IgnoredSettings}
	if in.Operator, err = c.Operator(ctx); err == nil && in.Runner != Upstream {
		in.Inventory, in.Unreadable, err = c.inventory(ctx)
	}
	if apierrors.IsForbidden(err) {
		in.Forbidden, err = err, nil
	}
	return in, err
}

// inventory returns nil if there is none, and an error for each part that is left out.
func (c *Client) inventory(ctx context.Context) (_ *inventory.Inventory, unreadable []error, _ error) {
	store := recordstore.NewStore(c.Core, names.Namespace)
	records, err := store.List(ctx)
	if err != nil {
		return nil, nil, err
	}
	opened, unreadable := inventory.Open(store, records)
	if len(opened.All()) == 0 {
		opened = nil
	}
	return opened, unreadable, nil
}

// Operator reads how the cluster's operator is set up. It is zero if there is no Deployment.
func (c *Client) Operator(ctx context.Context) (Operator, error) {
	deployment, err := Find[appsv1.Deployment](ctx, c, DeploymentSpec())
	if deployment == nil {
		return Operator{}, err
	}
	if operator := Describe(deployment, nil); operator.Upstream {
		return operator, nil
	}
	flags, err := Find[corev1.ConfigMap](ctx, c, FlagsSpec())
	return Describe(deployment, flags), err
}

// IsOpenShift reports whether the cluster is an OpenShift one, by the operator's own rule.
func (c *Client) IsOpenShift(ctx context.Context) (bool, error) {
	var snapshot clusterconfig.Snapshot
	infrastructure, err := Find[configv1.Infrastructure](ctx, c, watch.Spec{Resource: clusterconfig.Resource("infrastructures"), Name: "cluster"})
	if infrastructure != nil {
		snapshot.Infrastructure = &infrastructure.Status
	}
	return snapshot.IsOpenShift(clusterconfig.Selection{}), err
}
