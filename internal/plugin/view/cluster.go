// Package view reads how a cluster's update stands, and puts that into words for the plugin.
package view

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

const (
	// name is that of both the ClusterVersion and the operator's Lease.
	name      = "version"
	namespace = names.Namespace

	requestTimeout = 15 * time.Second
	fieldManager   = "kubectl-cvo"
)

// Cluster is a connection to a cluster.
type Cluster struct {
	config     *configclient.ConfigV1Client
	configMaps corev1client.ConfigMapInterface
	leases     coordinationclient.LeaseInterface
	settings   dynamic.ResourceInterface
}

// Connect makes no request yet.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Timeout = -1, requestTimeout
	openshift, configErr := configclient.NewForConfig(config)
	core, coreErr := corev1client.NewForConfig(config)
	coordination, coordinationErr := coordinationclient.NewForConfig(config)
	objects, dynamicErr := dynamic.NewForConfig(config)
	if err := errors.Join(configErr, coreErr, coordinationErr, dynamicErr); err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", config.Host, err)
	}
	return &Cluster{openshift, core.ConfigMaps(namespace), coordination.Leases(namespace), objects.Resource(settings.Resource())}, nil
}

// State is what was read of a cluster at one time.
type State struct {
	Time      time.Time
	Version   *configv1.ClusterVersion
	Operators []configv1.ClusterOperator
	Record    progress.Record
	Settings  settings.Spec
	// Leaderless is set if no operator is seen to hold the Lease.
	Leaderless bool
	// Missing says what could not be read. The rest is still worth showing.
	Missing []error
}

// Read fails only if the ClusterVersion cannot be read.
func (c *Cluster) Read(ctx context.Context) (s State, err error) {
	// The operator completes its record before its status, so this order never shows a finished
	// update with an unfinished record.
	if s.Version, err = c.Version(ctx); err != nil {
		return s, err
	}
	var wg sync.WaitGroup
	var errs [3]error
	wg.Go(func() { s.Operators, errs[0] = c.Operators(ctx) })
	wg.Go(func() { s.Record, errs[1] = c.Record(ctx) })
	wg.Go(func() { s.Settings, errs[2] = c.readSettings(ctx) })
	wg.Go(func() { s.Leaderless = c.Leaderless(ctx) })
	wg.Wait()
	for _, err := range errs {
		if err != nil {
			s.Missing = append(s.Missing, err)
		}
	}
	s.Time = time.Now()
	return s, ctx.Err()
}

// Leaderless reports whether no operator is seen to hold the Lease. It is false if that cannot be read.
func (c *Cluster) Leaderless(ctx context.Context) bool {
	lease, err := c.leases.Get(ctx, name, metav1.GetOptions{})
	return apierrors.IsNotFound(err) || err == nil && lapsed(lease.Spec, time.Now())
}

func lapsed(lease coordinationv1.LeaseSpec, now time.Time) bool {
	return ptr.Deref(lease.HolderIdentity, "") == "" || lease.RenewTime == nil ||
		now.Sub(lease.RenewTime.Time) > time.Duration(ptr.Deref(lease.LeaseDurationSeconds, 0))*time.Second
}

// Version reads the ClusterVersion.
func (c *Cluster) Version(ctx context.Context) (*configv1.ClusterVersion, error) {
	cv, err := c.config.ClusterVersions().Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("this cluster has no ClusterVersion; `kubectl cvo install` gives it one: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("reading ClusterVersion %s: %w", name, err)
	}
	return cv, nil
}

// Operators lists the ClusterOperators.
func (c *Cluster) Operators(ctx context.Context) ([]configv1.ClusterOperator, error) {
	list, err := c.config.ClusterOperators().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing ClusterOperators: %w", err)
	}
	return list.Items, nil
}

// Record reads the progress record, which is empty if there is none.
func (c *Cluster) Record(ctx context.Context) (progress.Record, error) {
	configMap, err := c.configMaps.Get(ctx, progress.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return progress.Record{}, nil
	} else if err != nil {
		return progress.Record{}, fmt.Errorf("reading the progress record: %w", err)
	}
	return progress.Decode(configMap)
}

func (c *Cluster) readSettings(ctx context.Context) (settings.Spec, error) {
	object, err := c.settings.Get(ctx, settings.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return settings.Spec{}, nil
	} else if err != nil {
		return settings.Spec{}, fmt.Errorf("reading %s: %w", settings.Kind, err)
	}
	decoded, err := settings.Decode(object)
	return decoded.Spec, err
}

// SetPaused changes spec.paused of the settings, and creates them if a pause needs that.
func (c *Cluster) SetPaused(ctx context.Context, paused bool) error {
	patch := fmt.Appendf(nil, `{"spec":{"paused":%t}}`, paused)
	err := retry.OnError(retry.DefaultRetry, apierrors.IsAlreadyExists, func() error {
		_, err := c.settings.Patch(ctx, settings.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
		if !apierrors.IsNotFound(err) {
			return err
		} else if !paused {
			return nil
		}
		object := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"paused": true}}}
		object.SetGroupVersionKind(settings.Resource().GroupVersion().WithKind(settings.Kind))
		object.SetName(settings.Name)
		_, err = c.settings.Create(ctx, object, metav1.CreateOptions{FieldManager: fieldManager})
		return err
	})
	if apierrors.IsNotFound(err) {
		return fmt.Errorf("this cluster does not serve %s, so its operator cannot be paused: upstream's operator has no pause", settings.Kind)
	} else if err != nil {
		return fmt.Errorf("writing %s %s: %w", settings.Kind, settings.Name, err)
	}
	return nil
}

// PatchVersion sends a merge patch to the ClusterVersion.
func (c *Cluster) PatchVersion(ctx context.Context, patch []byte) (*configv1.ClusterVersion, error) {
	cv, err := c.config.ClusterVersions().Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	if err != nil {
		return nil, fmt.Errorf("writing ClusterVersion %s: %w", name, err)
	}
	return cv, nil
}

// Await reads the ClusterVersion until done says so or fails, or ctx ends. An update may restart
// the API server, so failures to read only go to trouble, unless waiting cannot mend them.
func (c *Cluster) Await(ctx context.Context, trouble func(error), done func(*configv1.ClusterVersion) (bool, error)) error {
	for pause := 50 * time.Millisecond; ; pause = min(pause*5/4, time.Second) {
		switch cv, err := c.Version(ctx); {
		case err == nil:
			if finished, err := done(cv); finished || err != nil {
				return err
			}
		case apierrors.IsNotFound(err):
			return err
		case ctx.Err() == nil:
			trouble(err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}
