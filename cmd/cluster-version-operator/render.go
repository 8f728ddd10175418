package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/bootstrap"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/startflags"
)

func renderCommand() *cobra.Command {
	var options bootstrap.Options
	var root, output string
	cmd := &cobra.Command{
		Use:   "render",
		Short: "Write the manifests and the static pod with which an installer starts a cluster",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if output == "" || options.ReleaseImage == "" {
				return errors.New("--output-dir and --release-image are required")
			}
			options.Profile = startflags.ReadEnvironment(os.LookupEnv).Profile
			files, err := bootstrap.Files(os.DirFS(root), options)
			if err == nil {
				err = bootstrap.Write(output, files)
			}
			return failure(err)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&output, "output-dir", "", "directory that receives manifests/ and bootstrap/")
	flags.StringVar(&options.ReleaseImage, "release-image", "", "pull spec of the release")
	flags.StringVar(&options.FeatureGateFile, "feature-gate-manifest-path", "", "file with the cluster's FeatureGate")
	flags.StringVar(&options.ClusterVersionFile, "cluster-version-manifest-path", "", "file with the cluster's ClusterVersion, for its overrides")
	flags.StringVar(&root, "payload-dir", "/", "directory that holds manifests/, release-manifests/ and bootstrap/")
	return cmd
}
