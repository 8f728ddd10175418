package cvo

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// installed returns a process that has installed the registry's first release.
func installed(r registry) *process {
	p := newCluster(r).start(r[0])
	p.finish()
	return p
}

func (p *process) restart(local *payload.Release) { *p = *p.start(local) }

// updating has the update to the third release take two steps.
func updating(p *process) {
	p.ask(p.registry[2].Image, false)
	p.settle()
	p.step()
	p.step()
	p.settle()
}

func TestWhichReleaseRuns(t *testing.T) {
	r := newRegistry()
	doomed := []payload.ID{{Kind: "ConfigMap", Name: "doomed"}}
	for name, c := range map[string]struct {
		// then befalls a cluster that has installed 1.0.0.
		then                    func(p *process)
		runs, history, accepted string
	}{
		"nothing":                        {func(*process) {}, "1.0.0 Reconcile", "1.0.0", "True PayloadLoaded"},
		"a request":                      {updating, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},
		"an image that cannot be pulled": {func(p *process) { p.ask("registry.example.com/none", true) }, "1.0.0 Reconcile", "1.0.0", "False RetrievePayload"},
		"a pause": {func(p *process) {
			p.settings.Paused = true
			p.ask(r[1].Image, false)
		}, "1.0.0 Reconcile", "1.0.0", "Unknown Paused"},
		"a new release on disk": {func(p *process) { p.restart(r[2]) }, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},
		"a new release on disk, in a pause": {func(p *process) {
			p.settings.Paused = true
			p.restart(r[2])
		}, "1.0.0 Reconcile", "1.0.0", "Unknown Paused"},
		"a restart in an update": {func(p *process) {
			updating(p)
			p.restart(r[0])
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},

		"an acceptance that cannot be stored": {func(p *process) {
			p.refusesStatus = true
			p.ask(r[2].Image, false)
		}, "1.0.0 Reconcile", "1.0.0", "True PayloadLoaded"},
		"an acceptance whose reply is lost": {func(p *process) {
			p.losesReplies = true
			updating(p)
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},

		"a restore to the middle of an update": {func(p *process) {
			updating(p)
			backup := p.stored
			p.finish()
			p.stored = backup
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},
		"a restore to before an update": {func(p *process) {
			backup := p.stored
			updating(p)
			p.finish()
			p.stored = backup
		}, "1.0.0 Reconcile", "1.0.0", "True PayloadLoaded"},

		"a ClusterVersion recreated in an update": {func(p *process) {
			updating(p)
			p.recreate()
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},
		"also while the operator is down": {func(p *process) {
			updating(p)
			p.recreate()
			p.restart(r[0])
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},
		"and after an update": {func(p *process) {
			updating(p)
			p.finish()
			p.recreate()
			p.restart(r[0])
		}, "1.1.0 Reconcile", "1.1.0 1.0.0", "True PayloadLoaded"},
		"and with a record of the first release of this project": {func(p *process) {
			updating(p)
			p.record = progress.Record{Updates: p.record.Updates}
			p.recreate()
			p.restart(r[2])
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},

		"a restart with a deletion under way": {func(p *process) {
			p.deleting = doomed
			p.restart(r[0])
			p.ask(r[2].Image, false)
		}, "1.0.0 Reconcile", "1.0.0", "Unknown PreconditionChecks"},
		"which goes on": {func(p *process) {
			p.deleting = doomed
			p.running.Report = &rollout.Report{Mode: order.Reconcile, Settled: true, Deleting: []rollout.Remark{{ID: doomed[0]}}}
			p.ask(r[2].Image, false)
		}, "1.0.0 Reconcile", "1.0.0", "False PreconditionChecks"},
		"which has ended": {func(p *process) {
			p.deleting = doomed
			p.ask(r[2].Image, false)
		}, "1.1.0 Update", "1.1.0? 1.0.0", "True PayloadLoaded"},

		"a tag": {func(p *process) { p.ask(r[3].Image, true) }, "1.1.1 Update", "1.1.1? 1.0.0", "True PayloadLoaded"},
		"a tag whose digest cannot be recorded": {func(p *process) {
			p.refusesRecords = true
			p.ask(r[3].Image, true)
		}, "1.0.0 Reconcile", "1.0.0", "False RetrievePayload"},
		"a digest needs no record": {func(p *process) {
			p.refusesRecords = true
			updating(p)
			p.finish()
		}, "1.1.0 Reconcile", "1.1.0 1.0.0", "True PayloadLoaded"},

		"an override": {func(p *process) { p.toggleOverride() }, "1.0.0 Reconcile", "1.0.0", "True PayloadLoaded"},
	} {
		t.Run(name, func(t *testing.T) {
			p := installed(r)
			c.then(p)
			p.settle()
			if accepted := p.condition(cvstatus.ReleaseAccepted); p.runs() != c.runs || p.history() != c.history || !strings.HasPrefix(accepted, c.accepted) {
				t.Errorf("%s runs, with the history %s and %s;\nwant %s, %s and %s", p.runs(), p.history(), accepted, c.runs, c.history, c.accepted)
			}
		})
	}
}

func TestAcceptanceWaitsForItsInputs(t *testing.T) {
	r := newRegistry()
	refused := watch.State{Phase: watch.Failed, Err: errors.New("cannot list")}
	for name, c := range map[string]struct {
		change   func(*facts)
		force    bool
		accepted bool
		message  string
	}{
		"all read":                   {change: func(*facts) {}, accepted: true, message: "Payload loaded"},
		"operators not listed yet":   {change: func(f *facts) { f.OperatorsState = watch.State{} }},
		"CRDs not listed yet":        {change: func(f *facts) { f.CRDsState = watch.State{} }, force: true},
		"mirrors not listed yet":     {change: func(f *facts) { f.Egress.HasSynced = false }},
		"operators cannot be listed": {change: func(f *facts) { f.OperatorsState = refused }, message: "cannot list"},
		"which force waives":         {change: func(f *facts) { f.CRDsState = refused }, force: true, accepted: true, message: "Payload loaded"},
	} {
		p := installed(r)
		p.ask(r[2].Image, c.force)
		p.sync()
		p.finishFetches()
		f := p.facts()
		c.change(&f)
		d, message := decide(f), ""
		if d.Condition != nil {
			message = d.Condition.Message
		}
		if (d.Accept != nil) != c.accepted || !strings.Contains(message, c.message) || (message == "") != (c.message == "") || d.Restart {
			t.Errorf("%s: accepted is %t and restart %t, with %q", name, d.Accept != nil, d.Restart, message)
		}
	}
}

func TestOnlyWhatIsNewlySelectedGoesInOrder(t *testing.T) {
	r := newRegistry()
	p := installed(r)
	expect := func(when string, want ...string) {
		t.Helper()
		if p.settle(); !slices.Equal(p.added(), want) || p.runs() != "1.0.0 Reconcile" {
			t.Errorf("%s: %s runs, and takes %q to be new", when, p.runs(), p.added())
		}
	}
	p.toggleOverride()
	expect("with an override")
	p.toggleOverride()
	expect("without it", "optional")
	p.restart(r[0])
	expect("after a restart halfway", "optional")
	p.finish()
	p.restart(r[0])
	expect("after a restart at the end")
}

func TestMilestonesWaitBrieflyForTheRecords(t *testing.T) {
	for _, hangs := range []bool{false, true} {
		p := installed(newRegistry())
		updating(p)
		for p.running.Report.Mode != order.Reconcile {
			p.step()
		}
		if d := p.sync(); d.status != nil || !d.hurry || !d.next.Equal(p.now.Add(recordPatience)) {
			t.Fatalf("with the record unsaved, the history is %s, hurry is %t, and the next look is at %s", p.history(), d.hurry, d.next)
		}
		if hangs {
			p.now = p.now.Add(recordPatience)
		} else {
			p.saveRecord()
		}
		if p.sync(); p.history() != "1.1.0 1.0.0" {
			t.Errorf("if hanging is %t, the history is %s", hangs, p.history())
		}
	}
}

func TestTheCountComesFromTheRecord(t *testing.T) {
	r := newRegistry()
	p := installed(r)
	updating(p)
	say := func(message string) {
		p.edit(func(cv *configv1.ClusterVersion) {
			i := slices.IndexFunc(cv.Status.Conditions, func(c cvstatus.Condition) bool { return c.Type == configv1.OperatorProgressing })
			cv.Status.Conditions[i].Message = message
		})
		p.restart(r[0])
		p.settle()
	}
	if say("Working towards 1.1.0: 3 of 4 done (75% complete)"); !strings.Contains(p.condition(configv1.OperatorProgressing), "2 of 4 done (50% complete)") {
		t.Errorf("with a record, a restart shows %s", p.condition(configv1.OperatorProgressing))
	}
	p.record = progress.Record{}
	if say("Working towards 1.1.0: 3 of 4 done (75% complete)"); p.record.Updates[0].Count != (progress.Count{Done: 3, Total: 4, Percent: 75}) {
		t.Errorf("taking over from upstream records %+v", p.record.Updates[0].Count)
	}
}

// Whatever has befallen a cluster, a process that has lived through it acts as a fresh one would.
func TestSeededHistories(t *testing.T) {
	r := newRegistry()
	rapid.Check(t, func(t *rapid.T) {
		p := newCluster(r).start(r[0])
		// Progress may fall only while the stored record lags behind what status has shown.
		backup, shown, recordLags := p.stored, 0, false
		// finished holds the images whose rollout has been seen to end.
		finished := map[string]bool{}
		t.Repeat(map[string]func(*rapid.T){
			"ask": func(t *rapid.T) {
				p.ask(r[rapid.IntRange(0, len(r)-1).Draw(t, "release")].Image, rapid.Bool().Draw(t, "force"))
			},
			"fetch": func(*rapid.T) { p.finishFetches() },
			"save": func(*rapid.T) {
				p.saveRecord()
				recordLags = recordLags && !p.save.Saved()
			},
			"wait":   func(*rapid.T) { p.now = p.now.Add(2 * time.Second) },
			"pause":  func(t *rapid.T) { p.settings.Paused = rapid.IntRange(0, 3).Draw(t, "paused") == 0 },
			"select": func(*rapid.T) { p.toggleOverride() },
			"step": func(t *rapid.T) {
				for range rapid.IntRange(1, 6).Draw(t, "steps") {
					if p.step(); p.running != nil && p.running.Report.Mode == order.Reconcile {
						finished[p.running.Release.Image] = true
					}
				}
			},
			"fail": func(t *rapid.T) {
				fault := rapid.IntRange(0, 7).Draw(t, "fault")
				p.refusesStatus, p.refusesRecords, p.losesReplies = fault == 0, fault == 1, fault == 2
			},
			"restart": func(t *rapid.T) {
				local := p.local
				if p.running != nil && rapid.Bool().Draw(t, "successor") {
					local = p.running.Release
				}
				p.restart(local)
			},
			"back up": func(*rapid.T) { backup = p.stored },
			"restore": func(*rapid.T) {
				p.stored, p.save.Since, recordLags = backup, p.now, true
				p.edit(func(*configv1.ClusterVersion) {})
			},
			"recreate": func(t *rapid.T) {
				if p.refusesStatus || p.refusesRecords {
					t.Skip()
				}
				p.settle()
				runs, history := p.runs(), p.history()
				p.recreate()
				if rapid.Bool().Draw(t, "while down") {
					p.restart(p.local)
				}
				// Its own release would be a candidate once no other is asked for.
				known := slices.ContainsFunc(p.record.History, func(h configv1.UpdateHistory) bool { return h.Image == p.local.Image })
				if p.settle(); known && (p.runs() != runs || p.history() != history) {
					t.Fatalf("%s with %s became %s with %s", runs, history, p.runs(), p.history())
				}
				shown = 0
			},
			"compare": func(t *rapid.T) {
				if p.refusesStatus || p.refusesRecords {
					t.Skip()
				}
				// The end of a rollout is known to nobody else until it has been stored.
				if p.running != nil && p.running.Report.Mode != p.running.Mode {
					p.settle()
				}
				p.saveRecord()
				twin := new(*p.cluster).start(p.local)
				p.settle()
				twin.settle()
				describe := func(p *process) string {
					return strings.Join([]string{p.runs(), p.history(), p.condition(cvstatus.ReleaseAccepted), p.condition(configv1.OperatorUpgradeable)}, "; ")
				}
				if describe(p) != describe(twin) || !slices.Equal(p.running.Applied, twin.running.Applied) {
					t.Fatalf("the old process has\n%s, and a fresh one\n%s", describe(p), describe(twin))
				}
				if starts := p.starts; p.settle().status != nil || p.starts != starts {
					t.Fatalf("it does not come to rest: %s", describe(p))
				}
				shown = 0
			},
			"": func(t *rapid.T) {
				before, ran := p.version.Status, p.running
				p.now = p.now.Add(10 * time.Millisecond)
				recordLags = recordLags || !p.save.Saved() && p.now.Sub(p.save.Since) >= recordOverdue
				d := p.sync()
				history := p.version.Status.History
				if d.Run != nil && !cvstatus.IsNewest(d.History, d.Run.Release.Version, d.Run.Release.Image) {
					t.Fatalf("%s runs before it is accepted", p.runs())
				}
				if ran != nil && len(before.History) > 0 && before.History[0].Image == ran.Release.Image && d.Run == nil {
					t.Fatalf("repairs of %s have stopped", ran.Release.Version)
				}
				if len(history) > 0 && cvstatus.Completed(history[0]) && !finished[history[0].Image] {
					t.Fatalf("%s is Completed, and no rollout of it has ended", history[0].Version)
				}
				done, _ := cvstatus.ProgressInMessage(p.version.Status)
				sameUpdate := len(before.History) == len(history) && len(history) > 0 && !cvstatus.Completed(history[0])
				if sameUpdate && done < shown && !recordLags {
					t.Fatalf("progress fell from %d to %d", shown, done)
				}
				shown = done
			},
		})
	})
}
