package request

import (
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
)

// FailedUpdate is an update whose Job, gate or deadline has failed, on a cluster that has opted in to automatic rollbacks.
type FailedUpdate struct {
	Version *configv1.ClusterVersion
	// Asked is the release that the spec asks for.
	Asked Target
	// ReversibleTo returns what the release with an image declares.
	ReversibleTo      func(image string) []string
	OpenShift, Paused bool
}

// Obstacle is why a failed update is not rolled back.
type Obstacle struct{ Reason, Message string }

// Rollback returns the release to go back to, or why there is none. The spec may ask for it already.
func (f FailedUpdate) Rollback() (Target, *Obstacle) {
	history := f.Version.Status.History
	back, undone, ok := cvstatus.WayBack(history)
	target, failed := Target{Version: back.Version, Image: back.Image}, history[0]
	obstacle := func(reason, format string, args ...any) (Target, *Obstacle) {
		return Target{}, &Obstacle{reason, fmt.Sprintf(format, args...)}
	}
	undeclared := slices.IndexFunc(undone, func(h configv1.UpdateHistory) bool { return !slices.Contains(f.ReversibleTo(h.Image), back.Version) })
	switch {
	case f.OpenShift:
		return obstacle("OpenShift", "OpenShift never rolls back by itself")
	case !ok || back.Image == "":
		return obstacle("NoWayBack", "the history has no earlier release to return to")
	case f.Asked.Image == back.Image:
		return target, nil
	case undeclared >= 0:
		return obstacle("NotReversible", "%s does not list %s in reversibleTo", undone[undeclared].Version, back.Version)
	case slices.ContainsFunc(history[1:], func(h configv1.UpdateHistory) bool { return h.Image == failed.Image }):
		return obstacle("TriedBefore", "this cluster has left %s before, and was asked to take it again", failed.Version)
	case f.Asked.Image != "" && f.Asked.Image != failed.Image:
		return obstacle("OtherRequest", "another release is requested")
	case askedForRollback(f.Version):
		return obstacle("Withdrawn", "the request to go back to %s has been withdrawn", back.Version)
	case f.Paused:
		return obstacle(string(cvstatus.Paused), "the cluster is paused")
	}
	return target, nil
}

// askedForRollback reports whether the operator has asked to go back from the newest release in the history.
func askedForRollback(cv *configv1.ClusterVersion) bool {
	note := requester.LastNote(cv)
	return note.Source == requester.AutoRollback && len(cv.Status.History) > 0 && note.From == cv.Status.History[0].Image
}

// NeedlessRollback reports whether the spec holds the operator's own request to go back from an update that has since completed.
func NeedlessRollback(cv *configv1.ClusterVersion, asked Target) bool {
	return askedForRollback(cv) && cvstatus.Completed(cv.Status.History[0]) &&
		requester.Of(cv, asked.Version, asked.Image).Source == requester.AutoRollback
}
