package accept

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
)

func TestChoose(t *testing.T) {
	// A history is newest first, and ? marks a Partial entry.
	for name, c := range map[string]struct {
		history, asked, local string
		hosted                bool
		want                  string
	}{
		"an install":                       {"", "b", "a", false, "a  false"},
		"a request waits for the install":  {"a?", "b", "a", false, "a  false"},
		"a wrong install is corrected":     {"a?", "", "b", false, "a b true"},
		"a request":                        {"a", "b", "a", false, "a b false"},
		"a request that has been met":      {"b a", "b", "a", false, "b  false"},
		"clearing goes nowhere":            {"b? a", "", "a", false, "b  false"},
		"a new release on disk":            {"a", "", "b", false, "a b true"},
		"also when it is asked for":        {"a", "b", "b", false, "a b true"},
		"but the request wins":             {"b a", "b", "c", false, "b  false"},
		"the way out of a bad update":      {"b? a", "a", "a", false, "b a true"},
		"going back from a finished one":   {"b a", "a", "a", false, "b a false"},
		"a hosted operator's release wins": {"b a", "", "a", true, "b a true"},
	} {
		var history []configv1.UpdateHistory
		for _, word := range strings.Fields(c.history) {
			image, partial := strings.CutSuffix(word, "?")
			state := map[bool]configv1.UpdateState{true: configv1.PartialUpdate, false: configv1.CompletedUpdate}[partial]
			history = append(history, configv1.UpdateHistory{Image: image, State: state})
		}
		choice := Choose(history, request.Target{Image: c.asked}, request.Target{Image: c.local}, c.hosted)
		if got := fmt.Sprint(choice.Current.Image, " ", choice.Candidate.Image, " ", choice.Unchecked); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
