package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func anyManifests(t *rapid.T) []*payload.Manifest {
	lines := make([]string, rapid.IntRange(0, 14).Draw(t, "manifests"))
	for i := range lines {
		file := rapid.SampledFrom([]string{"0000_10_a_", "0000_10_b_", "0000_20_a_", "0000_20_c_", "0000_30_a_", "odd"}).Draw(t, "file")
		kind := rapid.SampledFrom([]string{"ConfigMap", "ConfigMap", "ConfigMap", "ClusterOperator", "Job"}).Draw(t, "kind")
		lines[i] = fmt.Sprintf("%s%02d %s o%d", file, i, kind, i)
	}
	return fixture.Manifests(lines...)
}

// precedes says, from the manifests alone, whether one must be done before a later one starts.
func precedes(manifests []*payload.Manifest, i, j int) bool {
	level, component := manifests[i].RunLevel()
	sameGroup := true
	for _, m := range manifests[i : j+1] {
		l, c := m.RunLevel()
		if l != level || l == "" || m.ID.GroupKind() == kinds.Job {
			return true
		}
		sameGroup = sameGroup && c == component
	}
	return sameGroup
}

// Whatever the steps answer, and whenever they are woken, paused or gated, an update keeps its order,
// its progress never falls, and it ends once every step is willing.
func TestAnUpdateKeepsItsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		manifests := anyManifests(t)
		w, now := newWalk(manifests, order.Update, Resume{}), time.Unix(0, 0)
		seenDone, shown := map[*payload.Manifest]bool{}, 0
		pump := func() {
			started := w.started
			w.advance(now)
			if w.holding() && w.started > started && (started == 0 || w.heads[started][0].group.Level != w.heads[started-1][0].group.Level) {
				t.Fatal("a run level started in a pause")
			}
			if w.started > started && w.hold.Before > 0 {
				level := w.heads[started][0].group.Level
				if number, _ := strconv.Atoi(level); number >= w.hold.Before && (started == 0 || level != w.heads[started-1][0].group.Level) {
					t.Fatalf("run level %s started behind a gate before %d", level, w.hold.Before)
				}
			}
			if w.hold.Before > 0 && w.finished() {
				t.Fatal("the update finished behind a gate")
			}
			w.tick(now)
			for n, _, ok := w.take(4, now); ok; n, _, ok = w.take(4, now) {
				for i, j := 0, slices.Index(manifests, n.Manifest); i < j && n.Role.Counts(); i++ {
					if precedes(manifests, i, j) && !seenDone[manifests[i]] {
						t.Fatalf("%s ran before %s was done", n.Manifest, manifests[i])
					}
				}
			}
			done := w.report().Done
			if done < shown || done != len(seenDone) || w.finished() && done != len(manifests) {
				t.Fatalf("progress is %d after %d, with %d of %d seen done", done, shown, len(seenDone), len(manifests))
			}
			shown = done
		}
		settle := func(pick int, state State) {
			running := slices.SortedFunc(maps.Keys(w.running), func(a, b *node) int { return slices.Index(w.nodes, a) - slices.Index(w.nodes, b) })
			if len(running) > 0 {
				n := running[pick%len(running)]
				if state == Done && n.Role.Counts() {
					seenDone[n.Manifest] = true
				}
				w.settle(n, Result{State: state, Topics: []payload.ID{n.Manifest.ID}}, now)
			}
		}

		for _, event := range rapid.SliceOfN(rapid.IntRange(0, 999), 0, 150).Draw(t, "events") {
			pump()
			switch pick := event / 10; event % 10 {
			case 0:
				settle(pick, Waiting)
			case 1:
				settle(pick, Failed)
			case 2:
				now = now.Add(time.Duration(pick) * time.Millisecond)
			case 3:
				w.hold = map[bool]Hold{true: {Reason: "Paused"}}[pick%3 == 0]
				w.hold.Before = []int{0, 0, 11, 21, End}[pick%5]
			case 4:
				if len(manifests) > 0 {
					w.wake(manifests[pick%len(manifests)].ID)
				}
			default:
				settle(pick, Done)
			}
		}
		w.hold, now = Hold{}, now.Add(lastRetry)
		for _, m := range manifests {
			w.wake(m.ID)
		}
		for range 10 * len(w.nodes) {
			pump()
			settle(0, Done)
		}
		if !w.finished() {
			t.Fatal("the update did not finish")
		}
	})
}

