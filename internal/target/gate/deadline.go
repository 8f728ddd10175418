package gate

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/common/model"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Deadlines holds how long each component may take, by the name that its files give it.
type Deadlines map[string]time.Duration

// DeadlinesFor lays the settings' deadlines over a release's. unknown names those of the settings that it has no component for.
func DeadlinesFor(declared, set map[string]settings.Duration, manifests []*payload.Manifest) (deadlines Deadlines, unknown []string) {
	deadlines = Deadlines{}
	for _, source := range []map[string]settings.Duration{declared, set} {
		unknown = nil
		for _, name := range slices.Sorted(maps.Keys(source)) {
			if m := lastOf(name, manifests); m == nil {
				unknown = append(unknown, name)
			} else {
				_, component := m.RunLevel()
				deadlines[component] = source[name].Value()
			}
		}
	}
	maps.DeleteFunc(deadlines, func(_ string, limit time.Duration) bool { return limit == 0 })
	return deadlines, unknown
}

// Enforce turns the problems of components that are past their deadline into failures. next is when
// another will be, or zero. The times of the update's record outlast a restart.
// A pause withholds repairs that a component may need, so each has its time anew after one.
func (d Deadlines) Enforce(problems []rollout.Problem, update progress.Update, now time.Time) (_ []rollout.Problem, next time.Time) {
	if update.IsPaused() {
		return problems, next
	}
	problems = slices.Clone(problems)
	for i := range problems {
		p := &problems[i]
		_, component := p.Manifest.RunLevel()
		limit, has := d[component]
		if !has || p.JobFailed {
			continue
		}
		// A component that breaks after it has finished gets its time anew.
		taken := min(max(timeTaken(component, update.Groups, now), now.Sub(p.Since)), now.Sub(update.LastPause.Finished))
		if left := limit - taken; left <= 0 {
			p.Effect, p.Grace, p.Reason = rollout.Fails, 0, cvstatus.DeadlineExceeded
			p.Message = fmt.Sprintf("%s has missed its deadline of %s: %s", component, model.Duration(limit), p.Message)
		} else if due := now.Add(left); next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return problems, next
}

// timeTaken adds up a component's groups, leaving out the times between them. It is zero unless one is under way.
func timeTaken(component string, groups []progress.Group, now time.Time) (taken time.Duration) {
	underWay := false
	for _, g := range groups {
		switch {
		case g.Component != component || g.Started.IsZero():
		case g.Finished.IsZero():
			taken, underWay = taken+now.Sub(g.Started), true
		default:
			taken += g.Finished.Sub(g.Started)
		}
	}
	if !underWay {
		return 0
	}
	return taken
}
