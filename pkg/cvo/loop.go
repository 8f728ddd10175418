package cvo

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/async"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/loglevel"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/step"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	firstRetry = 50 * time.Millisecond
	lastRetry  = 5 * time.Second
	// shutdownTimeout bounds the last writes.
	shutdownTimeout = 20 * time.Second
)

// loop is the operator's state. Only the worker touches it, but for enqueue and wake.
type loop struct {
	config configuration
	client *kube.Client
	local  *payload.Release
	queue  chan struct{}

	hub             *watch.Hub
	objects         *livestate.Store
	cluster         *clusterconfig.Watches
	outside         *clusterconfig.Outside
	operators, crds *livestate.Source
	endpoint        endpoint

	// The rest belongs to the leader.
	background sync.WaitGroup
	events     *events
	self       *step.Self
	finder     *updates.Finder
	// fetchCurrent gets the accepted release again after a restart, and fetchNext the one asked for.
	fetchCurrent, fetchNext *async.Job[accept.Order, accept.Fetched]
	// inventory and progress are nil until they have been read.
	inventory *inventory.Inventory
	progress  *progress.Log
	// current is the release that runs, and next the one being considered.
	current, next *selected
	running       *running
	written       lastWrite
	// retrieved is when updates were last found.
	retrieved time.Time

	// mu guards awake, the rollout that watch events go to.
	mu    sync.Mutex
	awake *rollout.Rollout
}

// enqueue asks for a sync. It does not block.
func (l *loop) enqueue() {
	select {
	case l.queue <- struct{}{}:
	default:
	}
}

// wake passes a change on to the steps that depend on it, and to the loop if that does.
func (l *loop) wake(topic payload.ID) {
	l.mu.Lock()
	if l.awake != nil {
		l.awake.Wake(topic)
	}
	l.mu.Unlock()
	if kind := topic.GroupKind(); kind == order.ClusterOperator || kind == livestate.CRDKind {
		l.enqueue()
	}
}

// watchStatusInputs holds for good the two watches that the loop shares with the steps.
func (l *loop) watchStatusInputs() {
	view := l.objects.View()
	l.operators = view.Kind(kube.Resource{GroupVersionResource: clusterconfig.Resource("clusteroperators")}, payload.ID{Group: order.ClusterOperator.Group, Kind: order.ClusterOperator.Kind})
	l.crds = view.Kind(kube.Resource{GroupVersionResource: clusterconfig.CRDs()}, payload.ID{Group: livestate.CRDKind.Group, Kind: livestate.CRDKind.Kind})
}

// lead is the worker. It runs while the lease is held.
func (l *loop) lead(ctx context.Context) error {
	log := klog.FromContext(ctx)
	log.Info("Holding the lease")
	l.events = newEvents(l.client, l.config)
	l.events.tally = tally{changed: l.enqueue, repairs: map[string]int{}}
	if !l.config.HyperShift {
		l.background.Go(func() { loglevel.Follow(ctx, l.hub, l.client) })
	}
	l.self = &step.Self{InCluster: l.config.InCluster, Image: l.config.ReleaseImage}
	l.finder = l.newFinder(ctx)
	fetcher := accept.Fetcher{Puller: pull.New(l.config.Outside.CacheDir), Files: l.config.files, Profile: l.config.Profile, Loading: l.events.loading}
	l.fetchCurrent, l.fetchNext = async.New(ctx, fetcher.Fetch, l.enqueue), async.New(ctx, fetcher.Fetch, l.enqueue)
	defer l.shutDown(ctx)

	var memory tidier
	timer, retry := time.NewTimer(0), firstRetry
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-timer.C:
		case <-l.queue:
		}
		started := time.Now()
		next, err := l.sync(ctx, started)
		l.publish()
		if err == nil {
			retry = firstRetry
		} else if ctx.Err() == nil {
			if !apierrors.IsConflict(err) {
				log.Error(err, "Sync failed; trying again")
			}
			next, retry = time.Now().Add(retry), min(2*retry, lastRetry)
		}
		if timer.Stop(); !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		memory.busy()
		time.Sleep(l.spacing() - time.Since(started))
	}
}

// spacing makes one sync of a burst of events. A sync's cost grows with the release, so this does
// too. No repair or run level waits for it.
func (l *loop) spacing() time.Duration {
	spacing := 10 * time.Millisecond
	if l.running != nil {
		spacing += time.Duration(len(l.running.applied)) * 15 * time.Microsecond
	}
	return spacing
}

// shutDown stops all work, and saves what a successor would otherwise have to find out again.
func (l *loop) shutDown(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	last := l.running
	l.stop()
	l.background.Wait()
	if l.inventory != nil {
		err := errors.Join(l.lastStatus(ctx, last), l.inventory.Flush(ctx), l.progress.Flush(ctx))
		if err != nil {
			klog.FromContext(ctx).Info("Stopping without saving everything", "reason", err)
		}
	}
	l.events.stop()
	klog.FromContext(ctx).Info("Stopped")
}

// sooner returns the earlier of two times, of which zero means never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
