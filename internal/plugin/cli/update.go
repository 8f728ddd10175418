package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/spf13/cobra"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/ask"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/view"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
)

const (
	// refusalGrace is how long the operator gets to take back a refusal that is older than the command.
	refusalGrace = 5 * time.Second
	noOperator   = "No operator is running, so nothing happens until one starts."
)

type updateFlags struct {
	cluster clusterFlags
	ask     ask.Options
	follow  followFlags
	reason  reasonFlag
	clear   bool
}

func newUpdateCommand() *cobra.Command {
	var f updateFlags
	cmd := &cobra.Command{
		Use:   "update (--to VERSION | --to-latest | --to-image IMAGE | --clear)",
		Short: "Ask for an update, and optionally wait for it",
		Long: `Ask the operator for an update, as oc adm upgrade does and with the same guards.

With --wait, the exit status is 0 once the update is complete, and 1 if it is refused, is rolled
back or replaced by another request, or outlasts --timeout.
Interrupting the wait does not stop the update.`,
		Example: `  kubectl cvo update --to 1.1.0 --wait
  kubectl cvo update --to-latest
  kubectl cvo update --allow-explicit-upgrade --to-image registry.example.com/release@sha256:...

  # Withdraw a request that has not started
  kubectl cvo update --clear`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			flag := "--to"
			if strings.ContainsAny(args[0], "/@") {
				flag = "--to-image"
			}
			return fmt.Errorf("update takes its target as a flag, as in: kubectl cvo update %s %s", flag, text.Inline(args[0]))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.ask.Version, "to", "", "Version to update to, from the cluster's available updates")
	flags.BoolVar(&f.ask.Latest, "to-latest", false, "Update to the highest available version")
	flags.StringVar(&f.ask.Image, "to-image", "", "Release image to update to, by digest")
	flags.BoolVar(&f.clear, "clear", false, "Withdraw the request. An update that has started goes on")
	flags.BoolVar(&f.ask.AllowNotRecommended, "allow-not-recommended", false, "Take an update that has a known risk for this cluster")
	flags.BoolVar(&f.ask.AllowExplicit, "allow-explicit-upgrade", false, "Take an image that is not among the available updates")
	flags.BoolVar(&f.ask.AllowWarnings, "allow-upgrade-with-warnings", false, "Ask even if the cluster is updating, failing or invalid")
	flags.BoolVar(&f.ask.Force, "force", false, "Have the operator skip the signature check and the preconditions")
	f.reason.bind(cmd)
	f.follow.bind(cmd)
	f.cluster.bind(cmd)
	_ = cmd.RegisterFlagCompletionFunc("to", f.cluster.complete(updateVersions)) // Fails only for a flag that does not exist.
	return cmd
}

func (f *updateFlags) validate() error {
	given := 0
	for _, set := range []bool{f.ask.Version != "", f.ask.Latest, f.ask.Image != "", f.clear} {
		if set {
			given++
		}
	}
	switch {
	case given != 1:
		return errors.New("give one of --to, --to-latest, --to-image and --clear; `kubectl cvo status` lists the available updates")
	case f.clear && (f.follow.wait || f.reason != ""):
		return errors.New("--wait does not go with --clear, nor does --reason")
	}
	return errors.Join(f.follow.validate(), f.reason.validate())
}

func (f *updateFlags) run(ctx context.Context, out, errOut io.Writer) error {
	if err := f.validate(); err != nil {
		return err
	}
	f.cluster.Warnings = errOut
	cluster, err := f.cluster.Connect()
	if err != nil {
		return err
	}
	state, err := cluster.State(ctx)
	if err != nil {
		return err
	}
	cv, report := state.Version, view.Summarize(state)
	if f.clear {
		if _, err := sendUpdate(ctx, cluster, cv, request.Target{}, ""); err != nil {
			return err
		}
		if fmt.Fprintln(out, "No update is requested now."); report.State == view.Updating && state.Runner == client.Upstream {
			fmt.Fprintf(out, "The update to %s has started. Upstream's operator goes back to %s unless the new release's operator is running already.\n", text.Inline(report.Version), text.Inline(report.From))
		} else if report.State == view.Updating {
			fmt.Fprintf(out, "The update to %s has started, and goes on. `kubectl cvo pause` holds it.\n", text.Inline(report.Version))
		} else if state.Settings.AutoUpdate {
			fmt.Fprintln(out, "Automatic updates are on, so the operator may ask again. spec.autoUpdate of UpdateSettings turns them off.")
		}
		return nil
	}
	answer, err := f.ask.Resolve(cv)
	if err != nil {
		return err
	}
	for _, warning := range answer.Warnings {
		fmt.Fprintln(errOut, "Warning:", warning)
	}
	target := text.Inline(cmp.Or(answer.Version, answer.Image))
	if answer.Current && report.Requested != nil {
		fmt.Fprintf(errOut, "Warning: the request for %s still stands; --clear withdraws it.\n", text.Inline(cmp.Or(report.Requested.Version, report.Requested.Image)))
	}
	switch {
	case answer.Current && report.State == view.Complete:
		if fmt.Fprintf(out, "The cluster is already at %s.\n", target); f.ask.Latest {
			fmt.Fprintln(out, "No later version is recommended.")
		}
		return nil
	case answer.Current:
		fmt.Fprintf(out, "The cluster is already on its way to %s.\n", target)
	case answer.AlreadyRequested:
		fmt.Fprintf(out, "The update to %s is already requested.\n", target)
	default:
		if cv, err = sendUpdate(ctx, cluster, cv, answer.Target, f.reason); err != nil {
			return err
		}
		fmt.Fprintf(out, "Requested the update to %s.\n", target)
	}
	if state.Settings.Paused {
		fmt.Fprintln(out, "The cluster is paused, so it waits for: kubectl cvo resume")
	} else if w := report.Window; w != nil && !w.Opens.IsZero() && report.State == view.Complete {
		fmt.Fprintf(out, "It waits for the maintenance window that opens %s.\n", settings.Clock(w.Opens))
	}
	var grace time.Duration
	if old := report.Requested; old != nil && old.State == view.Refused && old.Image == answer.Image {
		grace = refusalGrace
	}
	return f.follow.run(ctx, out, errOut, cluster, state.Lease, answer.Target, cv.Generation, grace)
}

