// Command kubectl-cvo is the plugin for people: `kubectl cvo` and `oc cvo`.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	root := cli.New()
	root.SetArgs(cli.Arguments(os.Args))
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}
