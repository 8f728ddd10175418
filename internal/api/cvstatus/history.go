package cvstatus

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
)

// IsNewest reports whether the newest entry of a history is for a release.
func IsNewest(history []configv1.UpdateHistory, version, image string) bool {
	return len(history) > 0 && history[0].Image == image && (history[0].Version == version || history[0].Version == "")
}

// LastCompleted returns the newest Completed entry.
func LastCompleted(history []configv1.UpdateHistory) (configv1.UpdateHistory, bool) {
	if i := slices.IndexFunc(history, Completed); i >= 0 {
		return history[i], true
	}
	return configv1.UpdateHistory{}, false
}

// Completed reports whether an entry's release was applied to its end.
func Completed(entry configv1.UpdateHistory) bool { return entry.State == configv1.CompletedUpdate }
