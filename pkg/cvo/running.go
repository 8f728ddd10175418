package cvo

import (
	"context"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/step"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// running is the rollout of one selection of one release.
type running struct {
	*selected
	// applied is the selection that it was made for.
	applied []*payload.Manifest
	mode    order.Mode
	// earlier holds the images of the release before.
	earlier payload.Images
	// operators names the release's ClusterOperators.
	operators []string

	// These are nil until the history names the release.
	executor *step.Executor
	rollout  *rollout.Rollout
	paused   bool
}

func (r *running) report() *rollout.Report {
	if r.rollout == nil {
		return &rollout.Report{Mode: r.mode}
	}
	return r.rollout.Report()
}

// prepare stops the rollout unless it is for this selection of this release, and readies one that is.
func (l *loop) prepare(p *pass, release *selected) {
	old := l.running
	same := old != nil && old.selected == release
	history := p.Version.Status.History
	if same && slices.Equal(old.applied, release.Applied) && (old.rollout == nil || cvstatus.IsNewest(history, release.Release.Version, release.Release.Image)) {
		return
	}
	l.stop()
	if release == nil {
		return
	}
	r := &running{selected: release, applied: release.Applied, mode: order.Update}
	if _, installed := cvstatus.LastCompleted(history); !installed {
		r.mode = order.Install
	} else if cvstatus.IsNewest(history, release.Release.Version, release.Release.Image) && history[0].State == configv1.CompletedUpdate && (!same || p.Settings.Paused) {
		r.mode = order.Reconcile
	}
	switch {
	case same:
		r.earlier = old.earlier
	case old != nil:
		r.earlier = old.Release.Images
	default:
		r.earlier = l.local.Images
	}
	for _, m := range release.Applied {
		if m.ID.GroupKind() == order.ClusterOperator && !slices.Contains(r.operators, m.ID.Name) {
			r.operators = append(r.operators, m.ID.Name)
		}
	}
	l.running = r
}

// steer starts the rollout once the stored history names its release, and passes changes on to it.
func (l *loop) steer(ctx context.Context, p *pass) {
	r := l.running
	if r == nil || !cvstatus.IsNewest(p.Version.Status.History, r.Release.Version, r.Release.Image) {
		return
	}
	if r.rollout == nil {
		l.start(ctx, p, r)
	}
	if r.executor.SetInputs(p.Inputs(r.Selection)) {
		r.rollout.WakeAll()
	}
	if r.paused != p.Settings.Paused {
		r.paused = p.Settings.Paused
		r.rollout.Pause(r.paused)
	}
}

func (l *loop) start(ctx context.Context, p *pass, r *running) {
	log := klog.FromContext(ctx)
	log.Info("Applying a release", "mode", r.mode, "version", r.Release.Version, "image", r.Release.Image, "manifests", len(r.applied))
	for _, warning := range r.Release.Warnings {
		log.V(2).Info("Warning: a manifest has a flaw", "flaw", warning)
	}
	if entry := p.Version.Status.History[0]; entry.State != configv1.CompletedUpdate {
		from, _ := cvstatus.LastCompleted(p.Version.Status.History)
		l.progress.Begin(progress.Update{Version: entry.Version, Image: entry.Image, Digest: r.Digest, From: from.Version, Mode: r.mode, Started: p.now})
		if pull.Digest(entry.Image) == "" && r.Digest != "" {
			_ = l.progress.Flush(ctx) // What the tag stood for must be known before any of it is written. A failure is retried.
		}
	}
	recorded, _ := l.progress.Latest(r.Release.Image)
	r.paused = p.Settings.Paused
	r.executor = step.New(
		step.Cluster{Client: l.client, Hub: l.hub, Objects: l.objects, Inventory: l.inventory, Observer: l.events, Self: l.self},
		step.Release{Release: r.Release, Selected: r.Selected, Applied: r.applied, Earlier: r.earlier, Overrides: p.Version.Spec.Overrides},
		p.Inputs(r.Selection))
	l.background.Go(func() { r.executor.Warm(ctx) })

	// No event may fall between a step's first look and the rollout being there to wake.
	l.mu.Lock()
	defer l.mu.Unlock()
	r.rollout = rollout.Start(ctx, rollout.Options{
		Stages: order.Arrange(r.applied, r.mode), Mode: r.mode, Executor: r.executor,
		Paused: r.paused, Resume: recorded.Resume(), Notify: l.enqueue,
	})
	l.awake = r.rollout
}

// stop ends the rollout, if there is one.
func (l *loop) stop() {
	if l.running != nil && l.running.rollout != nil {
		l.mu.Lock()
		l.awake = nil
		l.mu.Unlock()
		l.running.rollout.Stop()
	}
	l.running = nil
}
