package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/server"
)

func probeCommand() *cobra.Command {
	var socket string
	cmd := &cobra.Command{
		Use:       "probe healthz|readyz",
		Short:     "Ask the operator in this pod whether it is alive, or ready",
		ValidArgs: []string{"healthz", "readyz"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), 10*time.Second)
			defer cancel()
			return server.Probe(ctx, socket, args[0])
		},
	}
	cmd.Flags().StringVar(&socket, "socket", "/run/probes/socket", "the operator's --probe-socket")
	return cmd
}
