package rollout

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// workers bounds the steps, and so the requests, in flight.
	workers = 16
	// reportPeriod bounds how often a busy rollout describes itself.
	reportPeriod = 20 * time.Millisecond
)

// Options describe one rollout.
type Options struct {
	// Manifests are those that the cluster gets. In the mode Reconcile, those in Resume.New are applied
	// in the order of an update, while the rest are repaired as ever.
	Manifests []*payload.Manifest
	Mode      order.Mode
	Executor  Executor
	Hold      Hold
	Resume    Resume
	// Notify is called when Report has changed. It must not block.
	Notify func()
}

// Rollout is a release being applied. After it is complete it goes on reconciling.
type Rollout struct {
	options Options
	report  atomic.Pointer[Report]
	cancel  context.CancelFunc
	stopped chan struct{}

	signal chan struct{}
	mu     sync.Mutex
	inbox  inbox
}

type inbox struct {
	topics map[payload.ID]bool
	all    bool
	hold   Hold
}

type outcome struct {
	node   *node
	result Result
}

// Start begins a rollout, which runs until ctx ends or Stop is called.
func Start(ctx context.Context, options Options) *Rollout {
	ctx, cancel := context.WithCancel(ctx)
	r := &Rollout{options: options, cancel: cancel, stopped: make(chan struct{}), signal: make(chan struct{}, 1), inbox: inbox{hold: options.Hold}}
	w := newWalk(options.Manifests, options.Mode, options.Resume)
	r.report.Store(w.report())
	go r.run(ctx, w)
	return r
}

// Report returns how the rollout stands.
func (r *Rollout) Report() *Report { return r.report.Load() }

// Stop ends the rollout, and returns once none of its steps is running.
func (r *Rollout) Stop() {
	r.cancel()
	<-r.stopped
}

// Wake runs the steps that have been reached and depend on a topic. It does not block.
func (r *Rollout) Wake(topic payload.ID) {
	r.post(func(in *inbox) {
		if in.topics == nil {
			in.topics = map[payload.ID]bool{}
		}
		in.topics[topic] = true
	})
}

// WakeAll runs every step that has been reached.
func (r *Rollout) WakeAll() { r.post(func(in *inbox) { in.all = true }) }

// SetHold replaces the hold. The run level under way is finished first.
func (r *Rollout) SetHold(hold Hold) { r.post(func(in *inbox) { in.hold = hold }) }

func (r *Rollout) post(change func(*inbox)) {
	r.mu.Lock()
	change(&r.inbox)
	r.mu.Unlock()
	select {
	case r.signal <- struct{}{}:
	default:
	}
}

func (r *Rollout) deliver(w *walk) {
	r.mu.Lock()
	in := r.inbox
	r.inbox = inbox{hold: in.hold}
	r.mu.Unlock()
	for topic := range in.topics {
		w.wake(topic)
	}
	if in.all || w.holding() && in.hold.Reason == "" {
		w.wakeAll()
	}
	w.hold = in.hold
}

func (r *Rollout) run(ctx context.Context, w *walk) {
	defer close(r.stopped)
	var wg sync.WaitGroup
	defer wg.Wait()
	outcomes := make(chan outcome, workers)
	timer := time.NewTimer(0)
	var reported time.Time
	finished := false
	for ctx.Err() == nil {
		now := time.Now()
		r.deliver(w)
		w.advance(now)
		next := w.tick(now)
		for n, turn, ok := w.take(workers, now); ok; n, turn, ok = w.take(workers, now) {
			wg.Go(func() { outcomes <- outcome{n, r.options.Executor.Run(ctx, turn)} })
		}
		w.settled = w.settled || w.quiet()

		if w.ordering && w.finished() {
			w.complete()
			continue
		}
		if !finished && w.mode == order.Reconcile && w.settled {
			finished = true
			r.options.Executor.Finish()
		}
		if due := reported.Add(reportPeriod); len(w.running) == 0 || !due.After(now) {
			reported = now
			r.publish(w.report())
		} else if next.IsZero() || due.Before(next) {
			next = due
		}

		if timer.Stop(); !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-timer.C:
		case <-r.signal:
		case o := <-outcomes:
			// A turn that was cut short proves nothing.
			if ctx.Err() == nil {
				w.settle(o.node, o.result, time.Now())
			}
		}
	}
}

func (r *Rollout) publish(report *Report) {
	if !reflect.DeepEqual(report, r.report.Load()) {
		r.report.Store(report)
		r.options.Notify()
	}
}
