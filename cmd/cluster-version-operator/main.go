// Command cluster-version-operator is the daemon.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
)

func main() {
	root := &cobra.Command{
		Use:               "cluster-version-operator",
		Short:             "Applies a release to a cluster in order, and updates it",
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	logFlags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(logFlags)
	root.PersistentFlags().AddGoFlagSet(logFlags)
	logFlags.VisitAll(func(f *flag.Flag) { root.PersistentFlags().Lookup(f.Name).Hidden = f.Name != "v" })
	root.AddCommand(startCommand())

	err := root.ExecuteContext(untilSignal())
	klog.Flush()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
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
