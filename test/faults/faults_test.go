package faults

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

var (
	soak      = flag.Bool("soak", false, "kill at every write, and run the long list of schedules")
	firstSeed = flag.Uint64("first-seed", 1, "the first schedule's seed")
	seeds     = flag.Uint64("seeds", 0, "how many schedules to run (default 6, or 200 with -soak)")
	clusters  = flag.Int("clusters", 0, "how many sandboxes share the runs (default 1, or 2 with -soak)")
)

// bench is a sandbox with the first sample installed, and what an undisturbed update makes of it.
type bench struct {
	*sandboxtest.Cluster
	installed     controlplane.Snapshot
	want          check.State
	writes, reads int
}

func newBench(t *testing.T) *bench {
	b := &bench{Cluster: sandboxtest.Installed(t, sandbox.Options{Delay: 100 * time.Millisecond})}
	b.installed = b.Save(t)
	return b
}

// update runs one update under a schedule, checks it, and returns the final state.
func (b *bench) update(t *testing.T, s schedule) (check.State, *proxy) {
	from, to := b.Releases[0], b.Releases[1]
	b.Reset(t, b.installed)
	p, mark := newProxy(t, b.Cluster, s), b.Plane.Mark()
	defer func() {
		if _, _, injected := p.counts(); t.Failed() {
			t.Logf("faults:\n%s\nwrites:\n%s", strings.Join(injected, "\n"), b.Audit(t, mark).Writes())
		}
	}()
	testenv.Must(t, b.RequestUpdate(t.Context(), configv1.Update{Image: to.Image}))
	for kills := 0; ; kills++ {
		options := sandbox.OperatorOptions{Kubeconfig: p.kubeconfig}
		// Every other successor is the new release's, on another node.
		if kills%2 == len(s.writes)%2 && b.Get(t).Status.Desired.Image == to.Image {
			options.Release = to
			testenv.Must(t, os.RemoveAll(b.Path("operator-cache")))
		}
		b.Start(t, options)
		if b.completes(t, p, to) {
			break
		}
	}
	b.Operator.Kill()

	update, err := check.Record(b.Sandbox, from, to, mark)
	testenv.Must(t, err)
	state, err := check.Capture(t.Context(), b.Sandbox, update.Mapper)
	testenv.Must(t, errors.Join(err, update.All(), check.History(b.Get(t), from, to)))
	// This is a cache, which the operator does not insist on filling.
	delete(state, release.ID{Kind: "ConfigMap", Namespace: signature.Namespace, Name: signature.SavedName})
	return state, p
}

// completes waits until the update is complete and quiet, or the proxy wants the operator dead.
func (b *bench) completes(t *testing.T, p *proxy, to *release.Release) bool {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	result := make(chan error, 1)
	var last *configv1.ClusterVersion
	go func() {
		var err error
		last, err = b.WaitFor(ctx, func(cv *configv1.ClusterVersion) bool {
			return sandbox.Completed(cv, to) && sandbox.Condition(cv, "Failing").Status == configv1.ConditionFalse &&
				sandbox.Condition(cv, configv1.OperatorUpgradeable).Status == "" && sandbox.Condition(cv, configv1.RetrievedUpdates).Reason != ""
		})
		result <- err
	}()
	select {
	case dead := <-p.kills:
		cancel()
		<-result
		err := b.KillOperator(t.Context())
		close(dead)
		testenv.Must(t, err)
		return false
	case err := <-result:
		if err != nil {
			t.Fatalf("the update did not complete: %v\n%s", err, sandbox.Describe(last))
		}
		return true
	}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	count, shards := uint64(6), 1
	if *soak {
		count, shards = 200, 2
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
			b := newBench(t)
			var p *proxy
			b.want, p = b.update(t, schedule{})
			b.writes, b.reads, _ = p.counts()
			t.Logf("an undisturbed update makes %d writes and %d reads", b.writes, b.reads)

			runs := 0
			run := func(name string, s schedule) {
				if runs++; runs%shards == shard {
					t.Run(name, func(t *testing.T) {
						got, _ := b.update(t, s)
						testenv.Must(t, check.Same(check.Diff(got, b.want)))
					})
				}
			}
			// The number of status writes varies a little, so the kills go on past the count.
			for n := 1; n <= maxWrites; n++ {
				for _, f := range []fault{killBefore, killAfter} {
					if *soak || n%10 == 5 && f == killAfter {
						run(fmt.Sprintf("%s write %d", f, n), schedule{writes: map[int]fault{n: f}})
					}
				}
			}
			if b.writes > maxWrites {
				t.Errorf("raise maxWrites: the update makes %d", b.writes)
			}
			for seed := *firstSeed; seed < *firstSeed+count; seed++ {
				run(fmt.Sprint("seed-", seed), seeded(seed, typicalWrites, typicalReads))
			}
		})
	}
}

// These are fixed, rather than counted in each run, so that a seed always gives the same schedule.
const maxWrites, typicalWrites, typicalReads = 40, 30, 40