func TestAWakeDuringATurnIsNotLost(t *testing.T) {
	manifests, now := fixture.Manifests("0000_10_a_1 ConfigMap a"), time.Unix(0, 0)
	namespace := payload.ID{Kind: "Namespace", Name: "n"}
	for topic, want := range map[payload.ID]bool{namespace: true, {Kind: "Secret"}: false} {
		w := newWalk(manifests, order.Install, Resume{})
		w.advance(now)
		n, _, _ := w.take(1, now)
		w.wake(topic)
		w.settle(n, Result{State: Waiting, Topics: []payload.ID{namespace}}, now)
		if _, _, again := w.take(1, now); again != want {
			t.Errorf("after a wake for %s, running again is %t", topic, again)
		}
	}
}

func TestFailingStepsLeaveWorkersForRepairs(t *testing.T) {
	manifests, now := fixture.Manifests("a ConfigMap a", "b ConfigMap b", "c ConfigMap c"), time.Unix(0, 0)
	w := newWalk(manifests, order.Reconcile, Resume{})
	w.advance(now)
	for _, state := range []State{Failed, Failed, Done} {
		n, _, _ := w.take(2, now)
		w.settle(n, Result{State: state, Topics: []payload.ID{n.Manifest.ID}}, now)
	}
	w.tick(now.Add(firstRetry))
	w.take(2, now)
	w.wake(manifests[2].ID)
	if n, _, ok := w.take(2, now); !ok || n.Manifest != manifests[2] {
		t.Errorf("the last worker went to %v", n)
	}
}

func TestOnlyProofCompletesARollout(t *testing.T) {
	manifests, now := fixture.Manifests("0000_10_a_1 Job job", "0000_20_b_1 ConfigMap later"), time.Unix(0, 0)
	w, job := newWalk(manifests, order.Install, Resume{}), manifests[0].ID
	run := func(jobState State) {
		for w.advance(now); len(w.queue) > 0; w.advance(now) {
			n, _, _ := w.take(1, now)
			result := Result{State: Done, Topics: []payload.ID{n.Manifest.ID}}
			if n.Manifest.ID == job {
				result.State = jobState
			}
			w.settle(n, result, now)
		}
	}
	if run(Unproven); w.finished() || w.done != 2 {
		t.Fatalf("with the Job unproven, %d steps have passed, and finished is %t", w.done, w.finished())
	}
	w.wake(job)
	if run(Done); !w.finished() {
		t.Fatal("it did not finish")
	}
	if w.wake(job); w.finished() {
		t.Error("it is finished although a step has yet to look at a change")
	}
}

// drain runs every step that can run, with the state that answer gives it, and returns the turns.
func drain(w *walk, answer func(Turn) State) (turns []Turn) {
	now := time.Unix(0, 0)
	for w.advance(now); len(w.queue) > 0; w.advance(now) {
		n, turn, _ := w.take(1, now)
		w.settle(n, Result{State: answer(turn), Topics: []payload.ID{n.Manifest.ID}}, now)
		if turn.Role.Counts() {
			turns = append(turns, turn)
		}
	}
	return turns
}

