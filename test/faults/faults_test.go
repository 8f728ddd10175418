// Package faults updates the samples, rolls them back and changes their settings, while a proxy between
// the operator and the API server misbehaves, Jobs and pods fail, and rivals delete. It judges each run by the audit log and the
// final state.
package faults

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

var (
	soak      = flag.Bool("soak", false, "kill at every write, and run the long list of schedules")
	firstSeed = flag.Uint64("first-seed", 1, "the first schedule's seed")
	seeds     = flag.Uint64("seeds", 0, "how many schedules to run (default 4, or 200 with -soak)")
	clusters  = flag.Int("clusters", 0, "how many sandboxes share the runs (default 1, or 3 with -soak)")
)

func TestFaults(t *testing.T) {
	t.Parallel()
	count, shards := uint64(4), 1
	if *soak {
		count, shards = 200, 3
	}
	if *seeds > 0 {
		count = *seeds
	}
	if *clusters > 0 {
		shards = *clusters
	}
	for shard := range shards {
		t.Run(fmt.Sprint("cluster-", shard), func(t *testing.T) {
			t.Parallel()
			b := newBench(t, extendedSamples)
			want, p := b.update(t, schedule{})
			writes, reads, _ := p.counts()
			t.Logf("an undisturbed update makes %d writes and %d reads", writes, reads)
			if writes > maxWrites {
				t.Errorf("raise maxWrites: the update makes %d", writes)
			}

			runs := 0
			run := func(title string, s schedule) {
				if runs++; runs%shards == shard {
					t.Run(s.name(title), func(t *testing.T) {
						got, _ := b.update(t, s)
						testenv.Must(t, check.Same(slices.DeleteFunc(check.Diff(got, want), s.excuses)))
					})
				}
			}
			for _, only := range plainTroubles() {
				run("plain", schedule{troubles: []trouble{only}})
			}
			// The number of status writes varies a little, so the kills go on past the count.
			for n := 1; n <= maxWrites; n++ {
				for _, f := range []fault{killBefore, killAfter} {
					if *soak || n%15 == 5 && f == killAfter {
						run(fmt.Sprintf("%s write %d", f, n), schedule{writes: map[int]fault{n: f}})
					}
				}
			}
			for seed := *firstSeed; seed < *firstSeed+count; seed++ {
				run(fmt.Sprint("seed-", seed), seeded(seed))
			}
			customized := b.changeSettings(t, schedule{})
			settingsRuns(count, func(title string, s schedule) {
				if runs++; runs%shards == shard {
					t.Run(title, func(t *testing.T) { testenv.Must(t, check.Same(check.Diff(b.changeSettings(t, s), customized))) })
				}
			})
			reversible := b.reversible(t)
			rollbackRuns(count, func(title string, c cause, s schedule) {
				if runs++; runs%shards == shard {
					t.Run(title, func(t *testing.T) { reversible.rollsBack(t, c, s) })
				}
			})
		})
	}
}