// awaitUpdate shows progress until the update is complete or refused. A refusal ends the wait only
// once grace has passed, as it may be left over from an earlier request.
func awaitUpdate(ctx context.Context, out io.Writer, cluster *client.Client, target request.Target, generation int64, timeout, grace time.Duration) error {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%s has passed", timeout))
		defer cancel()
	}
	p := newProgress(out)
	var wasVacant bool
	var refusal error
	graceEnds := p.began.Add(grace)
	err := cluster.WaitForVersion(ctx, p.trouble, func(cv *configv1.ClusterVersion, lease client.Lease) (outcome client.Outcome, _ error) {
		if lease.Vacant && !wasVacant {
			p.line(noOperator)
		}
		// Where the image was not refused before, a refusal that names it is about this request.
		refusedAnew := grace == 0 && !lease.Ours && cvstatus.RefusesImage(cv.Status, target.Image)
		if wasVacant = lease.Vacant; cv.Status.ObservedGeneration < generation && !refusedAnew {
			return outcome, nil // Its status is about an earlier request.
		}
		earlier := refusal
		if outcome.Done, refusal = updateOutcome(cv, target); refusal == nil {
			p.show(cv)
			return outcome, nil
		}
		if !time.Now().Before(graceEnds) {
			return outcome, refusal
		}
		if earlier == nil {
			p.line("It was refused earlier. Waiting to see whether that still stands.")
		}
		return client.Outcome{RecheckAt: graceEnds}, nil
	})
	if err != nil && ctx.Err() != nil {
		return cmp.Or(refusal, fmt.Errorf("the update to %s is not complete (%w), but the request stands. Follow it with: kubectl cvo status --watch", cmp.Or(target.Version, target.Image), err))
	}
	return err
}

// updateOutcome says whether an update is complete, or why it is not going to be. One that is
// failing may yet recover, so that is neither.
func updateOutcome(cv *configv1.ClusterVersion, target request.Target) (bool, error) {
	name := cmp.Or(target.Version, target.Image)
	if history := cv.Status.History; len(history) > 0 && history[0].Image == target.Image {
		return cvstatus.Completed(history[0]), nil
	}
	asked, note := request.Read(cv, true), requester.LastNote(cv)
	accepted, invalid := cvstatus.Find(cv.Status, cvstatus.ReleaseAccepted), cvstatus.Find(cv.Status, cvstatus.Invalid)
	switch {
	// Whether a request is valid depends on the operator's feature gates, so only it can say. This
	// operator and upstream's both name the invalid field in the message, and nowhere else.
	case invalid.Status == configv1.ConditionTrue && strings.Contains(invalid.Message, "spec.desiredUpdate"):
		return false, fmt.Errorf("the update to %s was refused: %s", name, invalid.Message)
	case asked.Target.Image != target.Image && note.Source == requester.AutoRollback && note.From == target.Image:
		return false, fmt.Errorf("the update to %s has failed, and the operator goes back to %s, because of %s", name, asked.Target.Version, note.Reason)
	case asked.Target.Image != target.Image:
		return false, fmt.Errorf("the request for %s has been withdrawn or replaced", name)
	case accepted.Status == configv1.ConditionFalse:
		return false, fmt.Errorf("the update to %s was refused (%s): %s\nThe operator starts it if that is mended. To withdraw it: kubectl cvo update --clear", name, accepted.Reason, accepted.Message)
	}
	return false, nil
}
