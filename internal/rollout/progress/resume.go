package progress

import (
	"slices"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

type groupName struct{ level, component string }

// matcher finds the recorded group for each group of a rollout, asked in order. Places cannot be
// compared, since a change of selection shifts them: a Job that comes or goes splits or joins groups.
type matcher struct {
	recorded map[groupName][]Group
	// expected counts the groups of each name that the rollout has, and seen those asked for so far.
	expected, seen map[groupName]int
}

func newMatcher(recorded []Group, names []groupName) matcher {
	m := matcher{map[groupName][]Group{}, map[groupName]int{}, map[groupName]int{}}
	for _, group := range recorded {
		name := groupName{group.Level, group.Component}
		m.recorded[name] = append(m.recorded[name], group)
	}
	for _, name := range names {
		m.expected[name]++
	}
	return m
}

func (m matcher) next(name groupName) (Group, bool) {
	groups, i := m.recorded[name], m.seen[name]
	if m.seen[name]++; i >= len(groups) {
		return Group{}, false
	}
	group := groups[i]
	if len(groups) != m.expected[name] && slices.ContainsFunc(groups, func(g Group) bool { return g.Finished.IsZero() }) {
		group.Finished = time.Time{} // It may now hold steps of those.
	}
	return group, true
}

// mergeGroups keeps the first times recorded, since a restarted operator walks the finished groups
// again in no time.
func mergeGroups(recorded []Group, reported []rollout.Group) []Group {
	names := make([]groupName, len(reported))
	for i, g := range reported {
		names[i] = groupName{g.Level, g.Component}
	}
	groups, match := make([]Group, len(reported)), newMatcher(recorded, names)
	for i, g := range reported {
		group := Group{
			Stage: g.Stage, Level: g.Level, Component: g.Component, Done: g.Done, Total: g.Total,
			Span: Span{Started: stamp(g.Started), Finished: stamp(g.Finished)}, WaitedMillis: g.Waited.Milliseconds(),
		}
		if old, _ := match.next(names[i]); !old.Started.IsZero() {
			group.Started, group.Done, group.WaitedMillis = old.Started, min(max(old.Done, g.Done), g.Total), max(old.WaitedMillis, group.WaitedMillis)
			if !old.Finished.IsZero() {
				group.Finished, group.WaitedMillis = old.Finished, old.WaitedMillis
			}
		}
		groups[i] = group
	}
	return groups
}

// Resume returns what a rollout of some manifests of a release needs in order to go on where the
// last one stopped.
func (r Record) Resume(image string, manifests []*payload.Manifest, mode order.Mode) rollout.Resume {
	resume := rollout.Resume{New: r.newlySelected(image, manifests), Since: map[payload.ID]time.Time{}}
	update, ok := r.Latest(image)
	if !ok || !update.Finished.IsZero() || mode == order.Reconcile {
		return resume
	}
	for _, wait := range update.Waits {
		resume.Since[wait.ID()] = wait.Since
	}
	resume.Started, resume.Finished = stagesReached(update.Groups, order.Arrange(manifests, mode))
	return resume
}

// stagesReached counts the stages up to the first run level that has not begun, and up to the first
// group that has not ended.
func stagesReached(recorded []Group, stages []order.Stage) (started, finished int) {
	var names []groupName
	for _, group := range slices.Concat(stages...) {
		names = append(names, groupName{group.Level, group.Component})
	}
	match, unfinished := newMatcher(recorded, names), len(stages)
	for i, stage := range stages {
		begun := false
		for _, group := range stage {
			old, known := match.next(groupName{group.Level, group.Component})
			begun = begun || !old.Started.IsZero()
			if known && old.Finished.IsZero() {
				unfinished = min(unfinished, i)
			}
		}
		if begun {
			started = i + 1
		} else if lastOfLevel := i+1 == len(stages) || stages[i+1][0].Level != stage[0].Level; lastOfLevel && (started == 0 || stages[started-1][0].Level != stage[0].Level) {
			break
		}
	}
	return started, min(started, unfinished)
}
