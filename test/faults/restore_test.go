package faults

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// restore backs etcd up while an update waits on one operator, and restores it later.
type restore struct {
	backupAt string
	// restoreAt is the operator that the update then waits on. If it is empty, the update is complete.
	restoreAt string
	bump      bool
}

func (r restore) String() string {
	return fmt.Sprintf("from-%s-to-%s,bump-%t", cmp.Or(r.restoreAt, "the-end"), r.backupAt, r.bump)
}

func restores() []restore {
	if !*soak {
		return []restore{{backupAt: "dns", bump: true}, {backupAt: "dns", restoreAt: "logging"}}
	}
	var all []restore
	for _, backupAt := range []string{"dns", "gateway"} {
		for _, restoreAt := range []string{"logging", ""} {
			all = append(all, restore{backupAt, restoreAt, false}, restore{backupAt, restoreAt, true})
		}
	}
	return all
}

// The same operator lives through each restore.
func TestRestores(t *testing.T) {
	t.Parallel()
	b := newBench(t, samples)
	for _, r := range restores() {
		t.Run(r.String(), func(t *testing.T) {
			waitsOn := func(operator string) {
				t.Helper()
				b.Condition(t, configv1.OperatorProgressing, configv1.ConditionTrue, "waiting on "+operator+" (")
			}
			b.Reset(t, b.installed)
			b.Start(t, sandbox.OperatorOptions{})
			b.Behave(t, r.backupAt, standin.Stall)
			b.Force(t, b.to.Image)
			waitsOn(r.backupAt)
			backup := filepath.Join(t.TempDir(), "backup.db")
			testenv.Must(t, b.Plane.Backup(t.Context(), backup))

			if r.restoreAt != "" {
				b.Behave(t, r.restoreAt, standin.Stall)
			}
			if b.Behave(t, r.backupAt, standin.Healthy); r.restoreAt != "" {
				waitsOn(r.restoreAt)
			} else {
				b.Complete(t, b.to)
			}
			mark := b.Plane.Mark()
			testenv.Must(t, b.RestoreBackup(t.Context(), backup, r.bump))

			b.repairs(t)
			lastLevel := func() controlplane.Requests {
				return b.Audit(t, mark).By(controlplane.Operator).Writes().Where(func(w controlplane.Request) bool { return w.Name == logCollector.Name })
			}
			testenv.Consistently(t, 2*time.Second, func() error {
				if cv := b.Get(t); sandbox.Completed(cv, b.to) || len(lastLevel()) > 0 {
					return fmt.Errorf("the update did not wait for %s:\n%s\n%s", r.backupAt, sandbox.Describe(cv), lastLevel())
				}
				return nil
			})
			b.Behave(t, r.backupAt, standin.Healthy)
			cv := b.Complete(t, b.to)
			update, err := check.Record(b.Sandbox, b.from, b.to, mark)
			testenv.Must(t, errors.Join(err, update.Reruns(), check.History(cv, b.from, b.to)))
			if len(lastLevel()) == 0 || b.Operator.Exited() {
				t.Errorf("the last run level was not written again, or the operator has exited")
			}
		})
	}
}
