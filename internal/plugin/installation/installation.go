// Package installation reads how a cluster's operator is set up and what it has recorded, for
// commands that must see the cluster as the operator does.
package installation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

// Operator is what a Deployment says of the operator that it runs.
type Operator struct {
	// Upstream is set if it is not this project's.
	Upstream bool
	// User is the name of its service account, as the API server knows it.
	User       string
	Flags, Env map[string]string
}

// Describe reads the operator's Deployment.
func Describe(deployment *appsv1.Deployment) Operator {
	pod := deployment.Spec.Template.Spec
	o := Operator{
		User:  "system:serviceaccount:" + names.Namespace + ":" + cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default"),
		Flags: map[string]string{}, Env: map[string]string{},
	}
	for _, container := range pod.Containers {
		if container.Name != names.Operator {
			continue
		}
		for _, variable := range container.Env {
			o.Env[variable.Name] = variable.Value
		}
		words := slices.Concat(container.Command, container.Args)
		for i, word := range words {
			flag, isFlag := strings.CutPrefix(word, "--")
			name, value, joined := strings.Cut(flag, "=")
			if !joined && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
				value = words[i+1]
			}
			if isFlag {
				o.set(name, value)
			}
		}
	}
	o.Upstream = o.Flags["flags-dir"] == "" // Upstream's does not start with that flag.
	return o
}

func (o Operator) set(flag, value string) {
	if earlier := o.Flags[flag]; earlier != "" && (flag == "always-enable-capabilities" || flag == "insecure-registries") {
		value = earlier + "," + value
	}
	o.Flags[flag] = value
}

// Installation is a cluster's operator at one moment.
type Installation struct {
	Version *configv1.ClusterVersion
	// Operator is zero if there is no Deployment. Its flags include the administrator's.
	Operator
	// Inventory is nil unless this project's operator keeps it current.
	Inventory *inventory.Inventory
	// Unreadable has an error for each part of the inventory that is left out.
	Unreadable []error
}

// Version reads the ClusterVersion.
func Version(ctx context.Context, client *kube.Client) (*configv1.ClusterVersion, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	object, err := client.Dynamic.Resource(clusterconfig.Resource("clusterversions")).Get(ctx, names.ClusterVersion, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, errors.New("the cluster has no ClusterVersion, so no release is installed in it")
	} else if err != nil {
		return nil, fmt.Errorf("reading ClusterVersion %s: %w", names.ClusterVersion, err)
	}
	return watch.Typed[configv1.ClusterVersion](object), nil
}

// Read reads it from the cluster.
func Read(ctx context.Context, client *kube.Client) (in Installation, err error) {
	if in.Version, err = Version(ctx, client); err != nil {
		return in, err
	}
	if in.Operator, err = readOperator(ctx, client); err != nil {
		return in, err
	}
	store := recordstore.NewStore(client.Core, names.Namespace)
	records, err := store.List(ctx)
	if err != nil {
		return in, err
	}
	in.Inventory, in.Unreadable = inventory.Open(store, records)
	if len(in.Inventory.All()) == 0 || in.Upstream && handedBack(in.Version, records) {
		in.Inventory = nil
	}
	return in, nil
}

func readOperator(ctx context.Context, client *kube.Client) (Operator, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	deployments := client.Dynamic.Resource(appsv1.SchemeGroupVersion.WithResource("deployments")).Namespace(names.Namespace)
	deployment, err := deployments.Get(ctx, names.Operator, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return Operator{}, nil
	} else if err != nil {
		return Operator{}, fmt.Errorf("reading the operator's Deployment: %w", err)
	}
	operator := Describe(watch.Typed[appsv1.Deployment](deployment))
	flags, err := client.Core.ConfigMaps(names.Namespace).Get(ctx, names.Operator+"-flags", metav1.GetOptions{})
	if operator.Upstream || apierrors.IsNotFound(err) {
		return operator, nil
	} else if err != nil {
		return operator, fmt.Errorf("reading the operator's flags: %w", err)
	}
	for name, value := range flags.Data {
		operator.set(name, strings.TrimSpace(strings.TrimPrefix(value, "\ufeff")))
	}
	return operator, nil
}

// handedBack reports whether the cluster has completed an update that this project's operator did
// not see through. The Deployment alone cannot tell, as the operator may run outside the cluster.
func handedBack(cv *configv1.ClusterVersion, records []corev1.ConfigMap) bool {
	history := cv.Status.History
	i := slices.IndexFunc(records, func(c corev1.ConfigMap) bool { return c.Name == progress.Name })
	if i < 0 || len(history) == 0 {
		return false
	}
	log, err := recordstore.Decode[progress.Record](&records[i], progress.Format)
	if err != nil || len(log.Updates) == 0 || history[0].State != configv1.CompletedUpdate {
		return false
	}
	return log.Updates[0].Image != history[0].Image || log.Updates[0].Finished.IsZero()
}
