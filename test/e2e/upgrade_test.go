package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

func (w *world) upgrade(t *testing.T, args ...string) string {
	t.Helper()
	return w.OC(t, append([]string{"adm", "upgrade"}, args...)...)
}

// offered waits until the recommended updates are these versions.
func (w *world) offered(t *testing.T, versions ...string) {
	t.Helper()
	w.await(t, version, ".status.availableUpdates[*].version", strings.Join(versions, " "))
}

// renumbered pushes the last sample under another version, unsigned.
func (w *world) renumbered(t *testing.T, version string, previous []string, metadata map[string]string) *release.Release {
	t.Helper()
	dir := w.Variant(t, "1.1.1", nil)
	files, err := filepath.Glob(filepath.Join(dir, "release-manifests", "*"))
	testenv.Must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		testenv.Must(t, err)
		content = regexp.MustCompile(`\b1\.1\.1\b`).ReplaceAll(content, []byte(version))
		if filepath.Base(file) == "release-metadata" {
			content, err = json.Marshal(struct {
				Kind     string            `json:"kind"`
				Version  string            `json:"version"`
				Previous []string          `json:"previous"`
				Metadata map[string]string `json:"metadata"`
			}{"cincinnati-metadata-v0", version, previous, metadata})
			testenv.Must(t, err)
		}
		testenv.Must(t, os.WriteFile(file, content, 0o600))
	}
	r, err := w.AddRelease(t.Context(), dir)
	testenv.Must(t, err)
	return r
}

