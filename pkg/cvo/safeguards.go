package cvo

import (
	"reflect"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/gate"
)

// setGates brings the gates of the update under way up to date in the record, and holds it at the first that it has not passed.
func (d *decision) setGates(f facts) {
	if d.Run == nil || d.Mode != order.Update || cvstatus.IsRollback(d.History) {
		return
	}
	image := d.Run.Release.Image
	update, _ := d.record.Latest(image)
	_, along := gate.Place(f.Settings.Gates, d.Run.Applied)
	gates := gate.Decide(gate.Input{
		Now: f.Now, Gates: along, At: d.report.Gated, Reached: update.Gates, Delayed: f.Settings.Paused, Resumed: update.LastPause.Finished,
		Server: f.Settings.Prometheus, Answers: f.GateAnswers, Version: f.Version,
	})
	d.record = d.record.Amend(image, func(u *progress.Update) { u.Gates = gates.Reached })
	d.Questions, d.failedGates, d.next = slices.Concat(d.Questions, gates.Questions), gates.Failed, sooner(d.next, gates.Next)

	// A restarted operator must not wait again at a gate that this one has gone past. A record that
	// cannot be saved stops no update, though.
	passed := gates.Reached
	if saved, _ := f.savedRecord.Latest(image); f.progressSave.Err == nil {
		if passed = saved.Gates; !saved.Started.Equal(update.Started) {
			passed = nil
		}
	}
	d.hold.Before = gate.Barrier(along, passed)
}

// gatesUnsaved reports whether the stored record is behind on any gate. Whoever passes a gate reads it there.
func (d decision) gatesUnsaved(f facts) bool {
	latest := func(r progress.Record) []progress.Gate {
		if len(r.Updates) == 0 {
			return nil
		}
		return r.Updates[0].Gates
	}
	return !reflect.DeepEqual(d.record.Pending, f.savedRecord.Pending) || !reflect.DeepEqual(latest(d.record), latest(f.savedRecord))
}

// enforceDeadlines turns the waits of components that have taken too long into failures, in the report and the record.
func (d *decision) enforceDeadlines(f facts) {
	if d.Run == nil || d.report.Mode != order.Update || !d.report.Settled || len(d.report.Problems) == 0 {
		return
	}
	deadlines, _ := gate.DeadlinesFor(d.Run.Safeguards.Deadlines, f.Settings.Deadlines, d.Run.Applied)
	update, _ := d.record.Latest(d.Run.Release.Image)
	report := *d.report
	problems, next := deadlines.Enforce(report.Problems, update, f.Now)
	report.Problems, d.report, d.next = problems, &report, sooner(d.next, next)
	d.record = d.record.Observe(d.Run.Release.Image, d.report, len(d.Run.Selected), f.Now)
}
