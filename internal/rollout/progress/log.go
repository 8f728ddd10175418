package progress

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	keptUpdates = 6
	// maxBytes is reached only by releases with thousands of components, which keep fewer updates.
	maxBytes  = 700 << 10
	maxWaits  = 1000
	maxTexts  = 50
	maxWaited = 200
)

// Log keeps the record. One goroutine may change it, and any may read it. Its Flusher saves it.
type Log struct {
	*recordstore.Flusher
	store   recordstore.Store
	current atomic.Pointer[Record]
	// foreign is set if a later release wrote the stored record, which is then left alone.
	foreign bool
}

// Open reads the record among a store's. If that fails it says why, and starts an empty one.
func Open(store recordstore.Store, records []corev1.ConfigMap) (*Log, error) {
	log := &Log{store: store}
	log.Flusher = recordstore.NewFlusher(log.save)
	var stored Record
	var err error
	if i := slices.IndexFunc(records, func(c corev1.ConfigMap) bool { return c.Name == Name }); i >= 0 {
		stored, err = recordstore.Decode[Record](&records[i], Format)
		log.foreign = errors.As(err, new(*recordstore.NewerError))
	}
	log.current.Store(&stored)
	return log, err
}

// Latest returns the newest update if it is to an image. Do not modify its lists.
func (l *Log) Latest(image string) (Update, bool) {
	if updates := l.current.Load().Updates; len(updates) > 0 && updates[0].Image == image {
		return updates[0], true
	}
	return Update{}, false
}

// Begin records the start of an update, unless it is the one under way.
func (l *Log) Begin(update Update) {
	if latest, ok := l.Latest(update.Image); ok && latest.Version == update.Version && latest.Finished.IsZero() {
		return
	}
	update.Started = stamp(update.Started)
	updates := append([]Update{update}, l.current.Load().Updates...)
	if len(updates) > 1 {
		updates[1].setWaits(nil, update.Started)
		updates[1].endPause(update.Started)
	}
	l.current.Store(&Record{Updates: updates[:min(len(updates), keptUpdates)]})
	l.Changed()
}

// Observe records how the update to an image stands, unless it has finished.
func (l *Log) Observe(image string, report *rollout.Report, now time.Time) {
	latest, ok := l.Latest(image)
	if !ok || !latest.Finished.IsZero() {
		return
	}
	if next := latest.after(report, now); !reflect.DeepEqual(next, latest) {
		l.current.Store(&Record{Updates: append([]Update{next}, l.current.Load().Updates[1:]...)})
		l.Changed()
	}
}

func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

// after merges a report into an update. A restarted operator walks the finished groups again in no
// time, so the first times recorded are the ones kept.
func (u Update) after(report *rollout.Report, now time.Time) Update {
	if len(report.Groups) > 0 {
		u.Groups = mergeGroups(u.Groups, report.Groups)
	}
	if now = stamp(now); report.Mode == order.Reconcile {
		u.Finished = now
		u.setWaits(nil, now)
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

// Held reports whether a pause is keeping the next run level from starting.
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

func mergeGroups(recorded []Group, reported []rollout.Group) []Group {
	groups := make([]Group, len(reported))
	for i, g := range reported {
		group := Group{
			Stage: g.Stage, Level: g.Level, Component: g.Component, Done: g.Done, Total: g.Total,
			Span: Span{Started: stamp(g.Started), Finished: stamp(g.Finished)}, WaitedMillis: g.Waited.Milliseconds(),
		}
		// Groups keep their places unless capabilities or overrides changed.
		same := func(old Group) bool { return old.Level == g.Level && old.Component == g.Component }
		j := i
		if len(recorded) != len(reported) || !same(recorded[i]) {
			j = slices.IndexFunc(recorded, same)
		}
		if j >= 0 && !recorded[j].Started.IsZero() {
			old := recorded[j]
			group.Started, group.Done, group.WaitedMillis = old.Started, min(max(old.Done, g.Done), g.Total), max(old.WaitedMillis, group.WaitedMillis)
			if !old.Finished.IsZero() {
				group.Finished, group.WaitedMillis = old.Finished, old.WaitedMillis
			}
		}
		groups[i] = group
	}
	return groups
}

func waits(problems []rollout.Problem) []Wait {
	var list []Wait
	for i, p := range problems[:min(len(problems), maxWaits)] {
		id := p.Manifest.ID
		wait := Wait{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Since: stamp(p.Since), Reason: p.Reason}
		wait.Level, wait.Component = p.Manifest.RunLevel()
		if i < maxTexts {
			wait.Message, wait.Cause = p.Message, p.Cause
		}
		list = append(list, wait)
	}
	return list
}

// Resume returns what a rollout needs to carry an unfinished update on.
func (u Update) Resume() rollout.Resume {
	resume := rollout.Resume{Since: map[payload.ID]time.Time{}}
	if !u.Finished.IsZero() {
		return resume
	}
	for _, wait := range u.Waits {
		resume.Since[wait.ID()] = wait.Since
	}
	for _, g := range u.Groups {
		if !g.Started.IsZero() {
			resume.Started = g.Stage + 1
		}
	}
	resume.Finished = resume.Started
	if i := slices.IndexFunc(u.Groups, func(g Group) bool { return g.Finished.IsZero() }); i >= 0 {
		resume.Finished = u.Groups[i].Stage
	}
	return resume
}

func (l *Log) save(ctx context.Context) error {
	if l.foreign {
		return nil
	}
	for updates := l.current.Load().Updates; ; updates = updates[:len(updates)-1] {
		content, err := json.Marshal(Record{Updates: updates})
		if err != nil {
			return err
		}
		if len(content) <= maxBytes || len(updates) <= 1 {
			return l.store.Put(ctx, "progress", Name, Format, content)
		}
	}
}
