package accept

import (
	"context"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
)

// Unmet requirements are looked at again even without an event: discovery lags behind a new CRD, and
// nothing announces a new version of Kubernetes.
const (
	firstPlatformRetry = 500 * time.Millisecond
	lastPlatformRetry  = time.Minute
)

// PlatformQuestion asks whether the cluster meets the requirements of some releases.
type PlatformQuestion struct {
	Needs []requirement.Requirements
	// APIChanges is Input.APIChanges, so that each change makes it another question.
	APIChanges int64
}

// PlatformAnswer is the answer to a PlatformQuestion.
type PlatformAnswer struct {
	precondition.Platform
	APIChanges int64
	retry      time.Duration
}

// Ask asks the cluster, and says when to ask again. That is never, if the requirements are met.
func (q PlatformQuestion) Ask(ctx context.Context, client *kube.Client, last PlatformAnswer) (PlatformAnswer, time.Duration) {
	answer := PlatformAnswer{Platform: precondition.ReadPlatform(ctx, client, q.Needs...), APIChanges: q.APIChanges}
	for _, needs := range q.Needs {
		if unmet, _ := answer.Check(needs); len(unmet) > 0 {
			if answer.retry = firstPlatformRetry; last.APIChanges == q.APIChanges {
				answer.retry = min(max(2*last.retry, firstPlatformRetry), lastPlatformRetry)
			}
		}
	}
	return answer, answer.retry
}

// RequirementsApply reports whether a cluster must meet those of a release. Its last completed one is spared,
// so that it is always repaired, and is always the way back.
func RequirementsApply(history []configv1.UpdateHistory, image string) bool {
	last, installed := cvstatus.LastCompleted(history)
	return !installed || last.Image != image
}

// requirements returns those of a release that the cluster does not meet. known is false until it has answered.
func (d *decider) requirements(release *Selected) (findings precondition.Findings, known bool) {
	if !RequirementsApply(d.History, release.Release.Image) {
		return nil, true
	}
	needs, invalid := precondition.Needs(release.Release, release.Applied)
	if needs.IsZero() {
		return invalid, true
	}
	if d.AskPlatform == nil {
		d.AskPlatform = &PlatformQuestion{APIChanges: d.in.APIChanges}
	}
	d.AskPlatform.Needs = append(d.AskPlatform.Needs, needs)
	findings, known = d.in.Platform.Check(needs)
	// An answer from before a change can uphold a refusal, but cannot let a release in.
	return findings, known && (len(findings) > 0 || d.in.Platform.APIChanges == d.in.APIChanges)
}

// ifRequirementsMet lets the accepted release run, unless it has yet to touch a component and the cluster does not
// meet its requirements. An earlier operator may have accepted it without that check.
func (d *decider) ifRequirementsMet(release *Selected) current {
	in, image := d.in, release.Release.Image
	if in.Running != nil && in.Running.Release == release.Release || in.Asked.Force && in.Asked.Image == image || pastHandover(in.Record, image) {
		return current{release: release}
	}
	findings, known := d.requirements(release)
	if !known {
		return current{}
	} else if findings = findings.Blocking(); len(findings) == 0 {
		return current{release: release}
	}
	wayOut := "It goes on by itself once the cluster meets them."
	if last, installed := cvstatus.LastCompleted(d.History); installed {
		wayOut += fmt.Sprintf(" To return to %s instead: kubectl cvo rollback", last.Version)
	}
	message := fmt.Sprintf("Nothing more of %s is applied, because of its requirements: %s\n%s", release.Release.Version, text.Clip(findings.String(), 4000), wayOut)
	d.Unmet = &cvstatus.Condition{Type: cvstatus.Failing, Status: configv1.ConditionTrue, Reason: "RequirementsNotMet", Message: message}
	return current{halted: release, refusal: &cvstatus.Condition{Type: cvstatus.ReleaseAccepted, Status: configv1.ConditionFalse, Reason: PreconditionChecks, Message: message}}
}

// pastHandover reports whether the release's own operator has begun to apply it, and so has checked it. To stop then would
// leave the components half updated.
func pastHandover(record progress.Record, image string) bool {
	update, _ := record.Latest(image)
	return update.Finished.IsZero() && slices.ContainsFunc(update.Groups, func(g progress.Group) bool {
		return !g.Started.IsZero() && (g.Level > "00" || update.Mode == order.Install)
	})
}
