// Package cvo is the cluster-version operator's sync loop.
//
// Watches only enqueue. One worker takes a snapshot, decides which release runs, starts or cancels
// work, and writes ClusterVersion's status when it has changed. Fetching a release, finding updates
// and rolling out run beside it.
package cvo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/leader"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Run loads the local payload, waits for the lease, and then manages the cluster until ctx ends,
// which is no error. Losing the lease is one.
func Run(ctx context.Context, options Options) error {
	config, err := options.parse()
	if err != nil {
		return err
	}
	l := &loop{config: config, queue: make(chan struct{}, 1)}
	contacting := rest.CopyConfig(config.Config)
	contacting.Wrap(l.endpoint.contact.Wrap)
	fence := &leader.Fence{}
	fenced := rest.CopyConfig(contacting)
	fenced.Wrap(fence.Wrap)
	if l.client, err = kube.New(fenced); err != nil {
		return err
	}

	// The watches fill while the payload loads, and outlive ctx so that shutting down can use them.
	watching, stopWatching := context.WithCancel(context.WithoutCancel(ctx))
	l.hub = watch.NewHub(watching, l.client, func(group string) { l.wake(payload.ID{Group: group}) })
	defer func() {
		stopWatching()
		l.hub.Wait()
	}()
	l.objects = livestate.NewStore(l.hub, l.wake)
	l.cluster, l.outside = clusterconfig.Watch(l.hub, config.Name, l.enqueue), clusterconfig.WatchOutside(l.hub, l.enqueue)
	l.watchStatusInputs()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	if err := l.serve(watching, fail); err != nil {
		return err
	}

	log := klog.FromContext(ctx)
	if l.local, err = payload.Load(os.DirFS(config.PayloadDir), payload.Options{Image: config.ReleaseImage, Profile: config.Profile}); err != nil {
		return fmt.Errorf("the payload in %s: %w", config.PayloadDir, err)
	}
	log.Info("Loaded the local payload", "version", l.local.Version, "image", l.local.Image, "manifests", len(l.local.Manifests))
	l.endpoint.loaded.Store(true)

	identity := cmp.Or(config.PodName, config.Identity)
	if identity == "" {
		if identity, err = os.Hostname(); err != nil {
			return err
		}
	}
	err = leader.Election{
		Config: contacting, Hub: l.hub, Fence: fence,
		Namespace: config.Namespace, Name: config.Name, Identity: identity + "_" + string(uuid.NewUUID()), Pod: config.PodName,
		Timing: leader.TimingFor(config.LeaseDuration, l.singleReplica(ctx)),
	}.Run(ctx, l.lead)
	if cause := context.Cause(ctx); errors.Is(cause, errServer) {
		return cause
	}
	return err
}

// singleReplica reports whether the control plane has one node, as far as can be told in a few seconds.
func (l *loop) singleReplica(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for {
		snapshot := l.cluster.Snapshot()
		if snapshot.Known || snapshot.Err != nil || ctx.Err() != nil {
			return snapshot.Infrastructure != nil && snapshot.Infrastructure.ControlPlaneTopology == configv1.SingleReplicaTopologyMode
		}
		select {
		case <-ctx.Done():
		case <-l.queue:
		}
	}
}
