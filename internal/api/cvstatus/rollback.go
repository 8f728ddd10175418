package cvstatus

import (
	"slices"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
)

// WayBack returns the release to which a rollback leads: the last one completed before the newest in a
// history. undone are the entries since. There is none if the newest is itself a rollback.
func WayBack(history []configv1.UpdateHistory) (target configv1.UpdateHistory, undone []configv1.UpdateHistory, ok bool) {
	if len(history) == 0 || IsRollback(history) {
		return target, nil, false
	}
	i := 1 + slices.IndexFunc(history[1:], Completed)
	if i == 0 || history[i].Image == history[0].Image || isLater(history[i].Version, history[0].Version) {
		return target, nil, false
	}
	return history[i], history[:i], true
}

// LeadsBack reports whether an image is that of the release that WayBack returns.
func LeadsBack(history []configv1.UpdateHistory, image string) bool {
	target, _, ok := WayBack(history)
	return ok && image != "" && target.Image == image
}

// IsRollback reports whether the newest entry of a history goes back to a release that the cluster has completed.
func IsRollback(history []configv1.UpdateHistory) bool {
	return len(history) > 2 && !isLater(history[0].Version, history[1].Version) &&
		slices.ContainsFunc(history[2:], func(h configv1.UpdateHistory) bool { return Completed(h) && h.Image == history[0].Image })
}

// isLater compares x.y.z alone, since distributions order their suffixes in ways of their own.
func isLater(a, b string) bool {
	first, _ := semver.Parse(a) // A version that cannot be read counts as 0.0.0.
	second, _ := semver.Parse(b)
	first.Pre, second.Pre = nil, nil
	return first.GT(second)
}
