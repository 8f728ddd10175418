package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

func newSandboxToolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tools",
		Short: "Get etcd, kube-apiserver and oc if they are missing, and print where they are",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := ensureTools(cmd)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "etcd            %s\nkube-apiserver  %s\noc              %s\n",
				set.Etcd, set.APIServer, cmp.Or(set.OC, "NOT FOUND: tests that need it will skip"))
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
