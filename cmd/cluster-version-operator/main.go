// Command cluster-version-operator is the daemon.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/logoutput"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

func main() {
	root := &cobra.Command{
		Use:               "cluster-version-operator",
		Short:             "Applies a release to a cluster in order, and updates it",
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error { return logoutput.Escape() },
	}
	logFlags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(logFlags)
	root.PersistentFlags().AddGoFlagSet(logFlags)
	logFlags.VisitAll(func(f *flag.Flag) { root.PersistentFlags().Lookup(f.Name).Hidden = f.Name != "v" })
	root.AddCommand(startCommand(), renderCommand(), imageCommand(), probeCommand(), versionCommand())

	err := root.ExecuteContext(untilSignal())
	klog.Flush()
	if err != nil {
		fmt.Fprintln(text.Escaper{Out: os.Stderr}, "Error:", err)
		if errors.As(err, new(failed)) {
			os.Exit(255)
		}
		os.Exit(1)
	}
}

// failed marks an error of render or image that is not a mistake in the command line. It exits with
// status 255, as upstream's callers expect.
type failed struct{ error }

func failure(err error) error {
	if err == nil {
		return nil
	}
	return failed{err}
}

// untilSignal returns a context that the first signal ends. The second ends the process.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		klog.InfoS("Shutting down", "signal", <-signals)
		cancel()
		<-signals
		klog.FlushAndExit(klog.ExitFlushTimeout, 255)
	}()
	return ctx
}
