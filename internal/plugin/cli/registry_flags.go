package cli

import (
	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
)

// registryFlags say how a command reaches registries.
type registryFlags struct{ registryclient.Client }

func (f *registryFlags) bind(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.Insecure, "insecure", false, "Allow registries with plain HTTP or an untrusted certificate")
}
