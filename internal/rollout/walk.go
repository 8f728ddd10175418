package rollout

import (
	"maps"
	"slices"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	firstRetry = 25 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// node is a step with its state.
type node struct {
	order.Step
	// group is nil for a step of a release that was complete already, which waits for no other.
	group *Group
	// next is the step that follows in the group.
	next *node
	// own is set for a step of the role Restore: it is the one that enforces the object.
	own *node

	reached, passed bool
	// ran is set once result holds something.
	ran    bool
	result Result
	since  time.Time
	// failures counts the turns that failed since the last wake.
	failures int
	due      time.Time

	queued, running bool
	// wakes gathers the topics woken during a turn, which may be among those that it returns.
	wakes map[payload.ID]bool
	again bool
}

// walk is the state of a rollout. It has no goroutines and no clock.
type walk struct {
	// mode turns to Reconcile when an install or update is complete.
	mode order.Mode
	// ordering is set until every stage is done.
	ordering bool
	hold     Hold
	resume   Resume

	nodes  []*node
	groups []*Group
	// heads holds the first step of each group, by stage.
	heads [][]*node
	// started counts the stages that have begun, and open their steps that hold the next one up now.
	started, open int
	unproven      int
	done          int
	settled       bool

	queue       []*node
	running     map[*node]bool
	subscribers map[payload.ID]map[*node]bool
	timed       map[*node]bool
	// notable holds the steps with something to report.
	notable map[*node]bool
}

func newWalk(manifests []*payload.Manifest, mode order.Mode, resume Resume) *walk {
	w := &walk{
		mode: mode, resume: resume,
		running: map[*node]bool{}, subscribers: map[payload.ID]map[*node]bool{}, timed: map[*node]bool{}, notable: map[*node]bool{},
	}
	if mode != order.Reconcile {
		w.addStages(order.Arrange(manifests, mode))
		return w
	}
	var kept, added []*payload.Manifest
	for _, m := range manifests {
		if resume.New[m] {
			added = append(added, m)
		} else {
			kept = append(kept, m)
		}
	}
	unordered := slices.Concat(order.Arrange(kept, order.Reconcile)...)
	if len(added) > 0 {
		stages := order.Arrange(added, order.Update)
		// Status stays live even while a pause keeps the first stage from starting.
		first := &stages[0][0]
		reports := slices.IndexFunc(first.Steps, func(step order.Step) bool { return step.Role != order.Report })
		unordered, first.Steps = append(unordered, order.Group{Steps: first.Steps[:reports]}), first.Steps[reports:]
		w.addStages(stages)
		for _, own := range w.nodes {
			if own.Role == order.Enforce {
				w.start(&node{Step: order.Step{Manifest: own.Manifest, Role: order.Restore}, own: own})
			}
		}
	}
	for _, group := range unordered {
		for _, step := range group.Steps {
			w.start(&node{Step: step})
		}
	}
	return w
}

// start adds a step that waits for no other.
func (w *walk) start(n *node) {
	n.reached, w.nodes = true, append(w.nodes, n)
	w.enqueue(n)
}

func (w *walk) addStages(stages []order.Stage) {
	w.ordering, w.heads = true, make([][]*node, len(stages))
	for i, stage := range stages {
		for _, g := range stage {
			group := &Group{Stage: i, Level: g.Level, Component: g.Component}
			var previous *node
			for _, step := range g.Steps {
				n := &node{Step: step, group: group}
				if step.Role.Counts() {
					group.Total++
				}
				if previous == nil {
					w.heads[i] = append(w.heads[i], n)
				} else {
					previous.next = n
				}
				w.nodes, previous = append(w.nodes, n), n
			}
			if w.mode != order.Reconcile {
				w.groups = append(w.groups, group)
			}
		}
	}
}

// advance starts the next stage if every step before it is Done, now and not only once: an
// operator that breaks behind the update stops it.
func (w *walk) advance(now time.Time) {
	if w.started == len(w.heads) || !w.allPass() || w.held() || w.gated() > 0 {
		return
	}
	for _, n := range w.heads[w.started] {
		n.group.Started = now
		w.reach(n)
	}
	w.started++
}

// finished reports whether every step of every stage is Done, and no gate is left.
func (w *walk) finished() bool {
	return w.allPass() && w.unproven == 0 && w.started == len(w.heads) && w.gated() == 0
}

// complete ends the order. From now on, every step is repaired without waiting for another.
func (w *walk) complete() {
	w.mode, w.ordering, w.settled = order.Reconcile, false, w.settled || w.mode != order.Reconcile
	for _, n := range w.nodes {
		if n.group != nil {
			w.enqueue(n)
		}
	}
}

// allPass reports whether no step that has been reached holds the rollout up. One that has been woken
// may be about to, so its last result does not count.
func (w *walk) allPass() bool {
	counts := func(n *node) bool { return n.Role.Counts() && n.group != nil }
	return w.open == 0 && !slices.ContainsFunc(w.queue, counts) && !slices.ContainsFunc(slices.Collect(maps.Keys(w.running)), counts)
}

func (w *walk) reach(n *node) {
	n.reached = true
	w.open++
	w.enqueue(n)
}

func (w *walk) enqueue(n *node) {
	switch {
	case n.running:
		n.again = true
	case n.reached && !n.queued:
		n.queued = true
		delete(w.timed, n)
		w.queue = append(w.queue, n)
	}
}

func (w *walk) wake(topic payload.ID) {
	for n := range w.subscribers[topic] {
		if !n.running {
			n.failures = 0
			w.enqueue(n)
		}
	}
	for n := range w.running {
		if n.wakes == nil {
			n.wakes = map[payload.ID]bool{}
		}
		n.wakes[topic] = true
	}
}

func (w *walk) wakeAll() {
	for _, n := range w.nodes {
		w.enqueue(n)
	}
}

// tick queues the steps whose time has come, and returns when the next one's will, or zero.
func (w *walk) tick(now time.Time) (next time.Time) {
	for n := range w.timed {
		if !n.due.After(now) {
			w.enqueue(n)
		} else if next.IsZero() || n.due.Before(next) {
			next = n.due
		}
	}
	return next
}

// take returns the next step to run. Steps that keep failing may be stuck behind a slow webhook,
// so they get at most half of the workers, and never keep a repair waiting.
func (w *walk) take(workers int, now time.Time) (*node, Turn, bool) {
	if len(w.running) >= workers {
		return nil, Turn{}, false
	}
	i := slices.IndexFunc(w.queue, func(n *node) bool { return n.result.State != Failed || len(w.running) < (workers+1)/2 })
	if i < 0 {
		return nil, Turn{}, false
	}
	n := w.queue[i]
	if i == 0 {
		w.queue = w.queue[1:]
	} else {
		w.queue = slices.Delete(w.queue, i, i+1)
	}
	n.queued, n.running, w.running[n] = false, true, true
	return n, w.turnOf(n, now), true
}

func (w *walk) turnOf(n *node, now time.Time) Turn {
	turn := Turn{Step: n.Step, Mode: w.mode, Pausing: w.holding(), Relieved: n.own != nil && n.own.reached}
	inOrder := w.ordering && n.group != nil
	if inOrder && w.mode == order.Reconcile {
		turn.Mode = order.Update
	}
	finishedBefore := n.group == nil || n.group.Stage < w.resume.Finished
	turn.Paused = w.holding() && (!inOrder || n.passed || finishedBefore)
	// An install's stages end without waiting for their Jobs, so they prove nothing.
	turn.DoneBefore = finishedBefore && !w.resume.New[n.Manifest] && w.mode != order.Install
	if !n.since.IsZero() {
		turn.Waited = now.Sub(n.since)
	}
	return turn
}

// settle takes the result of a turn.
func (w *walk) settle(n *node, result Result, now time.Time) {
	n.running = false
	delete(w.running, n)
	w.subscribe(n, result.Topics)
	w.clock(n, result, now)
	if n.group != nil {
		w.count(n, result.State)
	}
	n.ran, n.result = true, result
	if result.State.passes() && !n.passed {
		w.pass(n, now)
	}
	delete(w.notable, n)
	if result.Problem != nil || result.Deleting != "" || result.Unmet != "" || result.State == Waiting {
		w.notable[n] = true
	}

	after := result.After
	if result.State == Failed {
		after = min(firstRetry<<min(n.failures, 16), lastRetry)
		n.failures++
	} else {
		n.failures = 0
	}
	if after > 0 {
		n.due, w.timed[n] = now.Add(after), true
	}
	again := n.again || slices.ContainsFunc(result.Topics, func(topic payload.ID) bool { return n.wakes[topic] })
	if n.again, n.wakes = false, nil; again {
		w.enqueue(n)
	}
}

// count notes how a step of a stage now bears on the next stage, and on completion.
func (w *walk) count(n *node, state State) {
	if passed := n.ran && n.result.State.passes(); passed && !state.passes() {
		w.open++
	} else if !passed && state.passes() {
		w.open--
	}
	if n.result.State == Unproven {
		w.unproven--
	}
	if state == Unproven {
		w.unproven++
	}
}

// clock times each wait or failure from its own start.
func (w *walk) clock(n *node, result Result, now time.Time) {
	if n.since.IsZero() || result.State != n.result.State || result.Problem == nil {
		if !n.since.IsZero() && !n.passed && n.group != nil {
			n.group.Waited += now.Sub(n.since)
		}
		n.since = time.Time{}
		if result.Problem == nil {
			return
		}
		n.since = now
		if since, ok := w.resume.Since[n.Manifest.ID]; ok && !n.passed && (result.State == Waiting || result.State == Unproven) && since.Before(now) {
			n.since = since
		}
	}
}

func (w *walk) pass(n *node, now time.Time) {
	n.passed = true
	if n.Role.Counts() {
		w.done++
	}
	if n.group == nil {
		return
	}
	if n.Role.Counts() {
		n.group.Done++
	}
	if n.next != nil {
		w.reach(n.next)
	} else {
		n.group.Finished = now
	}
}

func (w *walk) subscribe(n *node, topics []payload.ID) {
	if slices.Equal(topics, n.result.Topics) {
		return
	}
	for _, topic := range n.result.Topics {
		if delete(w.subscribers[topic], n); len(w.subscribers[topic]) == 0 {
			delete(w.subscribers, topic)
		}
	}
	for _, topic := range topics {
		if w.subscribers[topic] == nil {
			w.subscribers[topic] = map[*node]bool{}
		}
		w.subscribers[topic][n] = true
	}
}

// quiet reports whether every step that has been reached knows how it stands.
func (w *walk) quiet() bool {
	for n := range w.notable {
		if n.result.State == Waiting && n.result.Problem == nil {
			return false
		}
	}
	for n := range w.running {
		if !n.ran {
			return false
		}
	}
	return !slices.ContainsFunc(w.queue, func(n *node) bool { return !n.ran })
}
