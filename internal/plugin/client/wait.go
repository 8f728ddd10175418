package client

import (
	"context"
	"errors"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
)

const (
	// checkGap is the least time between two checks, so that a burst of changes shares one.
	checkGap = 100 * time.Millisecond
	// retryPeriod is the most time between two checks while no watch can tell of changes.
	retryPeriod = time.Second
	// recheckPeriod is the most time between any two checks. To a watch, a server that has gone silent
	// looks like one on which nothing changes.
	recheckPeriod = 15 * time.Second
	// readTimeout is how long a read of the update's state may take during a wait, unless the user says otherwise.
	readTimeout = 15 * time.Second
)

// Outcome is what a check has found. The zero value waits for the next change.
type Outcome struct {
	Done bool
	// Unreadable says that the cluster could not be read. An update may restart the API server, so
	// the check is repeated until it can.
	Unreadable bool
	// RecheckAt, if set, is when time alone may change the outcome.
	RecheckAt time.Time
}

// Wait calls check at once, and again after each change to the watched objects, until it is done or
// returns an error, or ctx ends. check reads what it needs: the watches only say when. Their kinds
// need not be served yet. A user who may not watch them gets a check every second, and others at
// least every recheckPeriod.
func (c *Client) Wait(ctx context.Context, watched []watch.Spec, check func(context.Context) (Outcome, error)) error {
	var watcher *Watcher
	defer func() { watcher.Stop() }()
	for gap := checkGap; ; {
		outcome, err := check(ctx)
		if outcome.Done || err != nil {
			return err
		}
		if outcome.Unreadable {
			// Start new watches once the cluster is back. The old ones would have backed off, and
			// would miss changes if etcd has been restored meanwhile.
			watcher.Stop()
			watcher, gap = nil, min(2*gap, retryPeriod)
		} else if gap = checkGap; watcher == nil {
			// A watch reports its first list as a change, so nothing since the check is missed.
			if watcher, err = c.Watch(ctx, watched...); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(gap):
		}
		if watcher != nil {
			watcher.Next(ctx, earliest(outcome.RecheckAt, time.Now().Add(recheckPeriod)))
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

// WaitForVersion is Wait for the ClusterVersion and the operator's Lease. trouble gets each failure
// to read the ClusterVersion. Its absence ends the wait.
func (c *Client) WaitForVersion(ctx context.Context, trouble func(error), check func(*configv1.ClusterVersion, Lease) (Outcome, error)) error {
	c, err := c.withReadTimeout()
	if err != nil {
		return err
	}
	return c.Wait(ctx, []watch.Spec{VersionSpec(), LeaseSpec()}, func(ctx context.Context) (Outcome, error) {
		cv, err := c.Version(ctx)
		if errors.Is(err, ErrNoVersion) {
			return Outcome{}, err
		} else if err != nil {
			if ctx.Err() == nil {
				trouble(err)
			}
			return Outcome{Unreadable: true}, nil
		}
		lease := c.Lease(ctx)
		if ctx.Err() != nil {
			return Outcome{}, context.Cause(ctx)
		}
		outcome, err := check(cv, lease)
		outcome.RecheckAt = earliest(outcome.RecheckAt, lease.Expires)
		return outcome, err
	})
}

func (c *Client) withReadTimeout() (*Client, error) {
	if c.hasOwnTimeout {
		return c, nil
	}
	return c.With(func(config *rest.Config) { config.Timeout = readTimeout })
}

// earliest returns the earlier of two times, of which a zero one does not count.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
