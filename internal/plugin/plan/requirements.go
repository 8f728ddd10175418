package plan

import (
	"context"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
)

// checkRequirements asks whether the cluster has what the release declares that it needs.
func (p *planner) checkRequirements(ctx context.Context) error {
	_, declared := p.target.Extensions[names.RequirementsKey]
	if declared && p.plan.Purpose != ForSettings && accept.RequirementsApply(p.snapshot.Version.Status.History, p.target.Image) && (p.Install == nil || !p.isAccepted()) {
		p.findings("Requirements", precondition.CheckRequirements(ctx, p.cluster.Client, p.target.Release, p.selection.Applied))
	}
	return nil
}
