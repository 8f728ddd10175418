package plan

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// plannerFor plans an empty release for a cluster that has completed the images, the newest first.
func plannerFor(target string, completed ...string) *planner {
	p := &planner{plan: &Plan{}, target: Source{Release: &payload.Release{Image: target}}, current: Source{Release: &payload.Release{}}}
	p.snapshot.Version = &configv1.ClusterVersion{}
	for _, image := range completed {
		status := &p.snapshot.Version.Status
		status.History = append(status.History, configv1.UpdateHistory{Image: image, State: configv1.CompletedUpdate})
	}
	return p
}

func TestOnlyTheLastCompletedReleaseMayBeEmpty(t *testing.T) {
	for target, refused := range map[string]bool{"a": true, "b": false, "c": true} {
		if err := plannerFor(target, "b", "a").choose(t.Context()); (err != nil) != refused {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestAHostedOperatorsOwnReleaseIsNotChecked(t *testing.T) {
	for _, hosted := range []bool{false, true} {
		p := plannerFor("a", "b", "a")
		p.operatorImage, p.installed.Flags.HyperShift = "a", hosted
		if got := p.choice().Unchecked; got != hosted {
			t.Errorf("hosted is %t, but Unchecked is %t", hosted, got)
		}
	}
}

func TestAnotherCandidateSparesTheTargetNoCheck(t *testing.T) {
	p := plannerFor("c", "a")
	p.snapshot.Version.Status.History[0].State, p.operatorImage = configv1.PartialUpdate, "b"
	if got := p.choice(); got.Unchecked {
		t.Errorf("got %+v", got)
	}
}
