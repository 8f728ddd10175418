package plan

import (
	"context"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
)

// LoaderFor returns a loader that also tries a cluster's mirrors and logins, if it has any that can be read.
func LoaderFor(ctx context.Context, cluster *client.Client, registry registryclient.Client) Loader {
	loader := Loader{Registry: registry}
	// What cannot be read is done without.
	operator, _ := cluster.Operator(ctx)
	registries, _ := operator.Flags.Outside.Registries()
	if in, err := cluster.Inputs(ctx, registries); err == nil && len(in.Snapshot.Version.Status.History) > 0 &&
		len(in.Egress.Pull.Mirrors)+len(in.Egress.Pull.Credentials) > 0 {
		loader.cluster = &in.Egress.Pull
	}
	return loader
}
