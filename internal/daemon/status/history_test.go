package status

import (
	"fmt"
	"slices"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
)

func TestHistoryProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var history []configv1.UpdateHistory
		var first, lastCompleted string
		minor, patch := 0, 0
		for i, move := range rapid.SliceOfN(rapid.IntRange(0, 19), 1, 300).Draw(t, "moves") {
			if move < 2 {
				minor, patch = minor+1, 0
			} else if move < 16 {
				patch++
			}
			version, complete, before := fmt.Sprintf("1.%d.%d", minor, patch), move%3 != 0, slices.Clone(history)
			release := Accepted{Release: configv1.Release{Version: version, Image: "r@" + version}, Verified: move%2 == 0}
			history = advance(history, release, complete, metav1.NewTime(time.Unix(int64(i+1), 0)))
			if i == 0 {
				first = version
			}
			if complete {
				lastCompleted = version
			}

			last, _ := cvstatus.LastCompleted(history)
			switch {
			case len(history) > maxHistory || history[0].Version != version || history[len(history)-1].Version != first || last.Version != lastCompleted:
				t.Fatalf("after %s the history is %v", version, history)
			case cvstatus.IsNewest(before, version, release.Image) && (len(history) != len(before) || before[0].Verified && !history[0].Verified):
				t.Fatalf("seeing %s again changed %v to %v", version, before[0], history[0])
			}
			for j, entry := range history {
				if (entry.CompletionTime == nil) != (j == 0 && !cvstatus.Completed(entry)) || j > 0 && !entry.StartedTime.Before(&history[j-1].StartedTime) {
					t.Fatalf("entry %d is %v", j, entry)
				}
			}
		}
	})
}

func TestPruningKeepsWhatTellsMost(t *testing.T) {
	// Each case edits the oldest ten of 101 Completed patches of 1.1, newest first.
	for name, c := range map[string]struct {
		edit func(h []configv1.UpdateHistory)
		want int
	}{
		"the oldest but one":             {func([]configv1.UpdateHistory) {}, 99},
		"a Partial between patches":      {func(h []configv1.UpdateHistory) { h[91].State = configv1.PartialUpdate }, 91},
		"not the ends of a minor":        {func(h []configv1.UpdateHistory) { h[100].Version, h[99].Version = "1.0.0", "1.0.1" }, 97},
		"not a Partial between minors":   {func(h []configv1.UpdateHistory) { h[100].Version, h[99].State = "1.0.0", configv1.PartialUpdate }, 97},
		"not a recent Partial, for long": {func(h []configv1.UpdateHistory) { h[20].State = configv1.PartialUpdate }, 99},
	} {
		history := make([]configv1.UpdateHistory, maxHistory+1)
		for i := range history {
			history[i] = configv1.UpdateHistory{State: configv1.CompletedUpdate, Version: fmt.Sprintf("1.1.%d", maxHistory-i)}
		}
		if c.edit(history); leastTelling(history) != c.want {
			t.Errorf("%s: entry %d goes, want %d", name, leastTelling(history), c.want)
		}
	}
}
