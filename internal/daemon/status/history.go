package status

import (
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
)

const maxHistory = 100

// advance brings a history, which it may modify, up to date with the accepted release.
func advance(history []configv1.UpdateHistory, release Accepted, complete bool, now metav1.Time) []configv1.UpdateHistory {
	if !cvstatus.IsNewest(history, release.Version, release.Image) {
		if len(history) > 0 && history[0].CompletionTime == nil {
			history[0].CompletionTime = &now
		}
		// What a digest holds cannot change, so a return to one that was verified is verified.
		verified := strings.Contains(release.Image, "@") && slices.ContainsFunc(history, func(h configv1.UpdateHistory) bool { return h.Image == release.Image && h.Verified })
		history = slices.Insert(history, 0, configv1.UpdateHistory{State: configv1.PartialUpdate, StartedTime: now, Image: release.Image, Verified: verified})
	}
	entry := &history[0]
	entry.Version, entry.Verified = release.Version, entry.Verified || release.Verified
	if entry.AcceptedRisks == "" {
		entry.AcceptedRisks = release.AcceptedRisks
	}
	entry.AcceptedRisks = noteWaivers(notePatches(entry.AcceptedRisks, release.Patches), release.Gates)
	if complete && (!cvstatus.Completed(*entry) || entry.CompletionTime == nil) {
		entry.State, entry.CompletionTime = configv1.CompletedUpdate, &now
	}
	for len(history) > maxHistory {
		i := leastTelling(history)
		history = slices.Delete(history, i, i+1)
	}
	return history
}

// leastTelling returns the index of the entry that says least about how the cluster came to be.
func leastTelling(history []configv1.UpdateHistory) int {
	worst, lowest := 0, 0.0
	for i := range history {
		if score := worth(history, i) - 1.01*float64(i); i == 0 || score < lowest {
			worst, lowest = i, score
		}
	}
	return worst
}

func worth(history []configv1.UpdateHistory, i int) float64 {
	if i < 5 || i == len(history)-1 || i == slices.IndexFunc(history, cvstatus.Completed) {
		return 1000
	}
	// The nearest Completed entries on either side.
	var newer, older *configv1.UpdateHistory
	for j := i - 1; j >= 0 && newer == nil; j-- {
		if cvstatus.Completed(history[j]) {
			newer = &history[j]
		}
	}
	if j := slices.IndexFunc(history[i+1:], cvstatus.Completed); j >= 0 {
		older = &history[i+1+j]
	}
	switch entry := &history[i]; {
	case cvstatus.Completed(*entry) && (!sameMinor(entry, newer) || !sameMinor(entry, older)):
		return 30
	case cvstatus.Completed(*entry), newer == nil, older == nil:
		return 0
	case !sameMinor(newer, older):
		return 20
	case newer.Version != older.Version:
		return -20
	}
	return 0
}

func sameMinor(a, b *configv1.UpdateHistory) bool {
	if a == nil || b == nil {
		return false
	}
	first, _ := semver.Parse(a.Version) // Entries with no version count as one minor.
	second, _ := semver.Parse(b.Version)
	return first.Major == second.Major && first.Minor == second.Minor
}
