package cli

import (
	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/installer"
)

func newAlertsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "alerts",
		Short: "Print the operator's alerts as a Prometheus rule file",
		Long: `Print the operator's alerts as a Prometheus rule file, for a cluster that is not OpenShift.

The rules expect the scrape job to be called cluster-version-operator.`,
		Example: "  kubectl cvo alerts > cluster-version-operator.rules.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := installer.AlertRules()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(rules)
			}
			return err
		},
	}
}
