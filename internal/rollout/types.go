// Package rollout walks the steps of a release in order, and runs each again whenever something
// that it depends on changes. It knows nothing of the cluster: an Executor does the work.
package rollout

import (
	"context"
	"math"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Executor carries out steps. Different steps run at once; one step never does.
type Executor interface {
	// Run brings one step as far as it can go without waiting.
	Run(ctx context.Context, turn Turn) Result
	// Finish is called once, before the release is reported complete or first reported reconciled.
	// It must not block.
	Finish()
}

// Turn is one run of a step.
type Turn struct {
	order.Step
	Mode order.Mode
	// Paused forbids repairs. The step only reports.
	Paused bool
	// Pausing is set throughout a pause, also for the steps that still finish their run level.
	Pausing bool
	// DoneBefore is set if the history or the progress record says that an earlier rollout of this
	// release saw the step done. It stands in where the inventory has been lost.
	DoneBefore bool
	// Relieved is set for a step of the role Restore once its object's own step has been reached.
	Relieved bool
	// Waited is how long the step has not been Done.
	Waited time.Duration
}

// State is where a step stands.
type State int

const (
	// Waiting steps run again when one of their topics is woken.
	Waiting State = iota
	// Failed steps are retried as well.
	Failed
	// Done steps let their successors start.
	Done
	// Unproven steps do too, but the release is not complete until they are Done.
	Unproven
)

func (s State) passes() bool { return s == Done || s == Unproven }

// Result is the outcome of a turn.
type Result struct {
	State State
	// Problem is what status should say. A step that waits without one does not yet know how it stands.
	Problem *Problem
	// Topics are the things whose change should run the step again: objects, kinds (an ID with
	// no name) and API groups (an ID with no kind).
	Topics []payload.ID
	// After, if set, runs the step again when that much time has passed.
	After time.Duration
	// Deleting describes an object that the release deletes, while it still exists.
	Deleting string
	// Unmet names the fields that the server has not stored as the manifest gives them.
	Unmet string
}

// Remark is something to tell of an object whose step may well be done.
type Remark struct {
	ID   payload.ID
	Text string
}

// Effect is what a problem does to ClusterVersion's Failing condition.
type Effect int

const (
	// Waits is the normal course of an update.
	Waits Effect = iota
	// Degrades becomes a failure if it lasts.
	Degrades
	// Fails is a failure once its grace has passed.
	Fails
)

// Problem is why a step is not done, or what is wrong although it is.
type Problem struct {
	Effect Effect
	Reason string
	// Message says what is wrong, without naming the object. Cause is what lies underneath, if known.
	Message, Cause string
	// Grace is how long the problem may be taken for a passing one.
	Grace time.Duration
	// JobFailed is set for a Job that has run and failed, which no waiting mends.
	JobFailed bool

	// The rollout fills in the rest.
	Manifest *payload.Manifest
	Since    time.Time
}

// Report is how a rollout stands. It is immutable.
type Report struct {
	// Mode turns to Reconcile when an install or update is complete.
	Mode order.Mode
	// Settled is set once the rollout has first gone as far as it could. Until then, having no
	// problems means nothing.
	Settled bool
	// Done counts the manifests that have been seen done.
	Done int
	// Adding is set while what has been newly selected of a complete release is being applied.
	Adding bool
	// Held is set while a hold keeps an update's next run level from starting.
	Held *Held
	// Gated is set while Hold.Before holds the update. It is the lowest run level that is left, or End.
	Gated    int
	Problems []Problem
	// Deleting and Unmet gather those of the results.
	Deleting, Unmet []Remark
	// Groups describes the install or update. It is empty for a rollout that began by reconciling.
	Groups []Group
}

// Hold keeps run levels from starting. The zero value holds nothing.
type Hold struct {
	// Reason, if set, holds the next run level, and keeps what is already applied from being repaired. It
	// is for a condition, as in "Paused". Description reads before "before run level 50".
	Reason, Description string
	// Before, if set, holds an update once it has done every run level below this one. Repairs go on.
	Before int
}

// End stands for an update's completion, as if that were its last run level.
const End = math.MaxInt32

// Held is a hold that has taken effect.
type Held struct {
	Hold
	// Level is the run level that waits. It is empty for a file whose name gives none.
	Level string
}

// Group is how far one group of steps has come.
type Group struct {
	Stage            int
	Level, Component string
	Done, Total      int
	// Started and Finished are zero until then.
	Started, Finished time.Time
	// Waited is the time that the group has spent in waits that have ended.
	Waited time.Duration
}

// Resume is what an earlier rollout had reached for the same release.
type Resume struct {
	// Started and Finished count the stages that it began and ended. A hold takes effect only after the
	// former. Every step is checked again all the same.
	Started, Finished int
	// New holds the manifests that it did not have, whatever their stage.
	New map[*payload.Manifest]bool
	// Since holds the start of each wait.
	Since map[payload.ID]time.Time
}
