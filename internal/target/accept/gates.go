package accept

import (
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/gate"
)

// GatesFor returns the gates of an update to a release that a history does not name yet. The way out of
// an unfinished update has none before its start, and an install or a rollback has none at all.
func GatesFor(history []configv1.UpdateHistory, spec settings.Spec, release *Selected) (start, along []gate.Placed) {
	next := slices.Concat([]configv1.UpdateHistory{{Version: release.Release.Version, Image: release.Release.Image}}, history)
	if _, installed := cvstatus.LastCompleted(history); !installed || cvstatus.IsRollback(next) {
		return nil, nil
	}
	if start, along = gate.Place(spec.Gates, release.Applied); !cvstatus.Completed(history[0]) {
		start = nil
	}
	return start, along
}

// awaitGates takes a candidate to the gates before its start. It returns ReleaseAccepted if they hold it, or nil.
func (d *decider) awaitGates(candidate *Selected, delayed bool) *cvstatus.Condition {
	in := d.in
	start, _ := GatesFor(d.History, in.Settings, candidate)
	gates := gate.Input{Now: in.Now, Gates: start, Delayed: delayed, Server: in.Settings.Prometheus, Answers: in.GateAnswers, Version: in.Version}
	if d.Pending.Image == candidate.Release.Image {
		gates.Reached = d.Pending.Gates
	}
	decision := gate.Decide(gates)
	if d.Pending, d.Questions, d.Recheck = (progress.Pending{}), decision.Questions, decision.Next; len(decision.Reached) > 0 {
		d.Pending = progress.Pending{Image: candidate.Release.Image, Gates: decision.Reached}
	}
	holding := progress.Holding(decision.Reached)
	if len(holding) == 0 {
		return nil
	}
	c := &cvstatus.Condition{Type: cvstatus.ReleaseAccepted, Status: configv1.ConditionUnknown, Reason: cvstatus.WaitingForGate}
	var clauses []string
	for _, g := range holding {
		if clauses = append(clauses, g.String()); g.TimedOut {
			c.Status, c.Reason = configv1.ConditionFalse, g.Reason()
		}
	}
	c.Message = "The update to " + candidate.Release.Version + " is ready, and waits for " + strings.Join(clauses, ", and for ")
	return c
}
