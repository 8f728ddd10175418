package step

import (
	"fmt"
	"sync"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	// freeRepairs are made at once, so that an administrator's second try is not taken for a rival.
	freeRepairs = 4
	// quietPeriod ends a rivalry, counted from when a repair was next allowed.
	quietPeriod  = 30 * time.Second
	firstBackoff = 2 * time.Second
	maxBackoff   = 5 * time.Minute
)

// rivalries holds the recent repairs of each object. It is safe for concurrent use.
type rivalries struct {
	mu   sync.Mutex
	byID map[payload.ID]rivalry
}

// get returns an object's rivalry, which new content for the object ends.
func (all *rivalries) get(id payload.ID, digest string) rivalry {
	all.mu.Lock()
	defer all.mu.Unlock()
	if r := all.byID[id]; r.digest == digest {
		return r
	}
	return rivalry{digest: digest}
}

// repaired counts a repair. Only the object's own step calls it.
func (all *rivalries) repaired(id payload.ID, digest, what string, now time.Time) {
	next := all.get(id, digest).after(what, now)
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[payload.ID]rivalry{}
	}
	all.byID[id] = next
}

func (all *rivalries) end(id payload.ID) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byID, id)
}

// rivalry is the recent repairs of one object.
type rivalry struct {
	// digest is that of the content being defended.
	digest  string
	repairs int
	last    time.Time
	what    string
}

// next returns when the object may be repaired again.
func (r rivalry) next() time.Time {
	if r.repairs < freeRepairs {
		return r.last
	}
	return r.last.Add(min(firstBackoff<<min(2*(r.repairs-freeRepairs), 16), maxBackoff))
}

func (r rivalry) over(now time.Time) bool { return !now.Before(r.next().Add(quietPeriod)) }

// after returns the rivalry after one more repair.
func (r rivalry) after(what string, now time.Time) rivalry {
	if r.over(now) {
		r.repairs = 0
	}
	r.repairs, r.last, r.what = r.repairs+1, now, what
	return r
}

// problem names the rival while there is one, and says when to look again.
func (r rivalry) problem(now time.Time) (*rollout.Problem, time.Duration) {
	if r.repairs < freeRepairs || r.over(now) {
		return nil, 0
	}
	retry := r.next().Sub(now)
	if retry <= 0 {
		retry += quietPeriod
	}
	if r.repairs == freeRepairs {
		return nil, retry
	}
	return &rollout.Problem{
		Effect: rollout.Fails, Reason: apply.ReasonConflict,
		Message: fmt.Sprintf("another writer keeps undoing our repairs: %s. Stop it, or leave the object to it with an entry in spec.overrides", r.what),
	}, retry
}
