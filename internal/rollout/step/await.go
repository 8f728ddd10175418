package step

import (
	"cmp"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/jobrun"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/health"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

var (
	done = rollout.Result{State: rollout.Done}
	// awaitingSync waits for a watch's first list.
	awaitingSync = rollout.Result{State: rollout.Waiting}

	awaitingResume = rollout.Result{State: rollout.Unproven, Problem: &rollout.Problem{Message: "it was changed or deleted, and repairs are paused"}}
	backingOff     = waiting(&rollout.Problem{Message: "another writer keeps changing or deleting it"})
)

// waiting returns the result of a step that waits for a problem to end. Without one, the step is done.
func waiting(problem *rollout.Problem) rollout.Result {
	if problem == nil {
		return done
	}
	return rollout.Result{State: rollout.Waiting, Problem: problem}
}

// await turns the verdict on a step's object into the step's result.
func await(t *turn, live *livestate.Summary, verdict health.Verdict) rollout.Result {
	if verdict.AboutPods && (verdict.Failed() || t.stalled()) {
		verdict.Problem.Cause = t.podCause(t.object.ID, live)
	}
	result := waiting(verdict.Problem)
	// In an install, what comes later may be just what this object needs. A Job that says when it runs has its
	// place on purpose, though, as a migration before the workloads does.
	if t.Mode == order.Install && verdict.Problem != nil && !verdict.Terminating && !jobrun.Annotated(t.Manifest) {
		result.State = rollout.Unproven
	}
	return result
}

// outcome is the state of an object once it has been written, or found to need no write.
type outcome struct {
	// unsynced is set if nothing can be said until a watch has synced.
	unsynced bool
	// live is nil if the object is absent and stays so.
	live *livestate.Summary
	// deferred is set if a write is due, and has been left for later.
	deferred *rollout.Result
	// rival is set while someone keeps changing the object back, and retry is when to look again.
	rival *rollout.Problem
	retry time.Duration
}

// amend keeps a step from being done while its object is not as the manifest has it.
func (o outcome) amend(result rollout.Result) rollout.Result {
	if result.State == rollout.Done && o.deferred != nil {
		result = *o.deferred
		result.Problem = cmp.Or(o.rival, result.Problem)
	} else if result.State == rollout.Done && o.rival != nil {
		// The object is right only until the rival's next write.
		result = rollout.Result{State: rollout.Unproven, Problem: o.rival}
	}
	result.After = sooner(result.After, o.retry)
	return result
}