func describe(turns []Turn) string {
	var words []string
	for _, turn := range turns {
		word := turn.Manifest.ID.Name + ":" + string(turn.Mode)
		if turn.Paused {
			word += ",paused"
		}
		if turn.DoneBefore {
			word += ",done"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestWhatIsNewlySelectedGoesInOrderBesideRepairs(t *testing.T) {
	m := fixture.Manifests("0000_10_a_1 ClusterOperator degraded", "0000_20_b_1 ClusterOperator early", "0000_30_c_1 ConfigMap late", "0000_40_d_1 ConfigMap kept")
	w := newWalk(m, order.Reconcile, Resume{New: map[*payload.Manifest]bool{m[1]: true, m[2]: true}})
	waiting := map[string]bool{"degraded": true, "early": true}
	expect := func(want string) {
		t.Helper()
		if got := describe(drain(w, func(turn Turn) State {
			return map[bool]State{true: Waiting, false: Done}[waiting[turn.Manifest.ID.Name]]
		})); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("degraded:Reconcile,done kept:Reconcile,done early:Update")
	w.wake(m[3].ID)
	expect("kept:Reconcile,done")
	if report := w.report(); !report.Adding || report.Mode != order.Reconcile || w.finished() {
		t.Errorf("halfway, the report is %+v", report)
	}

	delete(waiting, "early")
	w.wake(m[1].ID)
	if expect("early:Update late:Update"); !w.finished() {
		t.Fatal("an operator that was there already holds up what is new")
	}
	w.complete()
	expect("early:Reconcile late:Reconcile")
}

func TestAHold(t *testing.T) {
	m := fixture.Manifests("0000_10_a_1 ConfigMap a", "0000_20_b_1 Job b", "0000_20_b_2 ConfigMap c", "0000_30_d_1 ConfigMap d")
	for name, c := range map[string]struct {
		mode        order.Mode
		resume      Resume
		turns, held string
	}{
		"before anything":           {order.Update, Resume{}, "", "10"},
		"lets a run level finish":   {order.Update, Resume{Started: 2, Finished: 1}, "a:Update,paused,done b:Update c:Update", "30"},
		"does not vouch for a Job":  {order.Update, Resume{Started: 3, Finished: 3, New: map[*payload.Manifest]bool{m[1]: true}}, "a:Update,paused,done b:Update,paused c:Update,paused,done", "30"},
		"does not stop an install":  {order.Install, Resume{}, "a:Install b:Install c:Install d:Install", ""},
		"an install proves nothing": {order.Install, Resume{Started: 3, Finished: 3}, "a:Install b:Install c:Install d:Install", ""},
		"stops repairs and add-ons": {order.Reconcile, Resume{New: map[*payload.Manifest]bool{m[1]: true, m[2]: true, m[3]: true}}, "a:Reconcile,paused,done", ""},
	} {
		w := newWalk(m, c.mode, c.resume)
		w.hold = Hold{Reason: "Paused"}
		turns, held := describe(drain(w, func(Turn) State { return Done })), cmp.Or(w.report().Held, &Held{})
		if turns != c.turns || held.Level != c.held || c.held != "" && held.Hold != w.hold {
			t.Errorf("%s: ran %q and is held at %+v", name, turns, held)
		}
	}
}

func TestWhereAGateHolds(t *testing.T) {
	own := fixture.Manifests("0000_00_own_1 ConfigMap a", "0000_90_own_1 ConfigMap b")
	manifests := append(own, fixture.Manifests("0000_10_c_1 ConfigMap c", "0000_10_c_2 Job d", "0000_50_e_1 ConfigMap e", "odd ConfigMap f")...)
	for before, want := range map[int][2]int{1: {1, 10}, 11: {4, 50}, 31: {4, 50}, 51: {5, End - 1}, End: {6, End}} {
		w := newWalk(manifests, order.Update, Resume{})
		w.hold.Before = before
		for range 20 {
			w.advance(time.Time{})
			if n, _, ok := w.take(1, time.Time{}); ok {
				w.settle(n, Result{State: Done}, time.Time{})
			}
		}
		if report := w.report(); [2]int{report.Done, report.Gated} != want || w.finished() {
			t.Errorf("a gate before %d holds with %d done, at %d; want %v", before, report.Done, report.Gated, want)
		}
	}
}
