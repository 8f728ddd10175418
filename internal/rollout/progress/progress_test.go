package progress

import (
	"fmt"
	"reflect"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/recordstore"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// at counts seconds, with zero for never.
func at(second int) time.Time {
	if second == 0 {
		return time.Time{}
	}
	return time.Date(2026, 1, 1, 0, 0, second, 0, time.UTC)
}

func stored(format, content string) []corev1.ConfigMap {
	return []corev1.ConfigMap{{ObjectMeta: metav1.ObjectMeta{Name: Name}, Data: map[string]string{"format": format, "content": content}}}
}

func begun() Record {
	return Record{}.Begin(Update{Version: "2", Image: "two", Mode: order.Update, Started: at(1)})
}

func restarted(t *testing.T, record Record) Record {
	t.Helper()
	content, err := encode(record)
	if err != nil {
		t.Fatal(err)
	}
	log, err := Open(recordstore.Store{}, stored("1", string(content)))
	if err != nil {
		t.Fatal(err)
	}
	return log.Current()
}

// report has a group for each pair of a start and an end.
func report(times ...int) *rollout.Report {
	r := &rollout.Report{Mode: order.Update, Settled: true}
	for i := 0; i < len(times); i += 2 {
		r.Groups = append(r.Groups, rollout.Group{Stage: i / 2, Level: fmt.Sprint(i / 2), Component: "c", Total: 1, Started: at(times[i]), Finished: at(times[i+1])})
	}
	return r
}

func waiting(r *rollout.Report, name string, since int) *rollout.Report {
	r.Problems = append(r.Problems, rollout.Problem{Manifest: &payload.Manifest{ID: payload.ID{Kind: "Job", Name: name}}, Since: at(since), Message: "why"})
	return r
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestAnUpdateKeepsItsTimesOverARestart(t *testing.T) {
	record := begun()
	record = record.Observe("two", waiting(report(1, 5, 5, 0, 0, 0), "slow", 6), 3, at(7))
	record = restarted(t, record)
	record = record.Begin(Update{Version: "2", Image: "two", Mode: order.Update, Started: at(50)})
	// The successor has not come as far yet.
	early := report(50, 0, 0, 0, 0, 0)
	early.Settled = false
	record = record.Observe("two", early, 3, at(50))
	manifests := fixture.Manifests("0000_0_c_x ConfigMap a", "0000_1_c_x ConfigMap b", "0000_2_c_x ConfigMap c")
	equal(t, "resume", record.Resume("two", manifests, order.Update), rollout.Resume{Started: 2, Finished: 1, Since: map[payload.ID]time.Time{{Kind: "Job", Name: "slow"}: at(6)}})

	held := report(50, 51, 51, 60, 0, 0)
	held.Held = &rollout.Held{Level: "2"}
	record = record.Observe("two", held, 3, at(60))
	record = restarted(t, record)
	record = record.Observe("two", early, 3, at(65))
	record = record.Observe("two", held, 3, at(66))
	last := report(65, 65, 65, 66, 80, 90)
	last.Mode = order.Reconcile
	record = record.Observe("two", report(65, 65, 65, 66, 80, 0), 3, at(80))
	record = record.Observe("two", last, 3, at(90))
	record = record.Observe("two", waiting(report(100, 0, 0, 0, 0, 0), "later", 100), 3, at(100))

	update, _ := record.Latest("two")
	equal(t, "span", Span{update.Started, update.Finished}, Span{at(1), at(90)})
	equal(t, "groups", []Span{update.Groups[0].Span, update.Groups[1].Span, update.Groups[2].Span}, []Span{{at(1), at(5)}, {at(5), at(60)}, {at(80), at(90)}})
	equal(t, "pauses", update.Pauses, []Span{{at(60), at(80)}})
	equal(t, "waited", update.Waited, []Wait{{Kind: "Job", Name: "slow", Since: at(6), Until: at(60)}})
	equal(t, "waits", update.Waits, nil)
}

func TestTheRecordIsBounded(t *testing.T) {
	record := begun()
	record = record.Observe("two", waiting(report(1, 0), "long", 1), 3, at(1))
	for i := range 2 * maxWaited {
		record = record.Observe("two", waiting(report(1, 0), fmt.Sprint(i), 100+i), 3, at(100+i))
	}
	record = record.Begin(Update{Image: "next", Started: at(100 + 2*maxWaited)})
	superseded := record.Updates[1]
	if len(superseded.Waited) != maxWaited || superseded.Waited[0].Name != "long" || superseded.Waits != nil || !superseded.Finished.IsZero() {
		t.Errorf("the superseded update is %+v", superseded)
	}
	for i := range 10 {
		record = record.Begin(Update{Image: fmt.Sprint(i), Started: at(1000 + i)})
	}
	equal(t, "updates", len(record.Updates), keptUpdates)
}

func TestUnreadableRecords(t *testing.T) {
	for _, content := range []string{"{", `{"updates":[{}]}`, `{"updates":[{"image":"one"}]}`, `{"history":[{}]}`} {
		if log, err := Open(recordstore.Store{}, stored("1", content)); err == nil || log.foreign || !log.Current().Equal(Record{}) {
			t.Errorf("%s gave %v, and is kept: %t", content, err, log.foreign)
		}
	}
	log, err := Open(recordstore.Store{}, stored("2", "{}"))
	log.Set(begun())
	// The store has no client, so a write would panic.
	if flushErr := log.Flush(t.Context()); err == nil || flushErr != nil {
		t.Errorf("a newer record gave %v and %v", err, flushErr)
	}
}

func TestLeft(t *testing.T) {
	// Components a and b run side by side, and then c.
	update := func(mode order.Mode, finished int, times ...int) Update {
		u := Update{Mode: mode, Started: at(1), Finished: at(finished)}
		for i, name := range []string{"a", "b", "c"} {
			u.Groups = append(u.Groups, Group{Stage: i / 2, Component: name, Span: Span{at(times[2*i]), at(times[2*i+1])}})
		}
		return u
	}
	quick, slow := update(order.Update, 141, 1, 101, 1, 3, 101, 141), update(order.Update, 281, 1, 201, 1, 3, 201, 281)
	running := update(order.Update, 0, 1, 0, 1, 0, 0, 0)
	for _, c := range []struct {
		name                 string
		updates              []Update
		now                  int
		least, most, samples int
		overdue              bool
	}{
		{"nothing", nil, 1, 0, 0, 0, false},
		{"only an install", []Update{running, update(order.Install, 141, 1, 101, 1, 3, 101, 141)}, 21, 0, 0, 0, false},
		{"only an abandoned update", []Update{running, running}, 21, 0, 0, 0, false},
		{"a quick component that is late is no matter", []Update{running, quick}, 21, 90, 150, 1, false},
		{"two", []Update{running, quick, slow}, 21, 90, 325, 2, false},
		{"an earlier pause is not counted", []Update{running, update(order.Update, 9040, 1, 101, 1, 3, 9000, 9040)}, 21, 90, 150, 1, false},
		{"nor is this one", []Update{update(order.Update, 0, 1, 50, 1, 3, 0, 0), quick}, 9000, 30, 50, 1, false},
		{"slower than one", []Update{running, quick, slow}, 181, 75, 125, 1, false},
		{"slower than all", []Update{running, quick, slow}, 900, 0, 0, 0, true},
	} {
		equal(t, c.name, Record{Updates: c.updates}.Left(at(c.now)), Estimate{time.Duration(c.least) * time.Second, time.Duration(c.most) * time.Second, c.samples, c.overdue})
	}
	equal(t, "whole updates", LeftOf([]time.Duration{time.Hour, time.Minute}, 20*time.Minute), Estimate{30 * time.Minute, 50 * time.Minute, 1, false})
}
