package faults

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// rollbackWrites is about how many writes an update and its rollback take.
const rollbackWrites = 80

// cause is what makes an update fail.
type cause struct {
	name string
	// gate and deadlines are for the settings, and stuck has a stand-in behave in a way.
	gate, deadlines, stuck string
	behavior               standin.Behavior
	// says is part of how it is recorded.
	says string
}

var causes = []cause{
	{name: "job", stuck: standin.Workload("Job", smokeTest.Name), behavior: standin.Fail, says: `job "sample-platform/smoke"`},
	{name: "gate", gate: ", {name: errors, afterComponent: queue, query: calm, timeout: 1s}", says: "the gate errors after queue, which fails"},
	{name: "deadline", deadlines: "logging: 1s", stuck: "logging", behavior: standin.Stall, says: "logging has missed its deadline of 1s"},
}

// reversible returns the bench with a target that has a smoke test and can be undone.
func (b bench) reversible(t *testing.T) *bench {
	b.to = extended(t, b.Cluster, b.to.Version, map[string]string{
		"0000_80_smoke_job.yaml": fmt.Sprintf(annotatedJobFile, smokeTest.Name, "always"),
		"release-metadata":       fixture.Reversible(b.to.Version, b.from.Version),
	})
	return &b
}

// rollsBack runs an update under a schedule. It soaks at one gate, is let past another, and then fails.
// It must be undone once, with no Job run twice.
func (b *bench) rollsBack(t *testing.T, c cause, s schedule) {
	b.Reset(t, b.installed)
	r := &run{bench: b, schedule: s, proxy: newProxy(t, b.Cluster, s), mark: b.Plane.Mark()}
	defer r.explainFailure(t)
	prometheus := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"status":"success","data":{"resultType":"matrix","result":[]}}`)
	}))
	defer prometheus.Close()
	_, err := r.apply(t.Context(), fmt.Sprintf(`{autoUpdate: true, autoRollback: true, prometheus: {url: %q}, deadlines: {%s},
  gates: [{name: first, when: Start, for: 1s}, {name: approval, afterRunLevel: 30, for: 1d}%s]}`, prometheus.URL, c.deadlines, c.gate))
	if testenv.Must(t, err); c.stuck != "" {
		b.Behave(t, c.stuck, c.behavior)
	}
	testenv.Must(t, b.RequestUpdate(t.Context(), configv1.Update{Image: b.to.Image}))
	r.start(t)
	var early controlplane.Requests
	r.supervise(t, func(ctx context.Context) error {
		return inTurn(
			func() error {
				return r.statusShows(ctx, "the gate", func(cv *configv1.ClusterVersion) bool {
					return strings.Contains(sandbox.Condition(cv, configv1.OperatorProgressing).Message, "the gate approval")
				})
			},
			func() error {
				// Status does not wait for a record that cannot be saved, and the command reads that.
				return until(ctx, "the gate to be passed", func(context.Context) (_ bool, err error) {
					early, err = r.Plane.Audit(r.mark)
					return r.CVOCommand(t, "pass-gate", "approval", "--timeout=2s").Run() == nil || !r.waitsAt(ctx, "approval"), err
				})
			},
			func() error {
				return r.statusShows(ctx, "the rollback to complete", func(cv *configv1.ClusterVersion) bool {
					return sandbox.Completed(cv, b.from) && len(cv.Status.History) > 1
				})
			},
			// A successor must leave it at that, and repair the earlier release.
			func() error { return r.restart(ctx) },
			func() error { return r.remove(ctx, dashboard) },
			func() error {
				return until(ctx, "a repair", func(ctx context.Context) (bool, error) { return r.exists(ctx, dashboard) })
			},
			func() error {
				leaveUnattended(ctx)
				return r.statusShows(ctx, "status to be quiet", func(cv *configv1.ClusterVersion) bool {
					return sandbox.Condition(cv, cvstatus.Failing).Status == configv1.ConditionFalse
				})
			},
		)
	})
	b.Operator.Kill()
	if writes := early.By(controlplane.Operator).Writes().Where(func(r controlplane.Request) bool { return r.Name == backfill.Name }); len(writes) > 0 {
		t.Errorf("run level 40 did not wait for the gate:\n%s", writes)
	}
	testenv.Must(t, r.judgeRollback(t, c))
}

// waitsAt reports whether status names a gate.
func (r *run) waitsAt(ctx context.Context, gate string) bool {
	cv, err := r.ClusterVersion(ctx)
	return err != nil || strings.Contains(sandbox.Condition(cv, configv1.OperatorProgressing).Message, "the gate "+gate)
}

func (r *run) judgeRollback(t *testing.T, c cause) error {
	var errs []error
	cv := r.Get(t)
	var history []string
	for _, entry := range cv.Status.History {
		history = append(history, entry.Version+" "+string(entry.State))
	}
	if want := []string{r.from.Version + " Completed", r.to.Version + " Partial", r.from.Version + " Completed"}; !slices.Equal(history, want) {
		return fmt.Errorf("the history is %q, want %q", history, want)
	}
	back, failed := cv.Status.History[0], cv.Status.History[1]
	if said := sandbox.Condition(cv, cvstatus.RolledBack); !strings.Contains(said.Message, c.says) || !strings.Contains(back.AcceptedRisks, c.says) {
		errs = append(errs, fmt.Errorf("RolledBack is %+v, and the history says %q", said, back.AcceptedRisks))
	}
	if strings.Count(failed.AcceptedRisks, "The gate") != 1 || !strings.Contains(failed.AcceptedRisks, "approval after run level 30 was passed by") {
		errs = append(errs, fmt.Errorf("the history of the failed update says %q", failed.AcceptedRisks))
	}
	log := r.Audit(t, r.mark)
	asked := log.By(controlplane.Operator).Writes().Where(func(r controlplane.Request) bool {
		return r.Resource == "clusterversions" && r.Subresource == "" && r.Succeeded()
	})
	if len(asked) != 1 {
		errs = append(errs, fmt.Errorf("the operator asked for a release %d times:\n%s", len(asked), asked))
	}
	update := check.Update{From: r.from, To: r.to, Mapper: r.mapper, Log: log}
	for job, want := range map[release.ID]bool{migration: true, backfill: true, undo: true, smokeTest: c.name == "job"} {
		if runs := update.Runs(job); len(runs) > 1 || len(runs) == 1 != want {
			errs = append(errs, fmt.Errorf("%s ran %d times", job, len(runs)))
		}
	}
	for _, id := range []release.ID{queueAPI, dnsOperator, logCollector, releaseNote} {
		object, err := r.client(id).Get(t.Context(), id.Name, metav1.GetOptions{})
		if err == nil && (object.GetGeneration() != 3 && id == queueAPI || strings.Contains(fmt.Sprint(object.Object["spec"], object.Object["data"]), r.to.Version)) {
			err = fmt.Errorf("%s has not gone there and back: %v", id, object)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// rollbackRuns calls run with each cause and schedule for rollsBack.
func rollbackRuns(seeds uint64, run func(title string, c cause, s schedule)) {
	for n := 1; n <= rollbackWrites && *soak; n++ {
		for i, f := range []fault{killBefore, killAfter} {
			c := causes[(n+i)%len(causes)]
			run(fmt.Sprintf("rollback %s %s write %d", c.name, f, n), c, schedule{writes: map[int]fault{n: f}})
		}
	}
	for seed := *firstSeed; seed < *firstSeed+max(seeds/4, 3); seed++ {
		// Two schedules, one after the other, cover the way there and the way back.
		c, there, back := causes[seed%uint64(len(causes))], seeded(seed), seeded(seed+1000)
		for n, f := range back.writes {
			there.writes[n+typicalWrites] = f
		}
		run(fmt.Sprintf("rollback %s seed-%d", c.name, seed), c, schedule{writes: there.writes, reads: there.reads})
	}
}
