package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func imageCommand() *cobra.Command {
	var root string
	cmd := &cobra.Command{
		Use:     "image NAME",
		Short:   "Print the pull spec of one of the release's images",
		Example: "  cluster-version-operator image etcd",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			release, err := payload.LoadMetadata(os.DirFS(root))
			if err != nil {
				return failure(fmt.Errorf("reading the release in %s: %w", root, err))
			}
			image, ok := release.Images.Named(args[0])
			if !ok {
				return failure(fmt.Errorf("release %s has no image called %q", release.Version, args[0]))
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), image.PullSpec)
			return failure(err)
		},
	}
	cmd.Flags().StringVar(&root, "payload-dir", "/", "directory that holds release-manifests/")
	return cmd
}
