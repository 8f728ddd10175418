package plan

import (
	"context"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
)

// readArchitectures has releases picked from manifest lists for the cluster, and not for this machine.
func (p *planner) readArchitectures(ctx context.Context) (err error) {
	p.snapshot.Architectures, err = p.cluster.Architectures(ctx)
	p.Registry.Architecture = p.snapshot.Architectures.First()
	p.egress.Pull.Architecture = p.Registry.Architecture
	return err
}

// checkFit refuses a target that the cluster cannot run, and warns of parts that it would never get.
func (p *planner) checkFit(context.Context) error {
	p.plan.warnOfCapabilities(p.selection.Capabilities.Unknown)
	if p.isAccepted() {
		return nil
	}
	return p.snapshot.Architectures.Check(p.target.Version, p.target.architecture)
}

func (p *Plan) warnOfCapabilities(unknown []capability.Name) {
	if len(unknown) > 0 {
		p.Warnings = append(p.Warnings, "The release has capabilities that this plugin does not know: "+capability.Join(unknown)+
			". Their objects are applied only by an operator that knows them.")
	}
}
