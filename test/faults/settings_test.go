package faults

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	updatesettings "github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

const (
	// goodSettings touch run levels 10, 60 and 70.
	goodSettings = `{ignoredFields: [{target: {name: queue-store}, paths: [spec.replicas]}], patches: [
  {name: note, target: {kind: ConfigMap, name: release}, patch: {data: {note: patched}}},
  {name: queue, target: {component: queue}, patch: {spec: {template: {spec: {nodeSelector: {pool: a}}}}}},
  {name: logs, target: {kind: DaemonSet}, patch: {spec: {template: {spec: {priorityClassName: system-node-critical}}}}}]}`
	badSettings = "{patches: [{name: slip, target: {name: nothing}, patch: {data: {a: b}}}]}"

	// settingsWrites is about how many writes changeSettings takes.
	settingsWrites = 30
)

// apply replaces the settings.
func (r *run) apply(ctx context.Context, spec string) (*unstructured.Unstructured, error) {
	body := "{apiVersion: cvo.openshift.io/v1alpha1, kind: UpdateSettings, metadata: {name: cluster}, spec: " + spec + "}"
	return r.Dynamic.Resource(updatesettings.Resource()).Patch(ctx, updatesettings.Name, types.ApplyPatchType, []byte(body), metav1.PatchOptions{FieldManager: "administrator"})
}

// set replaces the settings, and waits until SettingsApplied speaks of them with a text.
func (r *run) set(ctx context.Context, spec, text string) error {
	object, err := r.apply(ctx, spec)
	if err != nil {
		return err
	}
	want := fmt.Sprintf("Generation %d of UpdateSettings %s", object.GetGeneration(), text)
	return r.statusShows(ctx, want, func(cv *configv1.ClusterVersion) bool {
		message := sandbox.Condition(cv, cvstatus.SettingsApplied).Message
		return strings.Contains(message, want) || text == "" && message == ""
	})
}

// changeSettings rolls settings out under a schedule, judges that, and returns the final state. Halfway, the
// change is stuck on a workload, and the settings are bad for a while.
func (b *bench) changeSettings(t *testing.T, s schedule) check.State {
	b.Reset(t, b.installed)
	r := &run{bench: b, schedule: s, proxy: newProxy(t, b.Cluster, s), mark: b.Plane.Mark()}
	defer r.explainFailure(t)
	testenv.Must(t, r.behave(t.Context(), queueAPI, standin.NeverReady))
	r.start(t)
	var early controlplane.Requests
	r.supervise(t, func(ctx context.Context) error {
		return inTurn(
			func() error { return r.set(ctx, goodSettings, "is accepted") },
			func() error {
				return r.statusShows(ctx, "the change to wait on queue", func(cv *configv1.ClusterVersion) bool {
					return strings.Contains(sandbox.Condition(cv, configv1.OperatorProgressing).Message, "queue")
				})
			},
			func() error { return r.set(ctx, badSettings, "is refused") },
			func() error { return r.restart(ctx) },
			func() error { return r.remove(ctx, dashboard) },
			func() error {
				return until(ctx, "a repair", func(ctx context.Context) (bool, error) { return r.exists(ctx, dashboard) })
			},
			func() (err error) {
				leaveUnattended(ctx)
				early, err = r.Plane.Audit(r.mark)
				return errors.Join(err, r.behave(ctx, queueAPI, standin.Healthy))
			},
			// The last good settings go on rolling out.
			func() error {
				return until(ctx, "the last run level", func(ctx context.Context) (bool, error) {
					object, err := r.client(logCollector).Get(ctx, logCollector.Name, metav1.GetOptions{})
					if err != nil {
						return false, err
					}
					_, found, err := unstructured.NestedString(object.Object, "spec", "template", "spec", "priorityClassName")
					return found, err
				})
			},
			func() error { return r.set(ctx, goodSettings, "is in force") },
			func() error {
				return r.statusShows(ctx, "status to be quiet", func(cv *configv1.ClusterVersion) bool {
					return sandbox.Condition(cv, cvstatus.Failing).Status == configv1.ConditionFalse && sandbox.Condition(cv, configv1.OperatorProgressing).Reason == ""
				})
			},
		)
	})
	b.Operator.Kill()
	if writes := early.By(controlplane.Operator).Writes().Where(func(r controlplane.Request) bool { return r.Name == logCollector.Name }); len(writes) > 0 {
		t.Errorf("run level 70 did not wait for 60:\n%s", writes)
	}
	state, err := check.Capture(t.Context(), b.Sandbox, b.mapper)
	testenv.Must(t, errors.Join(err, check.History(b.Get(t), b.from)))
	return state
}

// settingsRuns calls run with each schedule for changeSettings.
func settingsRuns(seeds uint64, run func(title string, s schedule)) {
	for n := 1; n <= settingsWrites && *soak; n++ {
		for _, f := range []fault{killBefore, killAfter} {
			run(fmt.Sprintf("settings %s write %d", f, n), schedule{writes: map[int]fault{n: f}})
		}
	}
	for seed := *firstSeed; seed < *firstSeed+max(seeds/4, 1); seed++ {
		s := seeded(seed)
		run(fmt.Sprint("settings seed-", seed), schedule{writes: s.writes, reads: s.reads})
	}
}

// resettling patches objects that the update has passed, and then takes the patches away again.
type resettling struct {
	// restart has the operator killed between the two.
	restart bool
}

func (s resettling) String() string {
	if s.restart {
		return "patches-and-restart"
	}
	return "patches"
}

func (resettling) arrange(ctx context.Context, r *run) error { return reselection{}.arrange(ctx, r) }

func (s resettling) play(ctx context.Context, r *run) error {
	err := r.waitsOnLogging(ctx)
	if err == nil {
		err = r.set(ctx, "{patches: [{name: note, target: {kind: ConfigMap, name: release}, patch: {data: {note: patched}}}]}", "is accepted")
	}
	if err == nil && s.restart {
		err = r.restart(ctx)
	}
	if err == nil {
		err = r.set(ctx, "{paused: false}", "")
	}
	return errors.Join(err, r.SetBehavior(ctx, "logging", standin.Healthy))
}
