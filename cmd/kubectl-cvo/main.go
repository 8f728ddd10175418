// Command kubectl-cvo is the plugin for people: `kubectl cvo` and `oc cvo`.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/logoutput"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/cli"
)

func main() {
	if err := logoutput.Escape(); err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := cli.Run(ctx, cli.Arguments(os.Args), os.Stdout, os.Stderr)
	stop()
	if err != nil {
		os.Exit(1)
	}
}
