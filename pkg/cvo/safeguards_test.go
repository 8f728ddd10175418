package cvo

import (
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
)

// unattended returns an installed cluster that rolls back by itself. Its release 1.1.0 is reversible, and 1.0.1 is not.
func unattended() (registry, *process) {
	r := newRegistry()
	r[2].Extensions = map[string]string{names.SafeguardsKey: `{"apiVersion":"cvo.openshift.io/v1","reversibleTo":["1.0.0"]}`}
	p := newCluster(r).start(r[0])
	p.finish()
	p.settings.AutoRollback = true
	return r, p
}

func (p *process) says(t *testing.T, name configv1.ClusterStatusConditionType, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := p.condition(name); !strings.Contains(got, part) {
			t.Errorf("%s is %q, want %q in it", name, got, part)
		}
	}
}

func (p *process) has(t *testing.T, history string) {
	t.Helper()
	if p.history() != history {
		t.Fatalf("the history is %q, want %q", p.history(), history)
	}
}

func (p *process) passGate(name string) {
	for _, g := range p.record.HoldingGates() {
		if g.Name == name {
			p.annotate(requester.Pass{Reached: g.Started, User: "admin", Reason: "known"}.Annotations(name))
		}
	}
}

func TestGatesBeforeTheStart(t *testing.T) {
	r, p := unattended()
	p.settings.Gates = []settings.Gate{{Name: "day", When: settings.AtStart, For: "1d"}, {Name: "calm", When: settings.AtStart, Query: "calm", Timeout: "2d"}}
	p.ask(r[2].Image, true)
	p.finish()
	p.says(t, cvstatus.ReleaseAccepted, "Unknown WaitingForGate", "the gate day before the start, until 2026-01-02T", "calm before the start, which fails")

	// The soak runs on through a pause and a restart, and asks for no rollback when the other gate times out.
	p.settings.Paused, p.now = true, p.now.Add(49*time.Hour)
	p.restart(r[0])
	p.finish()
	p.says(t, cvstatus.ReleaseAccepted, "Unknown Paused")
	p.settings.Paused = false
	p.finish()
	p.says(t, cvstatus.ReleaseAccepted, "False GateFailed")
	p.has(t, "1.0.0")

	p.passGate("calm")
	p.finish()
	p.has(t, "1.1.0 1.0.0")
	if risks := p.version.Status.History[0].AcceptedRisks; strings.Count(risks, "The gate") != 1 || !strings.Contains(risks, "calm before the start was passed by admin: known") {
		t.Errorf("the history says %q", risks)
	}
	if update := p.record.Updates[0]; len(update.Gates) != 2 || p.record.Pending.Image != "" {
		t.Errorf("the record has %+v, and %+v is pending", update.Gates, p.record.Pending)
	}

	// The pass was for that one update. Withdrawing a request forgets how long it has soaked.
	p.ask(r[3].Image, true)
	p.finish()
	p.says(t, cvstatus.ReleaseAccepted, "the gate day", "the gate calm")
	p.ask(r[2].Image, false)
	if p.finish(); len(p.record.HoldingGates()) > 0 {
		t.Errorf("%v hold no update", p.record.HoldingGates())
	}
}

func TestAGateIsPassedOnlyOnceThatIsSaved(t *testing.T) {
	r, p := unattended()
	p.settings.Gates = []settings.Gate{{Name: "soak", AfterComponent: "b", For: "1h"}}
	p.ask(r[2].Image, false)
	p.finish()
	p.says(t, configv1.OperatorProgressing, "True WaitingForGate", "2 of 4 done", "waiting for the gate soak after b, until")
	p.now = p.now.Add(time.Hour)
	if p.sync(); p.hold.Before != 21 {
		t.Errorf("the hold is %+v before the pass is saved", p.hold)
	}
	p.refusesRecords = true
	p.finish()
	p.has(t, "1.1.0 1.0.0")
}

func TestAGateStaysWhileSomethingBehindItIsBroken(t *testing.T) {
	r, p := unattended()
	p.settings.Gates = []settings.Gate{{Name: "errors", When: settings.AtEnd, Query: "true", For: "5m", Timeout: "1d"}}
	p.ask(r[2].Image, false)
	p.finish()
	p.broken = true
	p.step()
	p.now = p.now.Add(time.Hour)
	p.finish()
	p.broken, p.settings.Gates = false, []settings.Gate{{Name: "errors", When: settings.AtEnd, Query: "calm", For: "5m", Timeout: "1d"}}
	p.finish()
	p.has(t, "1.1.0? 1.0.0")
}

