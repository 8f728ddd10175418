package cli

import (
	"context"
	"io/fs"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
)

// pullFor pulls a release for a cluster's architecture, and refuses one that the cluster cannot run.
func (f *registryFlags) pullFor(ctx context.Context, cluster *client.Client, source string) (files fs.FS, image string, err error) {
	architectures, err := cluster.Architectures(ctx)
	if err != nil {
		return nil, "", err
	}
	if files, image, err = f.Pull(ctx, source, architectures.First()); err != nil {
		return nil, "", err
	}
	return files, image, architectures.Check(source, pull.Architecture(files))
}
