package rollout

import (
	"strconv"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

// holding reports whether there is a pause. An install ignores it, since half a cluster is of no use.
func (w *walk) holding() bool { return w.hold.Reason != "" && w.mode != order.Install }

// held reports whether a pause keeps the next stage from starting.
func (w *walk) held() bool { return w.holding() && w.beforeRunLevel() }

// gated returns Report.Gated. It goes by the lowest run level that is left, and not by the next, because
// the operator's own manifests all come first, whatever their run level.
func (w *walk) gated() int {
	if w.hold.Before == 0 || w.mode != order.Update {
		return 0
	} else if w.started == len(w.heads) {
		return End
	} else if !w.beforeRunLevel() {
		return 0
	}
	lowest := End - 1
	for _, stage := range w.heads[w.started:] {
		if level, err := strconv.Atoi(stage[0].group.Level); err == nil {
			lowest = min(lowest, level)
		}
	}
	if lowest < w.hold.Before {
		return 0
	}
	return lowest
}

// beforeRunLevel reports whether the next stage begins a run level that no earlier rollout has begun.
func (w *walk) beforeRunLevel() bool {
	if w.started == len(w.heads) || w.started < w.resume.Started {
		return false
	}
	return w.started == 0 || w.heads[w.started][0].group.Level != w.heads[w.started-1][0].group.Level
}
