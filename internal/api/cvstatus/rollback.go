package cvstatus

import (
	"slices"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
)

// WayBack returns the release to which a rollback leads: the last one completed before the newest in a
// history. undone are the entries of other releases since. There is none if the newest is itself a rollback.
func WayBack(history []configv1.UpdateHistory) (target configv1.UpdateHistory, undone []configv1.UpdateHistory, ok bool) {
	if len(history) == 0 || IsRollback(history) {
		return target, nil, false
	}
	i := 1 + slices.IndexFunc(history[1:], Completed)
	if i == 0 || !precedes(history, history[i], history[0]) {
		return target, nil, false
	}
	target = history[i]
	return target, slices.DeleteFunc(slices.Clone(history[:i]), func(h configv1.UpdateHistory) bool { return h.Image == target.Image }), true
}

// LeadsBack reports whether an image is that of the release that WayBack returns.
func LeadsBack(history []configv1.UpdateHistory, image string) bool {
	target, _, ok := WayBack(history)
	return ok && image != "" && target.Image == image
}

// IsRollback reports whether the newest entry of a history goes back to a release that the cluster has completed.
func IsRollback(history []configv1.UpdateHistory) bool {
	if len(history) < 3 {
		return false
	}
	target := history[0]
	last, _ := LastCompleted(history[1:])
	return precedes(history, target, history[1]) && !precedes(history, last, target) &&
		slices.ContainsFunc(history[2:], func(h configv1.UpdateHistory) bool { return Completed(h) && h.Image == target.Image })
}

// precedes reports whether one release of a history is earlier than another. Distributions order the words
// in their suffixes in ways of their own, so where those differ it is the one that the cluster had first.
func precedes(history []configv1.UpdateHistory, a, b configv1.UpdateHistory) bool {
	first, _ := semver.Parse(a.Version) // A version that cannot be read counts as 0.0.0.
	second, _ := semver.Parse(b.Version)
	sameWords := len(first.Pre) == 0 || len(second.Pre) == 0 ||
		slices.EqualFunc(first.Pre, second.Pre, func(a, b semver.PRVersion) bool { return a.VersionStr == b.VersionStr })
	if !sameWords {
		first.Pre, second.Pre = nil, nil
	}
	if !first.EQ(second) {
		return first.LT(second)
	}
	for _, h := range slices.Backward(history) {
		if h.Image == a.Image || h.Image == b.Image {
			return h.Image != b.Image
		}
	}
	return false
}
