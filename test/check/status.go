package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

var progressPattern = regexp.MustCompile(`(\d+) of \d+ done \((\d+)% complete\)`)

// statuses returns the ClusterVersion after each write to its status, in the order stored.
func (u Update) statuses() []*configv1.ClusterVersion {
	var all []*configv1.ClusterVersion
	for _, r := range u.Log.Writes() {
		cv := &configv1.ClusterVersion{}
		if r.Resource == "clusterversions" && r.Succeeded() && json.Unmarshal(r.Reply, cv) == nil {
			all = append(all, cv)
		}
	}
	slices.SortStableFunc(all, func(a, b *configv1.ClusterVersion) int {
		return cmp.Or(cmp.Compare(len(a.ResourceVersion), len(b.ResourceVersion)), cmp.Compare(a.ResourceVersion, b.ResourceVersion))
	})
	return all
}

// Progress returns an error if the progress shown for the target ever fell, or reached 100% early.
func (u Update) Progress() error {
	var (
		best, bestPercent int
		started, complete bool
		before            string
	)
	for _, cv := range u.statuses() {
		message := sandbox.Condition(cv, configv1.OperatorProgressing).Message
		if cv.Status.Desired.Image != u.To.Image {
			if started {
				return fmt.Errorf("status.desired went back to %s after %q", cv.Status.Desired.Version, before)
			}
			continue
		}
		started = true
		if sandbox.Completed(cv, u.To) {
			complete, before = true, message
			continue
		}
		done, percent := best, bestPercent // A message about a failure shows no count.
		if m := progressPattern.FindStringSubmatch(message); m != nil {
			done, _ = strconv.Atoi(m[1])
			percent, _ = strconv.Atoi(m[2])
		} else if strings.HasPrefix(message, "Working towards") {
			done, percent = 0, 0
		}
		if complete || done < best || percent < bestPercent {
			return fmt.Errorf("progress fell from %q to %q", before, message)
		}
		if percent == 100 {
			return fmt.Errorf("progress was %q before the update was complete", message)
		}
		best, bestPercent, before = done, percent, message
	}
	if !started {
		return errors.New("the audit log shows no status for the target")
	}
	return nil
}

// History returns an error unless the history is one Completed entry for each release, given oldest first.
func History(cv *configv1.ClusterVersion, releases ...*release.Release) error {
	var got, want []string
	for _, h := range slices.Backward(cv.Status.History) {
		got = append(got, fmt.Sprintf("%s %s %s", h.Version, h.Image, h.State))
	}
	for _, r := range releases {
		want = append(want, fmt.Sprintf("%s %s %s", r.Version, r.Image, configv1.CompletedUpdate))
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("the history is %q, want %q", got, want)
	}
	return nil
}
