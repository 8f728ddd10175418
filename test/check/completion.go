package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

const (
	// noticeTime is how long a deletion may take to reach the operator through a watch, even one that was cut.
	noticeTime = 3 * time.Second
	// writeTime is how long before its arrival a status write may have been decided.
	writeTime = 250 * time.Millisecond
)

// CompletedAt returns when the write arrived that first called the target Completed, if the log has one.
func (u Update) CompletedAt() (time.Time, bool) {
	return first(u.Log.Writes(), func(r controlplane.Request) bool {
		var cv configv1.ClusterVersion
		return r.Resource == "clusterversions" && r.Succeeded() && json.Unmarshal(r.Reply, &cv) == nil && len(cv.Status.History) > 0 &&
			cv.Status.History[0].Image == u.To.Image && cv.Status.History[0].State == configv1.CompletedUpdate
	})
}

// moment is an update as it stood when history first said Completed: its log ends there.
type moment struct {
	Update
	at      time.Time
	changes map[address]controlplane.Requests
}

// Completion returns an error for each thing that was not so when history first said Completed:
// every object existed, every Job had succeeded, and every operand was at its version.
func (u Update) Completion() error {
	at, ok := u.CompletedAt()
	if !ok {
		return nil
	}
	u.Log = u.Log.Where(func(r controlplane.Request) bool { return r.Received.Before(at) })
	m := moment{Update: u, at: at, changes: u.changes()}
	var errs []error
	for _, o := range u.To.Objects {
		if err := m.proves(o); err != nil {
			errs = append(errs, fmt.Errorf("history said Completed at %s, although %s %w", at.Format("15:04:05.000000"), o.ID, err))
		}
	}
	return errors.Join(errs...)
}

// proves returns what was wrong with one object, as the end of a sentence about it.
func (m moment) proves(o release.Object) error {
	switch {
	case o.Delete:
		return nil
	case o.Kind == "Job":
		return m.jobSucceeded(o)
	case o.Kind == "ClusterOperator":
		if err := m.operandsMoved(o); err != nil {
			return err
		}
	}
	return m.existed(o)
}

func (m moment) existed(o release.Object) error {
	at := m.address(o.ID)
	var deletion *controlplane.Request
	for _, r := range m.changes[at] {
		if created(r) {
			deletion = nil
		} else if deleted(r) && deletion == nil {
			deletion = &r
		}
	}
	if deletion != nil && m.couldKnow(*deletion) {
		return fmt.Errorf("had been deleted: %s", deletion)
	}
	// Something new in the release must have been written, or else read and found to be there.
	if _, old := m.From.Find(o.ID); !old && !slices.ContainsFunc(m.Log, func(r controlplane.Request) bool {
		return addressOf(r) == at && r.Succeeded() && (r.IsWrite() || r.Verb == "get")
	}) {
		return errors.New("had never been created")
	}
	return nil
}

// couldKnow reports whether the operator could have known of a deletion when it decided on Completed.
func (m moment) couldKnow(deletion controlplane.Request) bool {
	object := addressOf(deletion)
	return byOperator(deletion) || m.at.Sub(deletion.Answered) > noticeTime || slices.ContainsFunc(m.Log, func(r controlplane.Request) bool {
		read := addressOf(r)
		if r.Verb == "list" && r.Succeeded() {
			read.namespace, read.name = cmp.Or(read.namespace, object.namespace), cmp.Or(read.name, object.name)
		} else if r.Verb != "get" || r.Code != http.StatusNotFound {
			return false
		}
		return byOperator(r) && read == object && r.Received.After(deletion.Answered) && m.at.Sub(r.Answered) > writeTime
	})
}

// operandsMoved checks a ClusterOperator's versions. Those of a reported one are the operator's own
// word, so its workloads must bear them out.
func (m moment) operandsMoved(o release.Object) error {
	var want, have configv1.ClusterOperator
	if err := o.Into(&want); err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	if !lastStatus(m.changes[m.address(o.ID)], &have) {
		if old, ok := m.From.Find(o.ID); ok {
			_ = old.Into(&have) // If it cannot be read, it has no versions.
		}
	}
	if !hasVersions(have, want) {
		return fmt.Errorf("was at %v, not %v", have.Status.Versions, want.Status.Versions)
	}
	if !operand.Reported(want.Annotations) {
		return nil
	}
	for _, id := range operand.Workloads(want.Status.RelatedObjects) {
		if workload, ok := m.To.Find(id); ok {
			if err := m.rolledOut(workload); err != nil {
				return fmt.Errorf("rested on %s, which %w", id, err)
			}
		}
	}
	return nil
}

// lastStatus decodes the object that the last status write among changes left, if there is one.
func lastStatus(changes controlplane.Requests, into any) bool {
	for _, r := range slices.Backward(changes) {
		if r.Subresource == "status" {
			return json.Unmarshal(r.Reply, into) == nil
		}
	}
	return false
}
