// Package timeline draws a recorded update as a chart.
package timeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// crowded is the number of rows beyond which quick components share one.
const crowded = 40

// Limits far beyond what an operator records. They keep a damaged record from making a drawing endless.
const (
	maxYears = 100
	maxGates = 1_000
	// maxWaits bounds the record's waits, and maxDrawnWaits their parts: a wait is drawn in every bar that it overlaps.
	maxWaits, maxDrawnWaits = 5_000, 50_000
)

var errTooManyWaits = errors.New("it has too many waits")

// chart is an update as rows of bars. Every span in it has both ends.
type chart struct {
	progress.Span
	rows   []row
	pauses []progress.Span
	gates  []progress.Gate
}

// row is one component of a run level, or several quick ones.
type row struct {
	level, name string
	bars        []bar
	folded      bool
}

type bar struct {
	progress.Span
	// critical is set for the last group of a stage to finish: the one that the next stage waited for.
	critical, unfinished bool
	waits                []progress.Wait
}

func length(s progress.Span) time.Duration { return s.Finished.Sub(s.Started) }

func (r row) busy() (total time.Duration) {
	for _, b := range r.bars {
		total += length(b.Span)
	}
	return total
}

func (r row) critical() bool {
	return slices.ContainsFunc(r.bars, func(b bar) bool { return b.critical })
}

// arrange lays out an update, whose unfinished parts last until end.
func arrange(u progress.Update, end time.Time, all bool) (chart, error) {
	end = cmp.Or(u.Finished, end)
	c := chart{Span: progress.Span{Started: u.Started, Finished: later(end, u.Started.Add(time.Millisecond))}}
	closed := func(s progress.Span) progress.Span {
		return progress.Span{Started: s.Started, Finished: later(s.Started, cmp.Or(s.Finished, end))}
	}
	for _, pause := range u.Pauses {
		c.pauses = append(c.pauses, closed(pause))
	}
	if len(u.Gates) > maxGates {
		return c, errors.New("it has too many gates")
	}
	for _, gate := range u.Gates {
		if gate.Started.IsZero() {
			return c, errors.New("a gate has no start time")
		}
		if gate.Span = closed(gate.Span); gate.Started.Before(c.Started) {
			c.Started = gate.Started // It held the update before its start.
		}
		c.gates, c.Finished = append(c.gates, gate), later(c.Finished, gate.Finished)
	}
	last := map[int]int{}
	for i, g := range u.Groups {
		if j, seen := last[g.Stage]; !g.Started.IsZero() && (!seen || closed(g.Span).Finished.After(closed(u.Groups[j].Span).Finished)) {
			last[g.Stage] = i
		}
	}
	waits := slices.Concat(u.Waited, u.Waits)
	if len(waits) > maxWaits {
		return c, errTooManyWaits
	}
	drawnWaits := 0
	for i, g := range u.Groups {
		name := cmp.Or(g.Component, "(no component)")
		j := slices.IndexFunc(c.rows, func(r row) bool { return r.level == g.Level && r.name == name })
		if j < 0 {
			j, c.rows = len(c.rows), append(c.rows, row{level: g.Level, name: name})
		}
		if g.Started.IsZero() {
			continue
		}
		b := bar{Span: closed(g.Span), critical: last[g.Stage] == i, unfinished: g.Finished.IsZero()}
		for _, w := range waits {
			if w.Since, w.Until = later(w.Since, b.Started), cmp.Or(w.Until, end); w.Until.After(b.Finished) {
				w.Until = b.Finished
			}
			if w.Level == g.Level && w.Component == g.Component && w.Until.After(w.Since) {
				b.waits = append(b.waits, w)
			}
		}
		if drawnWaits += len(b.waits); drawnWaits > maxDrawnWaits {
			return c, errTooManyWaits
		}
		c.Finished = later(c.Finished, b.Finished)
		c.rows[j].bars = append(c.rows[j].bars, b)
	}
	if c.Finished.After(c.Started.AddDate(maxYears, 0, 0)) {
		return c, fmt.Errorf("it lasts more than %d years", maxYears)
	}
	if !all && len(c.rows) > crowded {
		c.fold()
	}
	return c, nil
}

// fold keeps the critical path and the slowest rows, and gives the rest of each level one row.
func (c *chart) fold() {
	var others []time.Duration
	for _, r := range c.rows {
		if !r.critical() {
			others = append(others, r.busy())
		}
	}
	slices.Sort(others)
	var threshold time.Duration
	if len(others) > crowded/3 {
		threshold = others[len(others)-1-crowded/3]
	}
	var rows, quick []row
	for i, r := range c.rows {
		if r.critical() || r.busy() > threshold {
			rows = append(rows, r)
		} else {
			quick = append(quick, r)
		}
		if i+1 < len(c.rows) && c.rows[i+1].level == r.level {
			continue
		}
		if len(quick) > 1 {
			quick = []row{merge(quick)}
		}
		rows, quick = append(rows, quick...), nil
	}
	c.rows = rows
}

func merge(rows []row) row {
	merged := row{level: rows[0].level, folded: true, name: fmt.Sprintf("%d other components", len(rows))}
	for _, r := range rows {
		for _, b := range r.bars {
			// Groups of one stage start together.
			i := slices.IndexFunc(merged.bars, func(m bar) bool { return m.Started.Equal(b.Started) })
			if i < 0 {
				i, merged.bars = len(merged.bars), append(merged.bars, bar{Span: b.Span})
			}
			m := &merged.bars[i]
			m.Finished, m.unfinished, m.waits = later(m.Finished, b.Finished), m.unfinished || b.unfinished, append(m.waits, b.waits...)
		}
	}
	return merged
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