func TestOCAdmUpgrade(t *testing.T) {
	t.Parallel()
	testenv.OC(t)
	w := installedWorld(t, sandbox.Options{})
	first, second, third := w.Releases[0], w.Releases[1], w.Releases[2]
	follow := func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		w.upgrade(t, "channel", sandbox.SampleChannel)
		w.offered(t, "1.1.0")
	}

	w.scenario(t, "channel, --to, status, --to-latest and rollback", func(t *testing.T) {
		w.resume(t, sandbox.OperatorOptions{})
		contains(t, w.upgrade(t), "Cluster version is 1.0.0", "Reason: NoChannel")
		if out, err := w.OCCommand(t, "adm", "upgrade", "channel", "other").CombinedOutput(); err == nil {
			t.Errorf("a channel that the release is not in was set: %s", out)
		}
		w.upgrade(t, "channel", sandbox.SampleChannel)
		w.offered(t, "1.1.0")
		contains(t, w.upgrade(t), "Channel: stable-1 (available channels: stable-1)", "Recommended updates:", second.Image, "--include-not-recommended")
		contains(t, w.upgrade(t, "--include-not-recommended"), "Version: 1.1.1", "Reason: "+sandbox.SampleRisk)
		contains(t, w.upgrade(t, "recommend"), "Updates to 1.1:", "1.1.0", "no known issues", sandbox.SampleRisk)
		contains(t, w.upgrade(t, "status"), "The cluster is not updating")

		w.Behave(t, "gateway", standin.Stall)
		contains(t, w.upgrade(t, "--to", "1.1.0"), "Requested update to 1.1.0")
		w.Condition(t, progressing, yes, "waiting on gateway (")
		contains(t, w.upgrade(t), "An upgrade is in progress. Working towards 1.1.0")
		contains(t, w.upgrade(t, "status"), "Target Version:  1.1.0 (from 1.0.0)", "Updating:        gateway", "3 operators updated, 1 updating, 1 waiting")
		w.Behave(t, "gateway", standin.Healthy)
		if entry := w.Complete(t, second).Status.History[0]; !entry.Verified || entry.AcceptedRisks != "" {
			t.Errorf("the history has %+v", entry)
		}
		w.await(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: signatures-managed, namespace: openshift-config-managed}}", ".kind", "ConfigMap")

		w.offered(t, "1.1.1")
		w.upgrade(t, "--to-latest")
		w.Complete(t, third)
		rollback := w.OCCommand(t, "adm", "upgrade", "rollback")
		rollback.Env = append(rollback.Env, "OC_ENABLE_CMD_UPGRADE_ROLLBACK=true")
		if out, err := rollback.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		testenv.Must(t, check.History(w.Complete(t, second), first, second, third, second))

		// Further back than that is refused, even to the release on the operator's disk.
		w.upgrade(t, "--to-image", first.Image, "--allow-explicit-upgrade")
		w.Condition(t, accepted, no, "PreconditionChecks", "LowDesiredVersion")
	})

	w.scenario(t, "--allow-not-recommended", func(t *testing.T) {
		follow(t)
		if out, err := w.OCCommand(t, "adm", "upgrade", "--to", "1.1.1").CombinedOutput(); err == nil {
			t.Errorf("a risky update was requested: %s", out)
		}
		w.upgrade(t, "--to", "1.1.1", "--allow-not-recommended")
		contains(t, w.Complete(t, third).Status.History[0].AcceptedRisks, sandbox.SampleRisk)
	})

	w.scenario(t, "--to-image, --clear and --force", func(t *testing.T) {
		unsigned := w.renumbered(t, "1.3.0", nil, nil)
		follow(t)
		w.upgrade(t, "--to-image", unsigned.Image, "--allow-explicit-upgrade")
		w.Condition(t, accepted, no, "RetrievePayload", "no signature")
		contains(t, w.upgrade(t), "ReleaseAccepted=False", "Cluster version is 1.0.0")
		w.upgrade(t, "--clear")
		w.Condition(t, accepted, yes, `version="1.0.0"`)
		w.upgrade(t, "--to-image", unsigned.Image, "--allow-explicit-upgrade", "--force")
		entry := w.Complete(t, unsigned).Status.History[0]
		if contains(t, entry.AcceptedRisks, "not verified", "MultipleMinorVersionsUpdate"); entry.Verified {
			t.Error("a forced release counts as verified")
		}
		w.upgrade(t, "--clear")
		w.repairs(t)
		w.expect(t, dashboard, ".data.title", "Sample platform 1.3.0")
	})

	w.scenario(t, "Upgradeable is looked at again, and lets a patch retarget", func(t *testing.T) {
		const acks doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: admin-acks, namespace: openshift-config}}"
		const gates doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: admin-gates, namespace: openshift-config-managed}}"
		const blocker doc = `{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: backup}, spec: {},
  status: {conditions: [{type: Upgradeable, status: "False", reason: NoBackup, message: Take a backup., lastTransitionTime: "2026-01-01T00:00:00Z"}]}}`
		follow(t)
		w.create(t, "backup", blocker)
		w.Behave(t, "backup", standin.Manual)
		w.Condition(t, "Upgradeable", no, "NoBackup", "Take a backup.")
		w.upgrade(t, "--to", "1.1.0")
		w.Condition(t, accepted, no, "PreconditionChecks", "Take a backup.")
		w.event(t, "PreconditionBlock")
		w.patch(t, gates, "{data: {ack-1.0-read-the-notes: Read the notes.}}")
		w.Condition(t, accepted, no, "Read the notes.")
		w.remove(t, blocker)
		w.Condition(t, "Upgradeable", no, "AdminAckRequired")
		w.Behave(t, "dns", standin.Stall)
		w.patch(t, acks, "{data: {ack-1.0-read-the-notes: 'true'}}")
		w.Condition(t, progressing, yes, "waiting on dns")

		w.create(t, "backup", blocker)
		w.offered(t, "1.1.1")
		w.upgrade(t, "--to", "1.1.1", "--allow-upgrade-with-warnings")
		w.Condition(t, progressing, yes, "Working towards 1.1.1")
		w.Behave(t, "dns", standin.Healthy)
		history := w.Complete(t, third).Status.History
		if contains(t, history[0].AcceptedRisks, "MinorVersionClusterUpdateInProgress"); history[1].State != configv1.PartialUpdate || history[1].CompletionTime == nil {
			t.Errorf("the superseded entry is %+v", history[1])
		}
	})

	w.scenario(t, "an invalid spec is reported and ignored", func(t *testing.T) {
		follow(t)
		w.patch(t, version, "{spec: {desiredUpdate: {version: 7.0.0}}}")
		w.Condition(t, "Invalid", yes, "7.0.0 is not an available update")
		w.Condition(t, progressing, no, "Stopped at 1.0.0")
		w.repairs(t)
		w.patch(t, version, "{spec: {desiredUpdate: {version: 1.1.0}}}")
		w.Complete(t, second)
		w.Condition(t, "Invalid", "")
	})

	// This is last, as it leaves a second 1.0.0 in the registry.
	w.scenario(t, "--to-multi-arch", func(t *testing.T) {
		multi := w.renumbered(t, "1.0.0", nil, map[string]string{names.ArchitectureKey: graph.Multi})
		testenv.Must(t, w.Registry.Tag(t.Context(), first.Image, "1.0.0-amd64"))
		testenv.Must(t, w.Updates.Sign(multi.Image))
		follow(t)
		w.upgrade(t, "--to-multi-arch")
		cv := w.Complete(t, multi)
		testenv.Must(t, check.History(cv, first, multi))
		w.Condition(t, accepted, yes, `architecture="Multi"`)
		if slices.ContainsFunc(cv.Status.Conditions, func(c configv1.ClusterOperatorStatusCondition) bool { return c.Type == "Invalid" }) {
			t.Error(sandbox.Describe(cv))
		}
	})
}
