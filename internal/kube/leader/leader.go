// Package leader makes one process at a time the operator, through a Lease that upstream's shares.
package leader

import (
	"context"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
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

type campaign struct {
	Election
	leases coordinationclient.LeaseInterface
	lock   resourcelock.Interface
	holder *watch.Source[string]
	// changed is signalled when the holder does.
	changed chan struct{}
}

// Run waits for the lease and calls lead, whose context ends with ctx or when the lease is lost.
// It gives the lease up after lead has returned. Losing it is ErrNotLeader.
func (e Election) Run(ctx context.Context, lead func(context.Context) error) error {
	config := rest.CopyConfig(e.Config)
	config.Timeout = max(e.Timing.Retry, time.Second)
	client, err := coordinationclient.NewForConfig(config)
	if err != nil {
		return err
	}
	c := &campaign{Election: e, leases: client.Leases(e.Namespace), changed: make(chan struct{}, 1)}
	c.lock = timedLock{fence: e.Fence, term: e.Timing.Deadline, Interface: &resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: e.Namespace, Name: e.Name}, Client: client,
		LockConfig: resourcelock.ResourceLockConfig{Identity: e.Identity},
	}}
	if e.Pod != "" {
		c.lock = podLock{c.lock, e.Pod}
	}
	spec := watch.Spec{Resource: coordinationv1.SchemeGroupVersion.WithResource("leases"), Namespace: e.Namespace, Name: e.Name}
	c.holder = watch.Start(e.Hub, spec, watch.Part(func(l *coordinationv1.Lease) string { return ptr.Deref(l.Spec.HolderIdentity, "") }), func(key watch.Key) {
		if key.Name != "" {
			select {
			case c.changed <- struct{}{}:
			default:
			}
		}
	})
	defer c.holder.Stop()
	defer c.release(ctx)
	for ctx.Err() == nil {
		if over, err := c.stand(ctx, lead); over {
			return err
		}
	}
	return nil
}

// stand runs one elector. That only polls, so a new one takes its place when the lease falls free.
func (c *campaign) stand(ctx context.Context, lead func(context.Context) error) (over bool, err error) {
	elected := make(chan context.Context, 1)
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock: c.lock, LeaseDuration: c.Timing.Duration, RenewDeadline: c.Timing.Deadline, RetryPeriod: c.Timing.Retry,
		Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: func(term context.Context) { elected <- term }, OnStoppedLeading: func() {}},
	})
	if err != nil {
		return true, fmt.Errorf("--lease-duration: %w", err)
	}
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
	for {
		select {
		case <-ctx.Done():
			return true, nil
		case term := <-elected:
			return true, c.serve(ctx, term, lead)
		case <-c.changed:
			if c.holder.One() == "" && !elector.IsLeader() {
				return false, nil
			}
		}
	}
}

func (c *campaign) serve(ctx, term context.Context, lead func(context.Context) error) error {
	leading, stop := context.WithCancel(ctx)
	defer stop()
	result := make(chan error, 1)
	go func() { result <- lead(leading) }()
	// The watch may still be showing our predecessor.
	seen := false
	for {
		var loss string
		switch holder := c.holder.One(); {
		case term.Err() != nil, c.Fence.remaining() <= 0:
			loss = "it could not be renewed in time"
		case holder == c.Identity:
			seen = true
		case seen:
			loss = "it was deleted or taken over"
		}
		if loss != "" {
			c.Fence.until.Store(nil)
			stop()
			<-result
			return fmt.Errorf("%w %s/%s any more: %s", ErrNotLeader, c.Namespace, c.Name, loss)
		}
		select {
		case err := <-result:
			return err
		case <-term.Done():
		case <-c.changed:
		case <-time.After(c.Fence.remaining()):
		}
	}
}

// release frees the lease if it is ours, so that a successor starts at once.
func (c *campaign) release(ctx context.Context) {
	if c.Fence.until.Swap(nil) == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	lease, err := c.leases.Get(ctx, c.Name, metav1.GetOptions{})
	if err == nil && ptr.Deref(lease.Spec.HolderIdentity, "") == c.Identity {
		lease.Spec.HolderIdentity, lease.Spec.LeaseDurationSeconds = new(""), new(int32(1))
		_, err = c.leases.Update(ctx, lease, metav1.UpdateOptions{})
	}
	if err != nil {
		klog.FromContext(ctx).Error(err, "Cannot release the lease; a successor will wait for it to expire")
	}
}
