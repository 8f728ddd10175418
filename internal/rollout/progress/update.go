package progress

import (
	"cmp"
	"slices"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	keptUpdates = 6
	maxWaits    = 1000
	maxTexts    = 50
	maxWaited   = 200
)

// Latest returns the newest update if it is to an image. Do not modify its lists.
func (r Record) Latest(image string) (Update, bool) {
	if len(r.Updates) > 0 && r.Updates[0].Image == image {
		return r.Updates[0], true
	}
	return Update{}, false
}

// DigestOf returns what an image stood for when it was accepted, or nothing.
func (r Record) DigestOf(image string) string {
	if r.Pin.Image == image {
		return r.Pin.Digest
	}
	update, _ := r.Latest(image)
	return update.Digest
}

// Begin records the start of an update, unless it is the one under way.
func (r Record) Begin(update Update) Record {
	if r.Pin.Image == update.Image {
		r.Pin = Pin{}
	}
	if latest, ok := r.Latest(update.Image); ok && latest.Version == update.Version && latest.Finished.IsZero() {
		// An earlier operator may have begun it, which knew less of the release.
		return r.Amend(update.Image, func(u *Update) { u.ReversibleTo = update.ReversibleTo })
	}
	if update.Started = stamp(update.Started); r.Pending.Image == update.Image {
		update.Gates, r.Pending = r.Pending.Gates, Pending{}
		update.endGates(update.Started)
	}
	updates := append([]Update{update}, r.Updates...)
	if len(updates) > 1 {
		updates[1].setWaits(nil, update.Started)
		updates[1].endPause(update.Started)
		updates[1].endGates(update.Started)
	}
	r.Updates = updates[:min(len(updates), keptUpdates)]
	return r
}

// Amend changes the update to an image, unless it has finished. change must replace a list, and not modify it.
func (r Record) Amend(image string, change func(*Update)) Record {
	if latest, ok := r.Latest(image); ok && latest.Finished.IsZero() {
		change(&latest)
		r.Updates = append([]Update{latest}, r.Updates[1:]...)
	}
	return r
}

// Observe records how the update to an image stands, unless it has finished. total counts its manifests.
func (r Record) Observe(image string, report *rollout.Report, total int, now time.Time) Record {
	return r.Amend(image, func(u *Update) {
		u.Count = u.Count.AtLeast(Count{Done: report.Done}.OutOf(total))
		*u = u.after(report, now)
	})
}

// WithCount raises the count of the update to an image, unless it has finished.
func (r Record) WithCount(image string, count Count) Record {
	return r.Amend(image, func(u *Update) { u.Count = u.Count.AtLeast(count) })
}

// ReversibleTo returns what the release with an image declares, if an update to it is on record.
func (r Record) ReversibleTo(image string) []string {
	if i := slices.IndexFunc(r.Updates, func(u Update) bool { return u.Image == image }); i >= 0 {
		return r.Updates[i].ReversibleTo
	}
	return nil
}

// OutOf returns the count for a number of manifests, which changes with the cluster's feature set.
func (c Count) OutOf(total int) Count {
	done := max(min(c.Done, total-1), 0)
	return Count{Done: done, Total: total, Percent: min(max(c.Percent, done*100/max(total, 1)), 99)}
}

// AtLeast returns the higher of two counts, out of the total of the second.
func (c Count) AtLeast(next Count) Count {
	return Count{Done: max(c.Done, next.Done), Percent: max(c.Percent, next.Percent)}.OutOf(next.Total)
}

func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

// after merges a report into an update.
func (u Update) after(report *rollout.Report, now time.Time) Update {
	if len(report.Groups) > 0 {
		u.Groups = mergeGroups(u.Groups, report.Groups)
	}
	if now = stamp(now); report.Mode == order.Reconcile {
		u.Finished = now
		u.setWaits(nil, now)
		u.endGates(now)
	} else if report.Settled {
		u.setWaits(waits(report.Problems), now)
	}
	if report.Held != nil && !u.Held() {
		u.Pauses = append(slices.Clone(u.Pauses[max(0, len(u.Pauses)-100):]), Span{Started: now})
	} else if report.Held == nil && (report.Settled || report.Mode == order.Reconcile) {
		u.endPause(now)
	}
	return u
}

// IsPaused reports whether a pause has been asked for, which may have yet to hold the update.
func (u Update) IsPaused() bool {
	return !u.LastPause.Started.IsZero() && u.LastPause.Finished.IsZero()
}

// NotePause brings LastPause up to date.
func (u *Update) NotePause(paused bool, now time.Time) {
	if paused && !u.IsPaused() {
		u.LastPause = Span{Started: stamp(now)}
	} else if !paused && u.IsPaused() {
		u.LastPause.Finished = stamp(now)
	}
}

// Held reports whether a hold is keeping the next run level from starting.
func (u Update) Held() bool { return len(u.Pauses) > 0 && u.Pauses[len(u.Pauses)-1].Finished.IsZero() }

func (u *Update) endPause(now time.Time) {
	if u.Held() {
		u.Pauses = slices.Clone(u.Pauses)
		u.Pauses[len(u.Pauses)-1].Finished = now
	}
}

// setWaits replaces the waits, and keeps the longest of those that have thereby ended.
func (u *Update) setWaits(waits []Wait, now time.Time) {
	since := make(map[payload.ID]time.Time, len(waits))
	for _, wait := range waits {
		since[wait.ID()] = wait.Since
	}
	waited := slices.Clip(u.Waited)
	for _, wait := range u.Waits {
		if !since[wait.ID()].Equal(wait.Since) {
			wait.Until, wait.Message, wait.Cause = now, "", ""
			waited = append(waited, wait)
		}
	}
	if len(waited) > maxWaited {
		slices.SortStableFunc(waited, func(a, b Wait) int { return cmp.Compare(b.Until.Sub(b.Since), a.Until.Sub(a.Since)) })
		waited = waited[:maxWaited]
	}
	u.Waits, u.Waited = waits, waited
}

func waits(problems []rollout.Problem) []Wait {
	var list []Wait
	for i, p := range problems[:min(len(problems), maxWaits)] {
		id := p.Manifest.ID
		wait := Wait{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Since: stamp(p.Since), Reason: p.Reason, JobFailed: p.JobFailed}
		wait.Level, wait.Component = p.Manifest.RunLevel()
		if i < maxTexts {
			wait.Message, wait.Cause = p.Message, p.Cause
		}
		list = append(list, wait)
	}
	return list
}