func TestAResumeGivesDeadlinesAndTimeoutsTheirTimeAnew(t *testing.T) {
	r, p := unattended()
	p.settings.Gates = []settings.Gate{{Name: "errors", When: settings.AtEnd, Query: "calm", Timeout: "10m"}}
	p.settings.Deadlines = map[string]settings.Duration{"a": "5m"}
	p.ask(r[2].Image, false)
	p.finish()
	p.settings.Paused, p.broken = true, true
	p.finish()
	p.now = p.now.Add(time.Hour)
	p.finish()
	p.says(t, cvstatus.Failing, "False")
	p.settings.Paused = false
	p.finish()
	p.has(t, "1.1.0? 1.0.0")
	p.now = p.now.Add(5 * time.Minute)
	p.finish()
	p.says(t, cvstatus.RolledBack, "True", "a has missed its deadline")
}

func TestAutomaticRollback(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(registry, *process)
		cause   string
	}{
		"a Job": {func(r registry, p *process) { p.failingJobs = []string{r[2].Image} }, `job "job": it has failed`},
		"a gate": {func(_ registry, p *process) {
			p.settings.Gates = []settings.Gate{{Name: "errors", When: settings.AtEnd, Query: "calm", Timeout: "5s"}}
		}, "the gate errors at the end, which fails"},
		"a deadline": {func(r registry, p *process) {
			p.slowJobs, p.settings.Deadlines = []string{r[2].Image}, map[string]settings.Duration{"b": "10s"}
		}, "b has missed its deadline of 10s"},
	} {
		t.Run(name, func(t *testing.T) {
			r, p := unattended()
			c.arrange(r, p)
			p.ask(r[2].Image, false)
			p.finish()
			p.finish()
			p.restart(r[0])
			p.finish()
			p.has(t, "1.0.0 1.1.0? 1.0.0")
			p.says(t, cvstatus.RolledBack, "True UpdateFailed", c.cause)
			p.says(t, cvstatus.Failing, "False")
			entry := p.version.Status.History[0]
			if by, _ := p.record.RequesterOf(entry); by.Source != requester.AutoRollback || !strings.Contains(by.Reason, c.cause) || !strings.Contains(entry.AcceptedRisks, c.cause) {
				t.Errorf("the record says %+v, and the history %q", by, entry.AcceptedRisks)
			}

			// Whoever asks for it again wants to see it fail.
			p.ask(r[2].Image, false)
			p.finish()
			p.finish()
			p.has(t, "1.1.0? 1.0.0 1.1.0? 1.0.0")
			p.says(t, cvstatus.RolledBack, "False TriedBefore")
		})
	}
}

func TestWhatKeepsAnUpdateFromRollingBack(t *testing.T) {
	for name, c := range map[string]struct {
		release int
		arrange func(*process)
		want    string
	}{
		"no opt-in":    {2, func(p *process) { p.settings.AutoRollback = false }, " : "},
		"not declared": {1, func(*process) {}, "False NotReversible: The update to 1.0.1 has failed, and is not rolled back, because 1.0.1 does not list 1.0.0 in reversibleTo"},
		"OpenShift":    {2, func(p *process) { p.infrastructure = &configv1.InfrastructureStatus{} }, "False OpenShift"},
		"unreadable gate": {2, func(p *process) {
			p.failingJobs, p.settings.Gates = nil, []settings.Gate{{Name: "g", AfterRunLevel: new(10), Query: "unreadable", Timeout: "1s"}}
		}, "False OtherFailure"},
	} {
		t.Run(name, func(t *testing.T) {
			r, p := unattended()
			p.failingJobs = []string{r[c.release].Image}
			c.arrange(p)
			p.ask(r[c.release].Image, false)
			p.finish()
			p.restart(r[0])
			p.settle()
			p.has(t, r[c.release].Version+"? 1.0.0")
			p.says(t, cvstatus.Failing, "True")
			if got := p.condition(cvstatus.RolledBack); !strings.HasPrefix(got, c.want) {
				t.Errorf("RolledBack is %q", got)
			}
			p.failingJobs, p.settings.Gates = nil, nil
			if p.finish(); p.condition(cvstatus.RolledBack) != " : " {
				t.Errorf("once the failure is mended, RolledBack is %q", p.condition(cvstatus.RolledBack))
			}
		})
	}
}

