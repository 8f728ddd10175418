package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// runTimeout bounds one update, troubles included.
const runTimeout = 3 * time.Minute

// bench is a sandbox with one release installed, and another to update to.
type bench struct {
	*sandboxtest.Cluster
	from, to  *release.Release
	installed controlplane.Snapshot
	mapper    meta.RESTMapper
}

func newBench(t *testing.T, releases func(*testing.T, *sandboxtest.Cluster) (from, to *release.Release)) *bench {
	b := &bench{Cluster: sandboxtest.New(t, sandbox.Options{Delay: 100 * time.Millisecond})}
	b.from, b.to = releases(t, b.Cluster)
	b.Start(t, sandbox.OperatorOptions{Release: b.from})
	b.Complete(t, b.from)
	var err error
	b.mapper, err = check.Mapper(b.Sandbox)
	testenv.Must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), b.Timeout)
	defer cancel()
	testenv.Must(t, b.backfillExpires(ctx))
	b.installed = b.Save(t)
	return b
}

// client is for an object of a kind that the first release has.
func (b *bench) client(id release.ID) dynamic.ResourceInterface {
	mapping, err := b.mapper.RESTMapping(id.GroupKind())
	if err != nil {
		panic(err)
	}
	return b.Dynamic.Resource(mapping.Resource).Namespace(id.Namespace)
}

// backfillExpires waits for the last thing that an install or update brings about.
func (b *bench) backfillExpires(ctx context.Context) error {
	return until(ctx, fmt.Sprint(backfill, " to expire"), func(ctx context.Context) (bool, error) {
		exists, err := b.exists(ctx, backfill)
		return !exists, err
	})
}

// run is one update under a schedule.
type run struct {
	*bench
	schedule schedule
	proxy    *proxy
	mark     controlplane.Mark
	starts   int
}

// update runs one update under a schedule, judges it, and returns the final state.
func (b *bench) update(t *testing.T, s schedule) (check.State, *proxy) {
	b.Reset(t, b.installed)
	r := &run{bench: b, schedule: s, proxy: newProxy(t, b.Cluster, s), mark: b.Plane.Mark()}
	defer r.explainFailure(t)
	for _, trouble := range s.troubles {
		testenv.Must(t, trouble.arrange(t.Context(), r))
	}
	testenv.Must(t, b.RequestUpdate(t.Context(), configv1.Update{Image: b.to.Image}))
	r.start(t)
	r.supervise(t, func(ctx context.Context) error {
		if err := r.completes(ctx); err != nil {
			return err
		}
		return r.settles(ctx)
	})
	b.Operator.Kill()

	var update check.Update
	testenv.Eventually(t, func() (err error) {
		update, err = r.record()
		if _, logged := update.CompletedAt(); err == nil && !logged {
			return errors.New("the audit log does not show the update's end")
		}
		return err
	})
	state, err := check.Capture(t.Context(), b.Sandbox, b.mapper)
	testenv.Must(t, errors.Join(err, update.All(), check.History(b.Get(t), b.from, b.to)))
	// This is a cache, which the operator does not insist on filling.
	delete(state, release.ID{Kind: "ConfigMap", Namespace: signature.Namespace, Name: signature.SavedName})
	return state, r.proxy
}

func (r *run) explainFailure(t *testing.T) {
	if _, _, injected := r.proxy.counts(); t.Failed() {
		t.Logf("faults:\n%s\nwrites:\n%s", strings.Join(injected, "\n"), r.Audit(t, r.mark).Writes())
	}
}

func (r *run) record() (check.Update, error) {
	log, err := r.Plane.Audit(r.mark)
	return check.Update{From: r.from, To: r.to, Mapper: r.mapper, Log: log}, err
}

// start starts the operator. Every other successor is the new release's, on another node.
func (r *run) start(t *testing.T) {
	options := sandbox.OperatorOptions{Release: r.from, Kubeconfig: r.proxy.kubeconfig}
	if r.starts%2 == len(r.schedule.writes)%2 && r.Get(t).Status.Desired.Image == r.to.Image {
		options.Release = r.to
		testenv.Must(t, os.RemoveAll(r.Path("operator-cache")))
	}
	r.starts++
	r.Start(t, options)
}

// supervise waits for a function, and meanwhile kills and starts the operator whenever that is asked for.
func (r *run) supervise(t *testing.T, await func(context.Context) error) {
	ctx, cancel := context.WithTimeout(t.Context(), runTimeout)
	defer cancel()
	result := make(chan error, 1)
	go func() { result <- await(ctx) }()
	for {
		select {
		case dead := <-r.proxy.kills:
			err := r.KillOperator(t.Context())
			close(dead)
			testenv.Must(t, err)
			r.start(t)
		case <-r.Operator.Done():
			t.Fatal("the operator has exited")
		case err := <-result:
			if err != nil {
				t.Fatalf("%v\n%s", err, sandbox.Describe(r.Get(t)))
			}
			return
		}
	}
}

// restart has the operator killed, and waits until its successor leads.
func (r *run) restart(ctx context.Context) error {
	dead := make(chan struct{})
	select {
	case r.proxy.kills <- dead:
		<-dead
	case <-ctx.Done():
		return ctx.Err()
	}
	return until(ctx, "a new leader", func(ctx context.Context) (bool, error) {
		_, err := r.Kube.CoordinationV1().Leases(sandbox.Namespace).Get(ctx, sandbox.Name, metav1.GetOptions{})
		return err == nil, nil
	})
}

// completes waits until the troubles are over and the update is complete. It gives up as soon as
// the operator has done what no later step can make good.
func (r *run) completes(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	judging, stopJudging := context.WithCancel(ctx)
	defer stopJudging()
	group.Go(func() error {
		err := wait.PollUntilContextCancel(judging, time.Second, false, func(context.Context) (bool, error) {
			update, err := r.record()
			return false, errors.Join(err, update.Completion(), update.Reruns())
		})
		if wait.Interrupted(err) {
			return nil
		}
		return err
	})
	group.Go(func() error {
		defer stopJudging()
		troubles, playing := errgroup.WithContext(ctx)
		for _, trouble := range r.schedule.troubles {
			troubles.Go(func() error { return trouble.play(playing, r) })
		}
		if err := troubles.Wait(); err != nil {
			return err
		}
		return r.statusShows(ctx, "the update to complete", func(cv *configv1.ClusterVersion) bool { return sandbox.Completed(cv, r.to) })
	})
	return group.Wait()
}

// settles waits until the operator has nothing left to do or to complain of.
func (r *run) settles(ctx context.Context) error {
	if err := r.backfillExpires(ctx); err != nil {
		return err
	}
	return r.statusShows(ctx, "status to be quiet", func(cv *configv1.ClusterVersion) bool {
		return sandbox.Completed(cv, r.to) && sandbox.Condition(cv, "Failing").Status == configv1.ConditionFalse &&
			sandbox.Condition(cv, configv1.OperatorUpgradeable).Status == "" && sandbox.Condition(cv, configv1.RetrievedUpdates).Reason != ""
	})
}

func (r *run) statusShows(ctx context.Context, what string, done func(*configv1.ClusterVersion) bool) error {
	return until(ctx, what, func(ctx context.Context) (bool, error) {
		cv, err := r.ClusterVersion(ctx)
		return err == nil && done(cv), err
	})
}
