package step

import (
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// stallTime is how long a step waits before we look at pods and Events for a cause.
	stallTime = 3 * time.Second
	// retryTime is the delay after an error in work that no step waits for.
	retryTime = 10 * time.Second
	// atOnce asks for another turn as soon as this one has ended.
	atOnce = time.Nanosecond
	// staleListTime is how long a kind's last list is used while the server refuses new ones, as it
	// does for a moment when it restarts.
	staleListTime = 15 * time.Second
	// readPeriod is how often an object is read while its kind cannot be listed.
	readPeriod = 30 * time.Second
)

// turn is one run of one step: its object, the watches that it has read, and when it wants to run again.
type turn struct {
	rollout.Turn
	inputs desiredstate.Inputs
	// object has only an ID until it has been located.
	object write.Object
	view   *livestate.View
	// recheck, if set, is when to run again because no watch will tell.
	recheck time.Duration
	// schemaAtDrop identifies the CRD's schema at the time that a write left out fields, if one did.
	schemaAtDrop string
}

// recheckIn asks for another turn after a time, if that is positive.
func (t *turn) recheckIn(after time.Duration) { t.recheck = sooner(t.recheck, after) }

// sooner returns the shorter of two delays. One that is not positive means never.
func sooner(a, b time.Duration) time.Duration {
	if b > 0 && (a <= 0 || b < a) {
		return b
	}
	return a
}

// stalled reports whether the step has waited for stallTime. If not, it asks for a turn at that time.
func (t *turn) stalled() bool {
	t.recheckIn(stallTime - t.Waited)
	return t.Waited >= stallTime
}

// source returns the watch on our objects of the step's kind.
func (t *turn) source() *livestate.Source { return t.view.Kind(t.object.Resource, t.object.ID) }

// cached returns what a watch holds of the step's object, and whether that is recent enough to act on.
func (t *turn) cached(source *livestate.Source) (live *livestate.Summary, current bool) {
	state := source.State()
	live, _ = source.Get(livestate.Key(t.object.ID))
	if state.Phase != watch.Failed {
		return live, state.Phase == watch.Synced
	}
	if state.HasSynced && (state.RefusedSince.IsZero() || time.Since(state.RefusedSince) < staleListTime) {
		t.recheckIn(staleListTime)
		return live, true
	}
	t.recheckIn(readPeriod)
	return live, false
}

// podCause says what a workload's pods and their Events show of why it is behind.
func (t *turn) podCause(id payload.ID, live *livestate.Summary) string {
	survey, _ := t.view.Survey(id, live, true)
	t.recheckIn(survey.After)
	return survey.Cause()
}

// hasSynced reports whether a watch has ever listed its objects. If it has only failed, it returns why.
func hasSynced(state watch.State) (bool, error) {
	if state.Phase == watch.Failed && !state.HasSynced {
		return false, state.Err
	}
	return state.HasSynced, nil
}
