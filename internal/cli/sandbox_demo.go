package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

func newSandboxDemoCommand() *cobra.Command {
	var flags sandboxFlags
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Install the first release in a sandbox, update to the second, and exit",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(flags.Releases) == 1 {
				return errors.New("the demo needs a release to update to: give --release twice")
			}
			return flags.run(cmd, func(s *sandbox.Sandbox) error {
				ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
				defer cancel()
				return demo(ctx, cmd.OutOrStdout(), s)
			})
		},
	}
	flags.bind(cmd, time.Second)
	cmd.Flags().DurationVar(&timeout, "timeout", 5*time.Minute, "How long the install and the update may take together")
	return cmd
}

func demo(ctx context.Context, out io.Writer, s *sandbox.Sandbox) error {
	from, to := s.Releases[0], s.Releases[1]
	p := newProgress(out)
	fmt.Fprintf(out, "\nInstalling %s. Stand-ins act for its workloads and operators.\n", from.Version)
	if err := follow(ctx, s, p, from); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nUpdating to %s, one run level at a time.\n", to.Version)
	if err := s.RequestUpdate(ctx, configv1.Update{Image: to.Image, Force: true}); err != nil {
		return err
	}
	if err := follow(ctx, s, p, to); err != nil {
		return err
	}
	operators, err := s.Config.ConfigV1().ClusterOperators().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	fmt.Fprintln(out)
	return printOperands(out, operators.Items)
}

// follow shows progress until a release is complete.
func follow(ctx context.Context, s *sandbox.Sandbox, p *progress, r *release.Release) error {
	_, err := s.WaitFor(ctx, func(cv *configv1.ClusterVersion) bool {
		p.show(cv)
		return sandbox.Completed(cv, r)
	})
	if err != nil {
		return fmt.Errorf("%s did not complete: %w", r.Version, err)
	}
	return nil
}

func printOperands(out io.Writer, operators []configv1.ClusterOperator) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "CLUSTER OPERATOR\tAVAILABLE\tDEGRADED\tOPERAND\tVERSION")
	for _, co := range operators {
		status := map[configv1.ClusterStatusConditionType]configv1.ConditionStatus{}
		for _, c := range co.Status.Conditions {
			status[c.Type] = c.Status
		}
		left := fmt.Sprintf("%s\t%s\t%s", co.Name, status[configv1.OperatorAvailable], status[configv1.OperatorDegraded])
		for _, v := range co.Status.Versions {
			fmt.Fprintf(table, "%s\t%s\t%s\n", left, printable(v.Name), printable(v.Version))
			left = "\t\t"
		}
	}
	return table.Flush()
}