func TestARollbackThatIsRefused(t *testing.T) {
	stuck := func() (registry, *process) {
		r, p := unattended()
		p.failingJobs, p.registry = []string{r[2].Image}, r[1:]
		p.ask(r[2].Image, false)
		p.settle()
		p.restart(r[2])
		p.finish()
		p.says(t, cvstatus.RolledBack, "False Refused", "not found")
		return r, p
	}
	// If the update completes after all, the operator takes its request back.
	r, p := stuck()
	p.failingJobs = nil
	p.finish()
	p.registry = r
	p.restart(r[2])
	p.finish()
	p.has(t, "1.1.0 1.0.0")
	if p.version.Spec.DesiredUpdate.Image != r[2].Image || p.condition(cvstatus.RolledBack) != " : " {
		t.Errorf("the spec asks for %+v, and RolledBack is %q", p.version.Spec.DesiredUpdate, p.condition(cvstatus.RolledBack))
	}

	// If an administrator takes it back, the operator does not insist.
	r, p = stuck()
	p.edit(func(cv *configv1.ClusterVersion) { cv.Spec.DesiredUpdate = nil })
	p.registry = r
	p.finish()
	p.has(t, "1.1.0? 1.0.0")
	p.says(t, cvstatus.RolledBack, "False Withdrawn")
}

func TestResumingStartsNoRunLevelOfAnUpdateThatIsToBeUndone(t *testing.T) {
	r, p := unattended()
	p.ask(r[2].Image, false)
	p.settle()
	p.restart(r[2])
	p.settle()
	p.step()
	p.settings.Paused = true
	p.ask(r[0].Image, false)
	p.settle()
	p.settings.Paused = false
	if p.sync(); p.hold.Before != 1 {
		t.Errorf("the hold is %+v", p.hold)
	}
	p.finish()
	p.has(t, "1.0.0 1.1.0? 1.0.0")
}

// Whatever befalls the operator, a failed update ends in one rollback, and nothing after a failing gate is touched.
func TestSeededUnattendedUpdates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, p := unattended()
		p.settings.Gates = []settings.Gate{{Name: "soak", AfterRunLevel: new(10), For: "3s"}, {Name: "errors", AfterRunLevel: new(30), Query: "calm", Timeout: "4s"}}
		if rapid.Bool().Draw(t, "the Job fails") {
			p.failingJobs = []string{r[2].Image}
		}
		p.ask(r[2].Image, false)
		for _, event := range rapid.SliceOfN(rapid.IntRange(0, 39), 50, 300).Draw(t, "events") {
			switch {
			case event == 0 && p.running != nil:
				p.restart(p.running.Release)
			case event == 1:
				p.restart(p.local)
			case event < 5:
				p.refusesStatus, p.refusesRecords, p.losesReplies = event == 2, event == 3, event == 4
			case event < 10:
				p.refusesStatus, p.refusesRecords, p.losesReplies, p.settings.Paused = false, false, false, event == 5
			case event < 17:
				p.finishFetches()
			case event < 24:
				p.saveRecord()
			default:
				p.step()
			}
			p.now = p.now.Add(500 * time.Millisecond)
			p.sync()
			if p.running != nil && p.running.Release == r[2] && p.running.Report.Done > 3 {
				t.Fatal("the update went past its failing gate")
			}
			if history := p.history(); !slices.Contains([]string{"1.0.0", "1.1.0? 1.0.0", "1.0.0? 1.1.0? 1.0.0", "1.0.0 1.1.0? 1.0.0"}, history) {
				t.Fatalf("the history is %s", history)
			}
		}
		p.refusesStatus, p.refusesRecords, p.losesReplies, p.settings.Paused = false, false, false, false
		for range 3 {
			p.finish()
		}
		if got := p.history() + " " + p.condition(cvstatus.RolledBack); !strings.HasPrefix(got, "1.0.0 1.1.0? 1.0.0 True") {
			t.Fatalf("it ends with %s", got)
		}
	})
}
