package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"reflect"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/view"
)

const statusPeriod = time.Second

type statusFlags struct {
	cluster clusterFlags
	watch   bool
	output  string
}

func newStatusCommand() *cobra.Command {
	var f statusFlags
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show how far an update has come, what it waits on, and the time left",
		Long: `Show how far an install or update has come, what it is waiting on and why, and each operator's
operands. The time left is a range taken from this cluster's earlier updates.

With --watch, a terminal is redrawn each second, and a pipe gets a new report at each change.`,
		Example: `  kubectl cvo status
  kubectl cvo status --watch
  kubectl cvo status -o json | jq '.blocking[]'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().BoolVarP(&f.watch, "watch", "w", false, "Keep showing it until interrupted")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "Output format: json, which with --watch is one object on each line")
	f.cluster.bind(cmd)
	return cmd
}

// follow connects to the cluster.
func (f *clusterFlags) follow() (*view.Cluster, error) {
	config, err := f.config()
	if err != nil {
		return nil, err
	}
	return view.Connect(config)
}

func (f *statusFlags) run(cmd *cobra.Command) error {
	if f.output != "" && f.output != "json" {
		return fmt.Errorf("--output is %q, but the only format is json", f.output)
	}
	cluster, err := f.cluster.follow()
	if err != nil {
		return err
	}
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	state, err := cluster.Read(ctx)
	if err != nil {
		return err
	}
	screen := newScreen(out)
	switch {
	case !f.watch:
		return f.print(out, screen, view.Summarize(state))
	case f.output == "" && screen.interactive:
		var last view.Report
		screen.enter()
		err := watchStatus(ctx, cluster, state, func(report view.Report) error {
			last = report
			return screen.draw(report.Lines(screen.style(), time.Local))
		})
		screen.leave()
		if err != nil {
			return err
		}
		return f.print(out, screen, last) // So that it stays on the terminal.
	}
	var printed view.Report
	return watchStatus(ctx, cluster, state, func(report view.Report) error {
		if sameNews(printed, report) {
			return nil
		}
		if printed = report; f.output == "" {
			fmt.Fprintf(out, "--- %s\n", report.Time.Format(time.RFC3339))
		}
		return f.print(out, screen, report)
	})
}

func (f *statusFlags) print(out io.Writer, screen screen, report view.Report) error {
	if f.output == "json" {
		encoder := json.NewEncoder(out)
		if !f.watch {
			encoder.SetIndent("", "  ")
		}
		return encoder.Encode(report)
	}
	style := screen.style()
	style.Height = 0
	for _, line := range report.Lines(style, time.Local) {
		if _, err := fmt.Fprintln(out, line); err != nil {
			return err
		}
	}
	return nil
}

// watchStatus shows a report each period until ctx ends. While the cluster cannot be read, which
// is to be expected in an update, the last state stays up under a warning.
func watchStatus(ctx context.Context, cluster *view.Cluster, state view.State, show func(view.Report) error) error {
	for good := state; ctx.Err() == nil; {
		if err := show(view.Summarize(state)); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(statusPeriod):
		}
		var err error
		if state, err = cluster.Read(ctx); err == nil {
			good = state
			continue
		}
		if request, ok := errors.AsType[*url.Error](err); ok {
			err = request.Err // The URL would push the cause off the screen.
		}
		state = good
		state.Time = time.Now()
		state.Missing = append(slices.Clip(good.Missing), fmt.Errorf("the cluster cannot be read, so this is from %s: %w", good.Time.Format("15:04:05 MST"), err))
	}
	return nil
}

// sameNews reports whether only the passing of time tells two reports apart.
func sameNews(a, b view.Report) bool {
	if a.Time = b.Time; a.TimeLeft != nil && b.TimeLeft != nil && a.TimeLeft.Known == b.TimeLeft.Known {
		a.TimeLeft = b.TimeLeft
	}
	return reflect.DeepEqual(a, b)
}
