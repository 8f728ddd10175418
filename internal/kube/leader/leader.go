// Package leader makes one process at a time the operator, through a Lease that upstream's shares.
package leader

import (
	"cmp"
	"context"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/util/retry"
	"k8s.io/klog/v2"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

// Timing is a lease's duration, how long its holder may go without renewing, and how often it tries.
type Timing struct{ Duration, Deadline, Retry time.Duration }

// TimingFor scales OpenShift's usual timing, which outlasts a restart of the API server, to a
// duration. Zero gives the usual one, or the longer one of a cluster with a single API server.
func TimingFor(duration time.Duration, singleReplica bool) Timing {
	switch {
	case duration != 0:
		return Timing{duration, duration * 107 / 137, duration * 26 / 137}
	case singleReplica:
		return Timing{270 * time.Second, 240 * time.Second, 60 * time.Second}
	}
	return Timing{137 * time.Second, 107 * time.Second, 26 * time.Second}
}

// Election is one process's part in the election.
type Election struct {
	// Config must not go through Fence.
	Config                    *rest.Config
	Hub                       *watch.Hub
	Fence                     *Fence
	Namespace, Name, Identity string
	// Pod, if set, is the pod that this process runs in. Identity then begins with it and "_".
	Pod    string
	Timing Timing
}

// firstRetry is the pause after a first failure to take a lease that nobody is known to hold.
const firstRetry = 100 * time.Millisecond

// candidate is the state of one call of Run.
type candidate struct {
	Election
	leases coordinationclient.LeaseInterface
	lock   *lock
	// holder watches the lease's holder, and holderChanged is signalled when that may have changed.
	holder        *watch.Source[string]
	holderChanged signal
	retryAfter    time.Duration
}

// signal wakes one goroutine. Signals that have not been received yet merge into one.
type signal chan struct{}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Run waits for the lease and calls lead, whose context ends with ctx or when the lease is lost.
// It gives the lease up after lead has returned. Losing it is ErrNotLeader. Run may be called again
// once it has returned, and leads at once if the lease is free or names Identity.
func (e Election) Run(ctx context.Context, lead func(context.Context) error) error {
	config := rest.CopyConfig(e.Config)
	config.Timeout = max(e.Timing.Retry, time.Second)
	client, err := coordinationclient.NewForConfig(config)
	if err != nil {
		return err
	}
	c := &candidate{Election: e, leases: client.Leases(e.Namespace), lock: newLock(e, client), holderChanged: make(signal, 1), retryAfter: firstRetry}
	spec := watch.Spec{Resource: coordinationv1.SchemeGroupVersion.WithResource("leases"), Namespace: e.Namespace, Name: e.Name}
	c.holder = watch.Start(e.Hub, spec, watch.Part(holderOf), func(watch.Key) { c.holderChanged.send() })
	defer c.holder.Stop()
	defer c.release(ctx)
	for ctx.Err() == nil {
		if done, err := c.runElector(ctx, lead); done {
			return err
		}
	}
	return nil
}

func holderOf(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }

// runElector runs client-go's elector, which tries for the lease at once and then only every
// Timing.Retry. When an earlier try is worthwhile it returns false, so that Run starts a new elector.
func (c *candidate) runElector(ctx context.Context, lead func(context.Context) error) (done bool, err error) {
	elected := make(chan context.Context, 1)
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: c.lock, LeaseDuration: c.Timing.Duration, RenewDeadline: c.Timing.Deadline, RetryPeriod: c.Timing.Retry,
		Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: func(term context.Context) { elected <- term }, OnStoppedLeading: func() {}},
	})
	if err != nil {
		return true, fmt.Errorf("--lease-duration: %w", err)
	}
	c.lock.reset()
	// Renewals go on while the leader shuts down.
	renewing, stop := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		elector.Run(renewing)
	}()
	defer func() {
		stop()
		<-stopped
	}()
	// Both are nil until a try has failed, so that the first try is never interrupted.
	var holderChanged signal
	var tryAgain <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return true, nil
		case term := <-elected:
			return true, c.leadUntilLost(ctx, term, lead)
		case <-c.lock.denied:
			holderChanged = c.holderChanged
			if c.lock.heldByOther.Load() {
				// A new elector would begin to count the holder's duration anew.
				tryAgain, c.retryAfter = nil, firstRetry
			} else if tryAgain == nil {
				tryAgain, c.retryAfter = time.After(c.retryAfter), min(2*c.retryAfter, c.Timing.Retry)
			}
		case <-tryAgain:
			if !elector.IsLeader() {
				return false, nil
			}
		case <-holderChanged:
			// The watch shows our own identity if a write succeeded and its reply was lost.
			if holder := c.holder.One(); c.holder.State().Phase == watch.Synced && (holder == "" || holder == c.Identity) && !elector.IsLeader() {
				return false, nil
			}
		}
	}
}

// leadUntilLost calls lead, and stops it if the lease is lost. term ends when the elector gives up renewing.
func (c *candidate) leadUntilLost(ctx, term context.Context, lead func(context.Context) error) error {
	leading, stop := context.WithCancel(ctx)
	defer stop()
	result := make(chan error, 1)
	go func() { result <- lead(leading) }()
	// Until the watch has shown our identity, any other that it shows is our predecessor's.
	watchCaughtUp := false
	for {
		var loss string
		switch holder := c.holder.One(); {
		case term.Err() != nil, c.Fence.remaining() <= 0:
			loss = "it could not be renewed in time"
		case c.lock.heldByOther.Load(), watchCaughtUp && holder != c.Identity:
			loss = "it was deleted or taken over"
		case holder == c.Identity:
			watchCaughtUp = true
		}
		if loss != "" {
			c.Fence.until.Store(nil)
			c.lock.mayHold.Store(false)
			stop()
			<-result
			return fmt.Errorf("%w %s/%s any more: %s", ErrNotLeader, c.Namespace, c.Name, loss)
		}
		select {
		case err := <-result:
			return err
		case <-term.Done():
		case <-c.holderChanged:
		case <-c.lock.denied:
		case <-time.After(c.Fence.remaining()):
		}
	}
}

// release frees the lease if it is ours, so that a successor starts at once.
func (c *candidate) release(ctx context.Context) {
	c.Fence.until.Store(nil)
	if !c.lock.mayHold.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	err := retry.OnError(retry.DefaultBackoff, func(error) bool { return ctx.Err() == nil }, func() error {
		lease, err := c.leases.Get(ctx, c.Name, metav1.GetOptions{})
		if err == nil && holderOf(lease) == c.Identity {
			lease.Spec.HolderIdentity, lease.Spec.LeaseDurationSeconds = new(""), new(int32(1))
			_, err = c.leases.Update(ctx, lease, metav1.UpdateOptions{})
		}
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		klog.FromContext(ctx).Error(err, "Cannot release the lease; a successor will wait for it to expire")
	}
}
