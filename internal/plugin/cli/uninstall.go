package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/installer"
)

func newUninstallCommand() *cobra.Command {
	var flags clusterFlags
	var force bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the operator from a Kubernetes cluster, and leave the workloads",
		Long: `Stop the operator, and delete its Deployment, rights, Service and certificate.

Everything that the release installed keeps running. The ClusterVersion and its history stay too,
so that installing the same release again goes on from there.`,
		Example: "  kubectl cvo uninstall",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := flags.config()
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			cluster, err := installer.Connect(config, out)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
			defer cancel()
			removed, err := cluster.Uninstall(ctx, force)
			switch {
			case err != nil:
			case removed:
				fmt.Fprintln(out, "The operator is gone. The release's workloads and the ClusterVersion remain.")
			default:
				fmt.Fprintf(out, "The operator is not installed in %s.\n", config.Host)
			}
			return err
		},
	}
	flags.bind(cmd)
	cmd.Flags().BoolVar(&force, "force", false, "Uninstall even in the middle of an update")
	cmd.Flags().DurationVar(&timeout, "timeout", 5*time.Minute, "How long to wait for the operator to stop")
	return cmd
}
