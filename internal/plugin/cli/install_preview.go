package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/newfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/adopt"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/plan"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/settingsfile"
)

// listTimeout bounds how long a plain install looks at existing objects.
const listTimeout = time.Minute

func (f *installFlags) checkPreviewFlags(cmd *cobra.Command) error {
	for _, name := range []string{"write-settings", "helm-backup"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	switch _, err := os.Lstat(f.writeSettings); {
	case f.writeSettings != "" && !f.dryRun:
		return errors.New("--write-settings needs --dry-run")
	case err == nil:
		return fmt.Errorf("--write-settings: %s exists, and is never overwritten: remove it, or name another file", f.writeSettings)
	case f.yes && !f.adopt:
		return errors.New("--yes needs --adopt")
	case f.helmBackup != "" && !f.adopt:
		return errors.New("--helm-backup needs --adopt")
	}
	return nil
}

// installPreview shows what an install does to a cluster.
type installPreview struct {
	cmd     *cobra.Command
	cluster *client.Client
	options plan.Options
}

// context keeps the server's warnings about dry runs out of the output.
func (v installPreview) context() context.Context {
	return klog.NewContext(v.cmd.Context(), logr.Discard())
}

// show makes the plan, and prints it.
func (v installPreview) show() (*plan.Plan, error) {
	p, err := plan.Make(v.context(), v.cluster, v.options)
	if err != nil {
		return nil, err
	}
	return p, p.Print(v.cmd.OutOrStdout(), false)
}

// listExisting prints what changes in existing objects. The install goes on even if that cannot be told.
func (v installPreview) listExisting() {
	ctx, cancel := context.WithTimeout(v.context(), listTimeout)
	defer cancel()
	v.options.Install = new(*v.options.Install)
	v.options.Install.ExistingOnly = true
	p, err := plan.Make(ctx, v.cluster, v.options)
	if err == nil {
		err = p.PrintExisting(v.cmd.OutOrStdout())
	}
	if err != nil && v.cmd.Context().Err() == nil {
		v.cmd.PrintErrln("Warning: what changes in existing objects cannot be listed: " + text.Line(err.Error(), 500))
	}
}

// dryRun shows the plan. If a file is named, it first works out the settings that keep the live objects, and plans with those.
func (v installPreview) dryRun(file string) error {
	var content []byte
	var warnings []string
	if file != "" {
		spec, found, err := plan.Capture(v.context(), v.cluster, v.options)
		if warnings = found; err == nil {
			content, err = settingsfile.Encode(spec)
		}
		if err == nil {
			v.options.Settings, err = settingsfile.Parse(file, content)
		}
		if err != nil {
			return fmt.Errorf("%s was not written: %w", file, err)
		}
	}
	p, err := v.show()
	if err == nil && file != "" {
		err = v.writeSettings(file, content, warnings, p.Losses())
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(v.cmd.OutOrStdout(), "This was a dry run, so the cluster is unchanged.")
	if p.Verdict == plan.Fails {
		return wouldFail(p)
	}
	return nil
}

func (v installPreview) writeSettings(file string, content []byte, warnings, losses []string) error {
	if err := newfile.Write(file, content); err != nil {
		return fmt.Errorf("--write-settings: %w", err)
	}
	out, spec := v.cmd.OutOrStdout(), v.options.Settings.Spec
	fmt.Fprintf(out, "\nWrote %s, with which the plan above was made. Parameters: %d, patches: %d, objects with ignored fields: %d.\n",
		file, len(spec.Parameters), len(spec.Patches), len(spec.IgnoredFields))
	for _, warning := range warnings {
		fmt.Fprintf(out, "Warning: %s.\n", text.Line(warning, 2000))
	}
	for _, loss := range losses {
		fmt.Fprintf(out, "Not kept: %s\n", text.Line(loss, 2000))
	}
	if len(losses) == 0 {
		fmt.Fprintln(out, "Installing with it keeps every setting of the existing objects.")
	}
	return nil
}

// agreeOnAdoption shows the plan, asks unless yes is set, and saves Helm's records. It writes nothing to the cluster.
func (v installPreview) agreeOnAdoption(yes bool, backup string) (*adopt.Adoption, error) {
	p, err := v.show()
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(p.Checks, func(c plan.Check) bool { return c.Verdict == plan.Fails }); i >= 0 {
		return nil, fmt.Errorf("nothing was written: %s", text.Line(p.Checks[i].Message, 2000))
	} else if p.Adoption == nil {
		return nil, errors.New("nothing was written: the settings cannot be checked")
	}
	if !yes && !confirm(v.cmd, fmt.Sprintf("Install %s in %s, and take over the existing objects?", p.To.Version, v.cluster.Host())) {
		return nil, errors.New("nothing was written: answer yes, or give --yes")
	}
	backup = cmp.Or(backup, time.Now().UTC().Format("helm-records-20060102T150405Z.yaml"))
	count, err := p.Adoption.SaveRecords(v.cmd.Context(), v.cluster.Client, backup)
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	} else if count > 0 {
		fmt.Fprintf(v.cmd.OutOrStdout(), "Saved %s of Helm's in %s, which may hold secrets\n", counted(count, "record"), backup)
	}
	return p.Adoption, nil
}
