package plan

import (
	"context"
	"errors"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// verifyTimeout bounds the search for a signature.
const verifyTimeout = 30 * time.Second

// check asks what the operator asks before it accepts a release.
func (p *planner) check(ctx context.Context) error {
	cv := p.snapshot.Version
	current := cv.Status.History[0]
	if p.target.Image == current.Image {
		p.warn("The cluster has accepted this release already, so the plan shows only what is still to be done or repaired.")
		return nil
	}
	verdict, message := p.verify(ctx)
	p.waivable(Check{Name: "Signature", Verdict: verdict, Message: message})
	p.findings("Preconditions", precondition.Check(cv, p.target.Version))
	switch opening, err := settings.NextOpening(p.snapshot.Settings.MaintenanceWindows, time.Now()); {
	case current.State != configv1.CompletedUpdate:
		p.warn("The cluster is still moving to %s, so this plan will soon be out of date.", current.Version)
	case err != nil:
		p.plan.Checks = append(p.plan.Checks, Check{Name: "Windows", Verdict: Fails, Message: err.Error()})
	case !opening.Open:
		p.warn("The update would wait for the next maintenance window: %s.", settings.Clock(opening.Opens))
	}
	if p.snapshot.Settings.Paused {
		p.warn("The cluster is paused, so the update would wait for: kubectl cvo resume")
	}
	return nil
}

// waivable adds a check that a forced update goes past.
func (p *planner) waivable(check Check) {
	if check.Message = text.Line(check.Message, 2000); p.Force && check.Verdict != Passes {
		check.Verdict, check.Message = Passes, "only by force: "+check.Message
	}
	p.plan.Checks = append(p.plan.Checks, check)
}

func (p *planner) findings(name string, findings precondition.Findings) {
	if len(findings.Blocking()) == 0 {
		p.waivable(Check{Name: name, Verdict: Passes})
	}
	for _, finding := range findings {
		if finding.Blocks {
			p.waivable(Check{Name: name, Verdict: Fails, Message: finding.Reason + ": " + finding.Message})
		} else {
			p.warn("%s", finding.Message)
		}
	}
}

func (p *planner) verify(ctx context.Context) (Verdict, string) {
	if p.target.Directory {
		return Unchecked, "a directory has no signature"
	}
	ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
	defer cancel()
	digest := pull.Digest(p.target.Image)
	policy, _ := accept.PolicyOf(p.held.Selected) // Keys that cannot be read trust nothing, for the operator too.
	outcome, err := signature.Verify(ctx, digest, signature.Input{
		Policy: policy, Trust: p.snapshot.Settings.Trust, InCluster: p.reach.SignaturesOf(digest), Stores: p.reach.Stores, Egress: p.reach.Pull.Egress,
	})
	var refusal *signature.Refusal
	switch {
	case err == nil:
		return Passes, outcome.Note
	case p.currentErr != nil:
		return Unchecked, "the keys are in the cluster's own release, which cannot be read"
	case p.reach.Err != nil:
		return Unchecked, p.reach.Err.Error()
	case errors.As(err, &refusal) && refusal.Cause == signature.StoreUnreachable:
		return Unchecked, "the cluster may reach a store that this machine cannot: " + err.Error()
	}
	return Fails, err.Error()
}

// checkStoredVersions holds the release's CRDs against what the rehearsal has read of the live ones.
func (p *planner) checkStoredVersions(all []*rehearsal) {
	stored := map[string][]string{}
	for _, r := range all {
		if len(r.storedVersions) > 0 {
			stored[r.Name] = r.storedVersions
		}
	}
	definitions := accept.Definitions(p.selection.Applied, func(m *payload.Manifest) bool { return stored[m.ID.Name] == nil })
	p.findings("StoredVersions", accept.DroppedVersions(definitions, func(name string) []string { return stored[name] }))
}

// warnOfHealth names the release's operators at which the update would wait if they stay as they are.
func (p *planner) warnOfHealth(operators []configv1.ClusterOperator) {
	var verdicts []clusteroperator.Verdict
	for _, co := range operators {
		verdict := clusteroperator.Judge(co.Name, []configv1.OperandVersion{{}}, co.Status)
		awaited := slices.ContainsFunc(p.selection.Applied, func(m *payload.Manifest) bool {
			return m.ID.GroupKind() == order.ClusterOperator && m.ID.Name == co.Name
		})
		if awaited && (verdict.Reason == clusteroperator.NotAvailable || verdict.Reason == clusteroperator.Degraded) {
			verdicts = append(verdicts, verdict)
		}
	}
	for _, finding := range clusteroperator.Aggregate(verdicts) {
		p.warn("The update waits for operators that are not healthy. %s", finding.Message)
	}
}
