package accept

import (
	"errors"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/version"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestAnAcceptedReleaseAndItsRequirements(t *testing.T) {
	reached := func(level string) func(*decider) {
		return func(d *decider) {
			d.in.Record.Updates = []progress.Update{{Image: "new", Groups: []progress.Group{{Level: level, Span: progress.Span{Started: time.Unix(1, 0)}}, {Level: "90"}}}}
		}
	}
	for name, c := range map[string]struct {
		change     func(*decider)
		want, says string
		asks       bool
	}{
		"not met":               {func(*decider) {}, "halted", "runs 1.29.4 (v1.29.4+k3s1)", true},
		"at the hand-over":      {reached("00"), "halted", "To return to 1.0.0 instead", true},
		"past the hand-over":    {reached("50"), "runs", "", false},
		"met":                   {func(d *decider) { d.in.Platform.Version.GitVersion = "v1.30.0" }, "runs", "", true},
		"not answered yet":      {func(d *decider) { d.in.Platform.Version = nil }, "pending", "", true},
		"unreadable":            {func(d *decider) { d.in.Platform.VersionErr = errors.New("it is down") }, "halted", "it is down", true},
		"met before a change":   {func(d *decider) { d.in.Platform.Version.GitVersion, d.in.APIChanges = "v1.30.0", 1 }, "pending", "", true},
		"unmet before a change": {func(d *decider) { d.in.APIChanges = 1 }, "halted", "1.30 or later", true},
		"forced":                {func(d *decider) { d.in.Asked = request.Target{Image: "new", Force: true} }, "runs", "", false},
		"another is forced":     {func(d *decider) { d.in.Asked = request.Target{Image: "other", Force: true} }, "halted", "", true},
		"complete":              {func(d *decider) { d.History[0].State = configv1.CompletedUpdate }, "runs", "", false},
	} {
		t.Run(name, func(t *testing.T) {
			release := &Selected{Fetched: Fetched{Release: &payload.Release{Image: "new", Extensions: map[string]string{
				names.RequirementsKey: `{"apiVersion": "cvo.openshift.io/v1", "kubernetes": {"min": "1.30"}}`,
			}}}}
			d := &decider{}
			d.History = []configv1.UpdateHistory{{Image: "new", State: configv1.PartialUpdate}, {Version: "1.0.0", Image: "old", State: configv1.CompletedUpdate}}
			d.in.Platform.Version = &version.Info{GitVersion: "v1.29.4+k3s1"}
			c.change(d)
			got, says := "pending", ""
			if current := d.ifRequirementsMet(release); current.release != nil {
				got = "runs"
			} else if current.halted != nil {
				got, says = "halted", d.Unmet.Message
			}
			if got != c.want || !strings.Contains(says, c.says) || (d.AskPlatform != nil) != c.asks {
				t.Errorf("it is %s (%s), and asks %v", got, says, d.AskPlatform)
			}
		})
	}
}
