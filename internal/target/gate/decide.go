package gate

import (
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// allowance is how long a query without a timeout may be false, beyond the longest time that the gates beside it need.
const allowance = 10 * time.Minute

// Input is everything that Decide depends on.
type Input struct {
	Now   time.Time
	Gates []Placed
	// At is rollout.Report.Gated. The update has reached every gate up to there.
	At int
	// Reached is what the record has of the update's gates.
	Reached []progress.Gate
	// Delayed says that the update could not go on now in any case. No query is asked then, and no gate
	// passes by itself, since that would be old news by the time that it does go on.
	Delayed bool
	// Resumed is when the last pause ended. Timeouts count from then, if that is later.
	Resumed time.Time
	Server  settings.Prometheus
	Answers Answers
	// Version has the passes that administrators have given.
	Version *configv1.ClusterVersion
}

// Decision is how an update's gates stand.
type Decision struct {
	// Reached replaces Input.Reached.
	Reached []progress.Gate
	// Questions are for the Prober.
	Questions []Question
	// Failed are the gates whose query an answer has shown to be false past their timeout.
	Failed []progress.Gate
	// Next is when time alone may change the decision, or zero.
	Next time.Time
}

// Decide is pure. The gates that hold an update pass together, so that each query is true when it goes on.
func Decide(in Input) Decision {
	now := in.Now.UTC().Truncate(time.Millisecond)
	d := Decision{Reached: slices.Clone(in.Reached)}
	holding := map[int]Placed{}
	var longest time.Duration
	satisfied := !in.Delayed
	for _, p := range in.Gates {
		i := p.find(d.Reached)
		if i < 0 && p.Before <= in.At {
			i, d.Reached = len(d.Reached), append(d.Reached, progress.Gate{Name: p.Name, Place: p.Place, Span: progress.Span{Started: now}, State: progress.GateChecking})
		}
		if i >= 0 && d.Reached[i].Finished.IsZero() {
			holding[i], longest = p, max(longest, p.For.Value())
			satisfied = satisfied && p.Before <= in.At // Otherwise something behind the gate has broken.
		}
	}

	for i := range d.Reached {
		g := &d.Reached[i]
		p, wanted := holding[i]
		switch pass := requester.LastPass(in.Version, g.Name); {
		case !g.Finished.IsZero():
		case pass.Reached.Equal(g.Started):
			end(g, progress.GateWaived, now)
			g.User, g.Message = pass.User, pass.Reason
		case !wanted:
			end(g, progress.GateRemoved, now)
		case p.Query == "":
			g.State, g.Message, g.TimedOut, g.Due = progress.GateSoaking, "", false, g.Started.Add(p.For.Value())
			satisfied = d.hasCome(g.Due, now) && satisfied
		case in.Delayed:
			g.State, g.Message, g.TimedOut, g.Due = progress.GateChecking, "", false, time.Time{}
		default:
			timeout := longest + allowance
			if p.Timeout != "" {
				timeout = p.Timeout.Value()
			}
			satisfied = d.judge(g, Question{Query: p.Query, For: p.For.Value(), From: g.Started, Server: in.Server}, timeout, in) && satisfied
		}
	}
	if satisfied {
		for i := range holding {
			if g := &d.Reached[i]; g.Finished.IsZero() {
				end(g, progress.GatePassed, now)
			}
		}
		d.Questions = nil
	}
	return d
}

func end(g *progress.Gate, state progress.GateState, now time.Time) {
	*g = progress.Gate{Name: g.Name, Place: g.Place, Span: progress.Span{Started: g.Started, Finished: now}, State: state}
}

// judge brings a gate up to date with the answer to its question, and reports whether that satisfies it.
// Until a restarted operator has an answer, the gate stands as the last one left it.
func (d *Decision) judge(g *progress.Gate, q Question, timeout time.Duration, in Input) bool {
	d.Questions = append(d.Questions, q)
	answer, answered := in.Answers[q]
	if !answered {
		return false
	}
	// What Prometheus has missed while it was down is no fault of the release.
	if g.State == progress.GateUnreadable && !answer.Unreadable {
		g.Recovered = answer.Through
	}
	g.Message, g.TimedOut, g.Due = answer.Why, false, time.Time{}
	if !answer.TrueSince.IsZero() {
		g.State = progress.GateSoaking
		if due := answer.TrueSince.Add(q.For); due.After(answer.Through) {
			g.Due = due
		}
		return g.Due.IsZero()
	}
	deadline := slices.MaxFunc([]time.Time{g.Started, g.Recovered, in.Resumed}, time.Time.Compare).Add(timeout)
	if answer.Unreadable {
		g.State, g.TimedOut = progress.GateUnreadable, d.hasCome(deadline, in.Now)
	} else if g.State, g.TimedOut = progress.GateFailing, !answer.Through.Before(deadline); g.TimedOut {
		d.Failed = append(d.Failed, *g)
	}
	return false
}

// hasCome reports whether it is that time, and otherwise has the decision made again by then. Timers
// do not follow a clock that is set, so a long wait is taken in parts.
func (d *Decision) hasCome(due, now time.Time) bool {
	if !due.After(now) {
		return true
	}
	if next := now.Add(min(due.Sub(now), time.Minute)); d.Next.IsZero() || next.Before(d.Next) {
		d.Next = next
	}
	return false
}
