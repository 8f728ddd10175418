package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

func newSandboxToolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tools",
		Short:   "Get etcd, kube-apiserver, oc and Prometheus if they are missing, and print where they are",
		Example: "  kubectl cvo sandbox tools",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := ensureTools(cmd)
			if err != nil {
				return err
			}
			dir, err := tools.Dir()
			if err != nil {
				return err
			}
			if set.Prometheus, err = (tools.Installer{Dir: dir, Log: cmd.ErrOrStderr()}).EnsurePrometheus(cmd.Context()); err != nil {
				return err
			}
			const missing = "NOT FOUND: tests that need it will skip"
			fmt.Fprintf(cmd.OutOrStdout(), "etcd            %s\nkube-apiserver  %s\noc              %s\nprometheus      %s\n",
				set.Etcd, set.APIServer, cmp.Or(set.OC, missing), cmp.Or(set.Prometheus, missing))
			return nil
		},
	}
}

func ensureTools(cmd *cobra.Command) (tools.Set, error) {
	dir, err := tools.Dir()
	if err != nil {
		return tools.Set{}, err
	}
	return tools.Installer{Dir: dir, Log: cmd.ErrOrStderr()}.Ensure(cmd.Context())
}
