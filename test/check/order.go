package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// Level is what the audit log shows of one run level: a run of adjacent manifests with the same number.
type Level struct {
	Name string
	// Writes are the operator's writes to the level's objects, failed ones too.
	Writes controlplane.Requests
	// Done is when the request arrived that finished the level, and Last that request's object.
	// Done is zero if the level needed nothing.
	Done time.Time
	Last release.ID
	// Unfinished names an object that the level is still waiting for, if there is one.
	Unfinished *release.ID
}

// Levels returns the target's run levels in order.
func (u Update) Levels() []Level {
	writes := map[address]controlplane.Requests{}
	for _, r := range u.Log.Writes() {
		writes[addressOf(r)] = append(writes[addressOf(r)], r)
	}
	var levels []Level
	seen := map[address]bool{}
	for i, o := range u.To.Objects {
		if i == 0 || o.Level == "" || o.Level != u.To.Objects[i-1].Level {
			levels = append(levels, Level{Name: o.Level})
		}
		at := u.address(o.ID)
		if seen[at] {
			continue // An object that a release lists twice belongs to its first level.
		}
		seen[at] = true
		level := &levels[len(levels)-1]
		level.Writes = append(level.Writes, writes[at].Where(byOperator)...)
		if done, ok := u.doneAt(o, writes[at]); !ok {
			level.Unfinished = &o.ID
		} else if done.After(level.Done) {
			level.Done, level.Last = done, o.ID
		}
	}
	for _, level := range levels {
		slices.SortFunc(level.Writes, func(a, b controlplane.Request) int { return a.Received.Compare(b.Received) })
	}
	return levels
}

// doneAt returns when an object's step was first done, given everyone's writes to the object.
func (u Update) doneAt(o release.Object, writes controlplane.Requests) (time.Time, bool) {
	writes = writes.Where(controlplane.Request.Succeeded)
	if o.Kind == "ClusterOperator" {
		var want, before configv1.ClusterOperator
		_ = o.Into(&want) // With no versions, any healthy report will do.
		if old, ok := u.From.Find(o.ID); ok && old.Into(&before) == nil && hasVersions(before, want) {
			return time.Time{}, true
		}
		return first(writes, func(r controlplane.Request) bool {
			var co configv1.ClusterOperator
			return json.Unmarshal(r.Reply, &co) == nil && hasVersions(co, want) && healthy(co)
		})
	}
	if o.Kind == "Job" && !o.Delete && u.passedOver(o) {
		return time.Time{}, true
	}
	changed := u.Changed(o) || o.Kind == "Job" && u.due(o)
	if i := slices.IndexFunc(writes, func(r controlplane.Request) bool { return deleted(r) && !byOperator(r) }); i >= 0 && !changed {
		writes = writes[:i] // What follows are repairs, which may come long after the step was done.
	}
	written, ok := first(writes, func(r controlplane.Request) bool { return byOperator(r) && (r.Verb == "delete") == o.Delete })
	if !ok || o.Kind != "Job" || o.Delete || !changed {
		return written, true
	}
	return first(writes, func(r controlplane.Request) bool {
		var job batchv1.Job
		return r.Received.After(written) && json.Unmarshal(r.Reply, &job) == nil && job.Status.CompletionTime != nil
	})
}

func first(requests controlplane.Requests, match func(controlplane.Request) bool) (time.Time, bool) {
	if i := slices.IndexFunc(requests, match); i >= 0 {
		return requests[i].Received, true
	}
	return time.Time{}, false
}

func hasVersions(co, want configv1.ClusterOperator) bool {
	return !slices.ContainsFunc(want.Status.Versions, func(v configv1.OperandVersion) bool { return !slices.Contains(co.Status.Versions, v) })
}

func healthy(co configv1.ClusterOperator) bool {
	status := map[configv1.ClusterStatusConditionType]configv1.ConditionStatus{}
	for _, c := range co.Status.Conditions {
		status[c.Type] = c.Status
	}
	return status[configv1.OperatorAvailable] == configv1.ConditionTrue && status[configv1.OperatorDegraded] == configv1.ConditionFalse
}

// Order returns an error for each run level that was written before an earlier one was done: its
// objects written, its Jobs complete, and its operators healthy at the new versions.
func (u Update) Order() error {
	var errs []error
	levels := u.Levels()
	for i, level := range levels {
		if len(level.Writes) == 0 {
			continue
		}
		for _, earlier := range levels[:i] {
			blocker := earlier.Unfinished
			if blocker == nil && earlier.Done.After(level.Writes[0].Received) {
				blocker = &earlier.Last
			}
			if blocker != nil {
				errs = append(errs, fmt.Errorf("run level %s was written before %s of run level %s was done: %s", level.Name, blocker, earlier.Name, level.Writes[0]))
				break
			}
		}
	}
	return errors.Join(errs...)
}
