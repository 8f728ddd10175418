package plan

import (
	"context"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
)

// warnOfUnready names the objects that exist, and that the release's health rules find not ready.
func (p *planner) warnOfUnready(ctx context.Context) {
	for _, m := range p.selection.Applied {
		rules, operator := healthrule.Of(m)
		if operator == "" {
			continue
		}
		// The object's own entry in the plan tells of one that is absent or cannot be read.
		object, err := write.Locate(ctx, p.cluster.Client, m)
		if err != nil {
			continue
		}
		if live, err := object.Get(ctx); err == nil && live != nil {
			if cause := healthrule.Judge(rules, live).Cause; cause != "" {
				p.warn("As things stand, the %s would wait for %s: %s: %s", p.plan.Purpose.Noun(), operator, m.ID, cause)
			}
		}
	}
}
