package rollout

import (
	"strconv"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

// holding reports whether there is a pause. An install ignores it, since half a cluster is of no use.
func (w *walk) holding() bool { return w.hold.Reason != "" && w.mode != order.Install }

// held reports whether a pause keeps the next stage from starting.
func (w *walk) held() bool { return w.holding() && w.beforeRunLevel() }

// gated returns the run level that Hold.Before keeps from starting, or End, or zero.
func (w *walk) gated() int {
	switch {
	case w.hold.Before == 0 || w.mode != order.Update:
	case w.started == len(w.heads):
		return End
	case w.beforeRunLevel():
		if level, _ := strconv.Atoi(w.heads[w.started][0].group.Level); level >= w.hold.Before {
			return level
		}
	}
	return 0
}

// beforeRunLevel reports whether the next stage begins a run level that no earlier rollout has begun.
func (w *walk) beforeRunLevel() bool {
	if w.started == len(w.heads) || w.started < w.resume.Started {
		return false
	}
	return w.started == 0 || w.heads[w.started][0].group.Level != w.heads[w.started-1][0].group.Level
}
