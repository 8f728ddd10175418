// Command bench measures an install and an update by this operator, by upstream's when UPSTREAM_CVO
// is set, and by the floor: a client that only sends the writes. It sees nothing but each process
// and the API server, and needs Linux for /proc.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

type settings struct {
	from, to, operator, upstream               string
	runs, upstreamRuns, drifts, upstreamDrifts int
	delay, idle                                time.Duration
}

func main() {
	var s settings
	flag.StringVar(&s.from, "from", "../shared/releases/openshift-4.19", "payload to install")
	flag.StringVar(&s.to, "to", "../shared/releases/openshift-4.20", "payload to update to")
	flag.StringVar(&s.operator, "operator", "bin/cluster-version-operator", "our operator")
	flag.StringVar(&s.upstream, "upstream", os.Getenv("UPSTREAM_CVO"), "upstream's operator; empty leaves it out")
	flag.IntVar(&s.runs, "runs", 3, "runs of our operator and of the floor")
	flag.IntVar(&s.upstreamRuns, "upstream-runs", 1, "runs of upstream's operator")
	flag.IntVar(&s.drifts, "drifts", 10, "objects to delete in each run of our operator")
	flag.IntVar(&s.upstreamDrifts, "upstream-drifts", 3, "objects to delete in each run of upstream's, which takes minutes over each")
	flag.DurationVar(&s.delay, "delay", 200*time.Millisecond, "how long each second-level operator takes to report")
	flag.DurationVar(&s.idle, "idle", 30*time.Second, "how long to watch each operator's first run idling; upstream needs 10m for a fair figure")
	flag.Parse()
	klog.SetLogger(klog.Logger{})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, s)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings) error {
	dir, err := tools.Dir()
	if err != nil {
		return err
	}
	opts := sandbox.Options{Tools: tools.Find(dir), Operator: s.operator, Releases: []string{s.from, s.to}, Delay: s.delay}
	if s.upstream == "" {
		s.upstreamRuns = 0
		fmt.Fprintln(os.Stderr, "UPSTREAM_CVO is not set, so upstream is left out.")
	}
	ours, upstream, floor := figures{}, figures{}, figures{}
	// Taking turns spreads the machine's noise over all three.
	for i := range max(s.runs, s.upstreamRuns) {
		idle := s.idle
		if i > 0 {
			idle = 0
		}
		for _, subject := range []struct {
			name    string
			runs    int
			measure func(context.Context, *sandbox.Sandbox) error
		}{
			{"ours", s.runs, operatorRun{figures: ours, idle: idle, drifts: s.drifts}.measure},
			{"the floor", s.runs, floorRun{figures: floor, delay: s.delay}.measure},
			{"upstream", s.upstreamRuns, operatorRun{figures: upstream, upstream: s.upstream, idle: idle, drifts: s.upstreamDrifts}.measure},
		} {
			if i >= subject.runs {
				continue
			}
			fmt.Fprintf(os.Stderr, "Run %d of %d: %s\n", i+1, subject.runs, subject.name)
			box, err := sandbox.New(ctx, opts)
			if err != nil {
				return err
			}
			if err = subject.measure(ctx, box); err != nil {
				err = fmt.Errorf("%s: %w\n%s", subject.name, err, box.OperatorLog(20))
			}
			if err := errors.Join(err, box.Close()); err != nil {
				return err
			}
		}
	}
	fmt.Printf("\n%s to %s on %d cores. Operators report after %s; idle for %s.\n", s.from, s.to, runtime.NumCPU(), s.delay, s.idle)
	fmt.Print("Medians, with the range and the number of samples. Times run from process start; requests leave out leases and watches.\n\n")
	return printTable(os.Stdout, ours, upstream, floor)
}
