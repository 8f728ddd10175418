package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/view"
)

type historyFlags struct {
	source sourceFlags
	output string
}

func newHistoryCommand() *cobra.Command {
	var f historyFlags
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List past updates: who asked, how long they took, and what was waived",
		Long: `List the cluster's installs, updates and rollbacks, newest first. Who asked is unknown for those
that upstream's operator, or an earlier release of this one, began.`,
		Example: `  kubectl cvo history
  kubectl cvo history -o wide
  kubectl cvo history --from support.tar.gz -o json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "Output format: json, or wide for images, whole reasons and accepted risks")
	f.source.bind(cmd)
	return cmd
}

func (f *historyFlags) run(cmd *cobra.Command) error {
	if f.output != "" && f.output != "json" && f.output != "wide" {
		return fmt.Errorf("--output is %q, but the formats are json and wide", f.output)
	}
	state, record, err := f.source.read(cmd.Context())
	if err != nil {
		return err
	}
	history := view.SummarizeHistory(state.Version.Status.History, record, state.Time)
	for _, err := range state.Missing {
		history.Warnings = append(history.Warnings, err.Error())
	}
	if f.output == "json" {
		return printJSON(cmd.OutOrStdout(), history)
	}
	return history.Print(cmd.OutOrStdout(), f.output == "wide", time.Local)
}
