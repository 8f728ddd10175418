package progress

import (
	"slices"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

// Estimate is how long an update has left to run, pauses aside.
type Estimate struct {
	Least, Most time.Duration
	// Samples counts the earlier updates that it rests on. With none, it is unknown.
	Samples int
	// Overdue says that it is unknown because this update has outlasted them all.
	Overdue bool
}

// Left estimates the rest of the newest update, by replaying it at the pace of each earlier one.
// An install has no run levels and a rollback runs no Jobs, so neither says anything about an update.
// Gates hold an update between its stages, so their time is not counted.
func (r Record) Left(now time.Time) Estimate {
	if len(r.Updates) == 0 || r.Updates[0].Mode != order.Update || len(r.Updates[0].Groups) == 0 {
		return Estimate{}
	}
	var samples []time.Duration
	overdue := false
	for _, earlier := range r.Updates[1:] {
		if earlier.Mode != order.Update || earlier.Finished.IsZero() || earlier.Rollback != r.Updates[0].Rollback {
			continue
		}
		if left, late := r.Updates[0].atPaceOf(earlier, now); late {
			overdue = true
		} else {
			samples = append(samples, left)
		}
	}
	return spread(samples, overdue)
}

// LeftOf estimates from nothing but how long whole updates took.
func LeftOf(earlier []time.Duration, elapsed time.Duration) Estimate {
	var samples []time.Duration
	for _, took := range earlier {
		if !outlasts(elapsed, took) {
			samples = append(samples, remainder(elapsed, took))
		}
	}
	return spread(samples, len(earlier) > 0)
}

// spread widens the samples' range by a quarter each way, since a few say little about the next.
func spread(samples []time.Duration, overdue bool) Estimate {
	if len(samples) == 0 {
		return Estimate{Overdue: overdue}
	}
	return Estimate{Least: slices.Min(samples) * 3 / 4, Most: slices.Max(samples) * 5 / 4, Samples: len(samples)}
}

func outlasts(elapsed, took time.Duration) bool { return elapsed > took*3/2+5*time.Second }

// remainder never reaches zero, as what is still running is not done.
func remainder(elapsed, took time.Duration) time.Duration { return max(took-elapsed, took/10) }

// atPaceOf adds up each unfinished stage's slowest group. late says that a stage has already run
// far longer than it did then, by enough to matter to the whole.
func (u Update) atPaceOf(earlier Update, now time.Time) (left time.Duration, late bool) {
	// A Job splits a component into several groups, which are matched in turn.
	type component struct{ level, name string }
	durations := map[component][]time.Duration{}
	for _, g := range earlier.Groups {
		key := component{g.Level, g.Component}
		durations[key] = append(durations[key], max(g.Finished.Sub(g.Started), 0))
	}
	type stage struct{ took, elapsed, left time.Duration }
	stages := map[int]stage{}
	for _, g := range u.Groups {
		var took, elapsed time.Duration
		if key := (component{g.Level, g.Component}); len(durations[key]) > 0 {
			took, durations[key] = durations[key][0], durations[key][1:]
		}
		s := stages[g.Stage]
		if s.took = max(s.took, took); g.Finished.IsZero() {
			if !g.Started.IsZero() {
				elapsed = now.Sub(g.Started)
			}
			s.elapsed, s.left = max(s.elapsed, elapsed), max(s.left, remainder(elapsed, took))
		}
		stages[g.Stage] = s
	}
	var whole time.Duration
	for _, s := range stages {
		left, whole = left+s.left, whole+s.took
	}
	for _, s := range stages {
		late = late || outlasts(s.elapsed-whole/10, s.took)
	}
	return left, late
}
