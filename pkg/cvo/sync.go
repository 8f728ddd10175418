package cvo

import (
	"cmp"
	"context"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/status"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition/upgradeable"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates/risk"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// pass is what one sync knows.
type pass struct {
	clusterconfig.Snapshot
	now     time.Time
	reach   clusterconfig.Reach
	request request.Request
	// gated says that accepted risks are on.
	gated bool
	// found is nil until the update service has answered.
	found *updates.Found
}

// sync brings the work and the status in line with the cluster. It returns when to sync again
// if nothing happens before, or zero.
func (l *loop) sync(ctx context.Context, now time.Time) (time.Time, error) {
	p := &pass{Snapshot: l.cluster.Snapshot(), now: now}
	if p.Version == nil || p.Version.DeletionTimestamp != nil {
		l.stop()
		return time.Time{}, nil
	}
	if !p.Known {
		return time.Time{}, l.reportBlind(ctx, p, p.Err)
	}
	if l.inventory == nil {
		if err := l.openRecords(ctx); err != nil {
			return time.Time{}, cmp.Or(l.reportBlind(ctx, p, err), err)
		}
	}
	p.reach = l.outside.Reach(p.Snapshot, l.config.pull)
	p.gated = !l.config.HyperShift && slices.Contains(p.Gates(p.Version.Status.Desired.Version), risk.AcceptGate)
	p.request = request.Read(p.Version, p.gated)

	chosen := l.choose(ctx, p)
	l.prepare(p, chosen.release)
	in := l.statusInput(p, l.running)
	if in.Accepted = chosen.condition; in.Accepted == nil && chosen.release != nil {
		in.Accepted = accept.Loaded(chosen.release.Release)
	}
	// Work that the stored history already allows does not wait for a status write.
	l.steer(ctx, p)
	if r := l.running; r != nil && r.rollout != nil {
		l.progress.Observe(r.Release.Image, in.Report, now)
		if in.Report.Mode == order.Reconcile && r.mode != order.Reconcile {
			_ = l.progress.Flush(ctx) // So that whoever sees the update complete finds its record complete. A failure is retried.
		} else if p.Settings.Paused && (in.Report.Held != nil || cvstatus.Find(p.Version.Status, cvstatus.Paused).Status == "") {
			_ = l.progress.Flush(ctx) // So that a successor holds where status says that this process did.
		}
	}

	next, deadline := status.Compute(p.Version, in, now)
	deferred, err := l.writeStatus(ctx, p, next)
	if err != nil {
		return time.Time{}, err
	}
	if chosen.release != nil && chosen.release == l.next {
		l.events.accepted(l.next)
		l.saveSignatures(ctx, p, l.next.Fetched)
		l.current, l.next = l.next, nil
		l.enqueue()
	}
	l.steer(ctx, p)
	return sooner(sooner(deadline, deferred), chosen.recheck), l.autoUpdate(ctx, p)
}

// reportBlind says in status why nothing can be applied, if there is more to it than waiting.
func (l *loop) reportBlind(ctx context.Context, p *pass, cause error) error {
	if cause == nil {
		return nil
	}
	refusal := apply.Classify(cause, nil)
	if refusal.Reason == apply.ReasonClusterDown {
		return nil
	}
	in := status.Input{Blind: &cvstatus.Condition{
		Type: cvstatus.Failing, Status: configv1.ConditionTrue, Reason: refusal.Reason,
		Message: "Nothing is applied until the cluster's configuration can be read: " + refusal.Message,
	}}
	in.Keep(p.Version.Status)
	next, _ := status.Compute(p.Version, in, p.now)
	_, err := l.writeStatus(ctx, p, next)
	return err
}

// lastStatus records how far a rollout that has been stopped came.
func (l *loop) lastStatus(ctx context.Context, r *running) error {
	p := &pass{Snapshot: l.cluster.Snapshot(), now: time.Now()}
	if r == nil || r.rollout == nil || p.Version == nil || !cvstatus.IsNewest(p.Version.Status.History, r.Release.Version, r.Release.Image) {
		return nil
	}
	in := l.rolloutInput(p, r)
	in.Keep(p.Version.Status)
	l.progress.Observe(r.Release.Image, in.Report, p.now)
	next, _ := status.Compute(p.Version, in, p.now)
	next.ObservedGeneration, l.written.at = p.Version.Status.ObservedGeneration, time.Time{}
	_, err := l.writeStatus(ctx, p, next)
	return err
}

// rolloutInput gathers what status says of a rollout, which may be nil.
func (l *loop) rolloutInput(p *pass, r *running) status.Input {
	in := status.Input{Paused: p.Settings.Paused}
	if r == nil {
		return in
	}
	in.Release = &status.Release{Release: p.desired(r.Release), Hash: r.hash, Total: len(r.Selected), Verified: len(r.Signatures) > 0, AcceptedRisks: r.risks}
	in.Report, in.Capabilities = r.report(), r.Capabilities.Within(p.Capabilities)
	if in.Report.Mode == order.Update {
		anyVersion := []configv1.OperandVersion{{}}
		for _, name := range r.operators {
			if live, ok := l.operators.Get(watch.Key{Name: name}); ok {
				in.Operators = append(in.Operators, clusteroperator.Judge(name, anyVersion, live.Operator.Status))
			}
		}
	}
	return in
}

// statusInput gathers everything that status depends on but ReleaseAccepted.
func (l *loop) statusInput(p *pass, r *running) status.Input {
	blockers := upgradeable.Blockers(l.upgradeableInput(p, r))
	l.find(p, r, blockers)
	in := l.rolloutInput(p, r)
	in.Keep(p.Version.Status)
	in.Invalid = p.request.Condition()
	if l.operators.State().Known {
		in.Upgradeable = upgradeable.Condition(blockers)
	}
	if p.found != nil {
		in.Retrieved, in.Updates = new(p.found.Condition()), &p.found.Lists
		l.retrieved = p.found.Retrieved
	}
	return in
}

func (l *loop) upgradeableInput(p *pass, r *running) upgradeable.Input {
	cv := p.Version
	in := upgradeable.Input{
		Version: cv.Status.Desired.Version, Overrides: cv.Spec.Overrides,
		Updating: cvstatus.Find(cv.Status, configv1.OperatorProgressing).Status == configv1.ConditionTrue,
	}
	var applied []*payload.Manifest
	if r != nil {
		in.Version, in.Updating, applied = r.Release.Version, status.Updating(cv.Status, r.Release.Version, r.Release.Image, r.report()), r.applied
		for i, override := range in.Overrides {
			if override.Unmanaged && !slices.ContainsFunc(r.Selected, func(m *payload.Manifest) bool { return m.Unmanaged(in.Overrides[i : i+1]) }) {
				in.Unmatched = append(in.Unmatched, override)
			}
		}
		for _, remark := range r.report().Deleting {
			in.Deleting = append(in.Deleting, remark.ID.String()+" ("+remark.Text+")")
		}
	}
	for _, live := range l.operators.List() {
		in.Operators = append(in.Operators, &live.Operator.ClusterOperator)
	}
	gateMap := func(live *corev1.ConfigMap, namespace, name string) upgradeable.ConfigMap {
		if live != nil {
			return upgradeable.ConfigMap{Data: live.Data}
		}
		id := payload.ID{Kind: "ConfigMap", Namespace: namespace, Name: name}
		return upgradeable.ConfigMap{Missing: !in.Updating && slices.ContainsFunc(applied, func(m *payload.Manifest) bool { return m.ID == id })}
	}
	in.Gates = gateMap(p.AdminGates, upgradeable.GatesNamespace, upgradeable.GatesName)
	in.Acks = gateMap(p.AdminAcks, upgradeable.AcksNamespace, upgradeable.AcksName)
	return in
}
