package cvo

import (
	"context"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/status"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// verdict is what becomes of a release in this sync.
type verdict struct {
	// release is set if it may run.
	release *selected
	// condition is ReleaseAccepted otherwise. It is nil if the answer is a moment away.
	condition *cvstatus.Condition
	// recheck is when time alone may change the verdict.
	recheck time.Time
}

// choose decides which release runs from now on. The history is the only record of that: a
// candidate counts as accepted once the status that names it has been stored.
func (l *loop) choose(ctx context.Context, p *pass) verdict {
	history := p.Version.Status.History
	local := request.Target{Version: l.local.Version, Image: l.local.Image}
	if len(history) == 0 && l.current != nil {
		// The ClusterVersion was recreated, which is no reason to go back to the release on disk.
		local = request.Target{Version: l.current.Release.Version, Image: l.current.Release.Image}
	}
	choice := accept.Choose(history, p.request.Target, local, l.config.HyperShift)
	if l.next != nil && l.next.Release.Image == choice.Current.Image && (l.current == nil || l.current.Release.Image != choice.Current.Image) {
		l.current, l.next = l.next, nil
	}
	if choice.Candidate.Image == "" {
		l.fetchNext.Clear()
		l.next = nil
		return l.obtainCurrent(ctx, p, choice.Current)
	}

	// The operator's own release needs no keys, so the one that it replaces need not be fetched.
	var current verdict
	if choice.Candidate.Image != l.local.Image {
		current = l.obtainCurrent(ctx, p, choice.Current)
	}
	next := l.consider(ctx, p, choice, current)
	if next.release != nil {
		return next
	}
	if choice.Candidate.Image == l.local.Image && (next.condition != nil || l.current != nil) {
		current = l.obtainCurrent(ctx, p, choice.Current)
	}
	next.release = current.release
	return next
}

// obtainCurrent finds the accepted release: in memory, on disk, or else by pulling it again.
func (l *loop) obtainCurrent(ctx context.Context, p *pass, target request.Target) verdict {
	switch {
	case l.current != nil && l.current.Release.Image == target.Image:
	case l.local.Image == target.Image:
		l.current = &selected{Fetched: accept.Fetched{Release: l.local}}
	case !p.reach.Known:
		return p.unreachable(target)
	default:
		recorded, _ := l.progress.Latest(target.Image)
		fetched, _ := l.fetchCurrent.Want(accept.Order{Target: target, Pin: recorded.Digest, Pull: p.reach.Pull})
		if fetched.Target != target {
			return verdict{}
		}
		if fetched.Refusal != nil {
			return verdict{condition: fetched.Refusal}
		}
		l.current = &selected{Fetched: fetched}
	}
	l.fetchCurrent.Clear()
	l.reselect(ctx, l.current, p.Snapshot)
	// An earlier operator may have accepted it without this check.
	if refusal := accept.Empty(l.current.Release, l.current.Selected, l.config.Profile, p.Version.Status.History); refusal != nil {
		return verdict{condition: refusal}
	}
	return verdict{release: l.current}
}

func (p *pass) unreachable(target request.Target) verdict {
	if p.reach.Err == nil {
		return verdict{}
	}
	return verdict{condition: accept.Unretrievable(target, p.reach.Err)}
}

// consider takes a candidate as far towards acceptance as it can go now.
func (l *loop) consider(ctx context.Context, p *pass, choice accept.Choice, current verdict) verdict {
	fetched, pending := l.fetchCandidate(p, choice, current)
	if pending != nil {
		return *pending
	}
	if l.next == nil || l.next.Release != fetched.Release {
		l.next = &selected{}
	}
	next := l.next
	next.Fetched = fetched
	l.reselect(ctx, next, p.Snapshot)
	if refusal := accept.Empty(next.Release, next.Selected, l.config.Profile, p.Version.Status.History); refusal != nil {
		return verdict{condition: refusal}
	}
	if l.crds.State().Phase == watch.Pending || l.operators.State().Phase == watch.Pending {
		return verdict{}
	}

	// The preconditions read status, which must first take in whatever came with the request.
	cv, from := *p.Version, l.running
	if from != nil && from.selected == next {
		from = nil // It was accepted a moment ago, but the status that said so was not stored.
	}
	cv.Status, _ = status.Compute(p.Version, l.statusInput(p, from), p.now)
	next.findings = l.droppedVersions(next)
	if !choice.Unchecked {
		next.findings = slices.Concat(precondition.Check(&cv, next.Release.Version), next.findings)
	}
	var refusal *cvstatus.Condition
	if refusal, next.risks = accept.Judge(&cv, fetched, next.findings); refusal != nil {
		return verdict{condition: refusal}
	}
	if held := p.hold(next.Release); held.condition != nil {
		return held
	}
	return verdict{release: next}
}

// fetchCandidate returns the candidate, or else the verdict that stands until it is there.
func (l *loop) fetchCandidate(p *pass, choice accept.Choice, current verdict) (accept.Fetched, *verdict) {
	target := choice.Candidate
	switch {
	case target.Image == choice.Current.Image:
		l.fetchNext.Clear()
		return accept.Fetched{}, &verdict{condition: accept.Mismatch(target, choice.Current.Version)}
	case target.Image == l.local.Image:
		l.fetchNext.Clear()
		if refusal := accept.Mismatch(target, l.local.Version); refusal != nil {
			return accept.Fetched{}, &verdict{condition: refusal}
		}
		return accept.Fetched{Target: target, Release: l.local}, nil
	case !p.reach.Known:
		return accept.Fetched{}, new(p.unreachable(target))
	case current.release == nil && current.condition == nil:
		return accept.Fetched{}, &verdict{} // Its keys are on their way.
	}
	verification := &signature.Input{Trust: p.Settings.Trust, InCluster: p.reach.SignaturesOf(pull.Digest(target.Image)), Stores: p.reach.Stores}
	if current.release != nil {
		verification.Policy = current.release.policy
	} else {
		verification.Policy = l.localPolicy()
	}
	fetched, fresh := l.fetchNext.Want(accept.Order{Target: target, Verification: verification, Pull: p.reach.Pull})
	switch {
	case fetched.Target == target && fetched.Refusal != nil:
		return fetched, &verdict{condition: fetched.Refusal}
	case !fresh:
		return fetched, &verdict{condition: accept.Retrieving(target)}
	}
	return fetched, nil
}

// localPolicy stands in for the keys of a current release that can no longer be pulled, so that a
// cluster can still be moved off it.
func (l *loop) localPolicy() *signature.Policy {
	policy, _ := accept.PolicyOf(l.local.Select(payload.Filter{Profile: l.config.Profile, Exclude: l.config.Exclude}))
	return policy
}

func (l *loop) droppedVersions(next *selected) precondition.Findings {
	stored := func(name string) []string {
		if live, ok := l.crds.Get(watch.Key{Name: name}); ok {
			return live.CRD.StoredVersions
		}
		return nil
	}
	if next.definitions == nil {
		next.definitions = append([]accept.Definition{}, accept.Definitions(next.Applied, func(m *payload.Manifest) bool { return len(stored(m.ID.Name)) == 0 })...)
	}
	return accept.DroppedVersions(next.definitions, stored)
}

// hold keeps an acceptable release waiting at the administrator's wish.
func (p *pass) hold(release *payload.Release) verdict {
	history := p.Version.Status.History
	if _, installed := cvstatus.LastCompleted(history); !installed {
		return verdict{}
	}
	held := &cvstatus.Condition{Type: cvstatus.ReleaseAccepted, Status: configv1.ConditionUnknown}
	ready := "The update to " + release.Version + " is ready, and starts "
	if p.Settings.Paused {
		held.Reason, held.Message = string(cvstatus.Paused), ready+"after: kubectl cvo resume"
		return verdict{condition: held}
	}
	if history[0].State != configv1.CompletedUpdate {
		return verdict{} // The way out of an unfinished update is never closed.
	}
	opening, err := settings.NextOpening(p.Settings.MaintenanceWindows, p.now)
	switch {
	case err != nil:
		held.Status, held.Reason = configv1.ConditionFalse, settings.ReasonInvalidWindow
		held.Message = "The update to " + release.Version + " cannot start: " + err.Error()
		return verdict{condition: held}
	case opening.Open:
		return verdict{}
	}
	held.Reason = settings.ReasonOutsideWindow
	held.Message = ready + "when the next maintenance window opens: " + settings.Clock(opening.Opens) + " (" + opening.Opens.UTC().Format(time.RFC3339) + ")"
	// Timers follow neither a suspended machine nor a clock that is set, so a long wait is taken in parts.
	return verdict{condition: held, recheck: sooner(opening.Opens, p.now.Add(time.Minute))}
}
