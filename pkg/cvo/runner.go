package cvo

import (
	"context"
	"sync"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/step"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// runner holds the rollout under way. Any goroutine may call wake, and only the worker the rest.
type runner struct {
	self *step.Self

	release *accept.Selected
	mode    order.Mode
	hold    rollout.Hold
	// earlier holds the images of the release before.
	earlier  payload.Images
	executor *step.Executor

	// mu is held to change rollout, which is nil if nothing runs, and to read it from other goroutines.
	mu      sync.Mutex
	rollout *rollout.Rollout
}

// running describes the rollout, or is nil.
func (r *runner) running() *accept.Running {
	if r.rollout == nil {
		return nil
	}
	return &accept.Running{Selected: r.release, Mode: r.mode, Report: r.rollout.Report()}
}

// imagesBefore returns the images of what ran before a release, as far as this process knows.
func (r *runner) imagesBefore(release, local *payload.Release) payload.Images {
	switch {
	case r.rollout == nil:
		return local.Images
	case r.release.Release == release:
		return r.earlier
	}
	return r.release.Release.Images
}

func (r *runner) start(ctx context.Context, release *accept.Selected, earlier payload.Images, executor *step.Executor, options rollout.Options) {
	r.release, r.mode, r.hold, r.earlier, r.executor = release, options.Mode, options.Hold, earlier, executor
	// No event may fall between a step's first look and the rollout being there to wake.
	r.mu.Lock()
	defer r.mu.Unlock()
	r.rollout = rollout.Start(ctx, options)
}

// steer passes a decision on to a rollout that continues.
func (r *runner) steer(release *accept.Selected, mode order.Mode, inputs desiredstate.Inputs, hold rollout.Hold) {
	r.release, r.mode = release, mode
	if r.executor.SetInputs(inputs) {
		r.rollout.WakeAll()
	}
	r.setHold(hold)
}

// setHold does nothing if there is no rollout.
func (r *runner) setHold(hold rollout.Hold) {
	if r.rollout != nil && r.hold != hold {
		r.hold = hold
		r.rollout.SetHold(hold)
	}
}

// wake passes a change on to the steps that depend on it. It does not block.
func (r *runner) wake(topic payload.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.rollout != nil {
		r.rollout.Wake(topic)
	}
}

// stop ends the rollout, and returns how it stood. It returns nil if there was none.
func (r *runner) stop() *accept.Running {
	if r.rollout == nil {
		return nil
	}
	r.rollout.Stop()
	last := r.running()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.release, r.earlier, r.executor, r.rollout = nil, payload.Images{}, nil, nil
	return last
}
