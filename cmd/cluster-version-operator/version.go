package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/version"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of this program",
		Args:  cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "ClusterVersionOperator", version.String())
		},
	}
}
