package faults

import (
	"math/rand/v2"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// These are fixed, rather than counted in each run, so that a seed always gives the same schedule.
const maxWrites, typicalWrites, typicalReads = 50, 36, 45

// schedule says what goes wrong in one update.
type schedule struct {
	// writes and reads give the fault for the nth of each, counted from 1 without leases and watches.
	writes, reads map[int]fault
	troubles      []trouble
}

// name adds the schedule's troubles to a title, so that -run can pick by them.
func (s schedule) name(title string) string {
	for _, trouble := range s.troubles {
		title += "," + trouble.String()
	}
	return title
}

// excuses reports whether a difference from an undisturbed update is a trouble's own doing: a rival's
// victim is new, overrides are edits of the ClusterVersion, and the history names patches.
func (s schedule) excuses(d check.Difference) bool {
	return slices.ContainsFunc(s.troubles, func(t trouble) bool {
		switch t := t.(type) {
		case rival:
			return d.ID == t.victim && d.Path == ".metadata.generation"
		case reselection:
			return d.ID.Kind == "ClusterVersion" && (d.Path == ".metadata.generation" || d.Path == ".status.observedGeneration")
		case resettling:
			return d.Path == ".status.history[0].acceptedRisks"
		}
		return false
	})
}

// plainTroubles are each run on their own, with no fault in the proxy.
func plainTroubles() []trouble {
	return []trouble{
		failingJob{job: backfill},
		failingJob{job: backfill, restart: true},
		failingPods{workload: queueAPI, behavior: standin.Crash},
		failingPods{workload: queueStore, behavior: standin.NeverReady},
		rival{victim: releaseNote, deletions: 5},
		reselection{object: migration, restart: true},
		resettling{restart: true},
	}
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func seeded(seed uint64) schedule {
	random := rand.New(rand.NewPCG(seed, 0))
	faults := []fault{killBefore, killAfter, conflict, throttle, internal, breakOff, loseReply, loseReply, cutWatches, expireWatches}
	s := schedule{writes: map[int]fault{}, reads: map[int]fault{}}
	for range 2 + random.IntN(6) {
		s.writes[1+random.IntN(typicalWrites+3)] = pick(random, faults...)
	}
	for range random.IntN(6) {
		s.reads[1+random.IntN(2*typicalReads)] = pick(random, faults...)
	}
	// The operator waits this one out for half a minute.
	if seed%25 == 0 {
		s.writes[1+random.IntN(typicalWrites)] = neverReply
	}

	if random.IntN(3) == 0 {
		s.troubles = append(s.troubles, failingJob{job: pick(random, backfill, backfill, migration), restart: random.IntN(2) == 0})
	}
	if random.IntN(4) == 0 {
		s.troubles = append(s.troubles, failingPods{
			workload: pick(random, queueAPI, queueAPI, queueStore, queueStore, dnsOperator, logCollector),
			behavior: pick(random, standin.Crash, standin.NeverReady),
		})
	}
	// After the fifth deletion the operator waits for two seconds, and after the sixth for eight.
	if random.IntN(3) == 0 {
		victims := []release.ID{releaseNote, releaseNote, settings, gatewayService, gateway, consoleOperator, dashboard}
		v := rival{victim: pick(random, victims...), deletions: pick(random, 1, 2, 5, 5, 5, 6)}
		v.outwaited = v.deletions < 5 || random.IntN(8) == 0
		s.troubles = append(s.troubles, v)
	}
	if random.IntN(4) == 0 {
		s.troubles = append(s.troubles, reselection{object: pick(random, migration, backfill, settings, queueAPI), restart: random.IntN(2) == 0})
	} else if random.IntN(4) == 0 {
		s.troubles = append(s.troubles, resettling{restart: random.IntN(2) == 0})
	}
	return s
}
