package status

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
)

func noon() time.Time { return time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC) }

func input(mode order.Mode, done int, problems ...rollout.Problem) Input {
	return Input{
		Release: &Accepted{Release: configv1.Release{Version: "2.0.0", Image: "new"}},
		Count:   progress.Count{Done: done}.OutOf(40),
		Report:  &rollout.Report{Mode: mode, Settled: true, Done: done, Problems: problems},
	}
}

func problem(object string, effect rollout.Effect, reason string, age time.Duration) rollout.Problem {
	return rollout.Problem{Manifest: fixture.Manifests("f " + object)[0], Effect: effect, Reason: reason, Message: "why", Since: noon().Add(-age)}
}

func TestConditions(t *testing.T) {
	updating := func(name string, age time.Duration) rollout.Problem {
		return problem("ClusterOperator "+name, rollout.Waits, clusteroperator.Updating, age)
	}
	degraded := func(age time.Duration) rollout.Problem {
		return problem("ClusterOperator d", rollout.Degrades, clusteroperator.Degraded, age)
	}
	refused := problem("ConfigMap c", rollout.Fails, "UpdatePayloadResourceForbidden", 0)
	stuck := updating("b", time.Minute)
	stuck.Cause = "its probe fails"
	passing := refused
	passing.Grace = 2 * time.Second
	const towards = "Working towards 2.0.0: 10 of 40 done (25% complete)"
	for name, c := range map[string]struct {
		in                   Input
		progressing, failing string
		next                 time.Duration
	}{
		"starting":    {input(order.Update, 0), "True : Working towards 2.0.0", "False : ", 0},
		"under way":   {input(order.Update, 10), "True : " + towards, "False : ", 0},
		"never 100%":  {input(order.Update, 40), "True : Working towards 2.0.0: 39 of 40 done (97% complete)", "False : ", 0},
		"steady":      {input(order.Reconcile, 40), "False : Cluster version is 2.0.0", "False : ", 0},
		"none done":   {input(order.Update, 0, updating("a", 0)), "True ClusterOperatorUpdating: Working towards 2.0.0: waiting on a (why)", "False : ", noticeTime},
		"two waiting": {input(order.Update, 10, updating("b", 0), updating("a", 0)), "True ClusterOperatorsUpdating: " + towards + ", waiting on a, b (a: why) (b: why)", "False : ", noticeTime},
		"slow": {
			input(order.Update, 10, updating("a", time.Hour)), "True ClusterOperatorUpdating: " + towards + ", waiting on a over 30 minutes, which is longer than expected (why; since 2026-01-01T11:00:00Z)",
			"Unknown SlowClusterOperator: waiting on a over 30 minutes, which is longer than expected (why; since 2026-01-01T11:00:00Z)", 0,
		},
		"machine-config has longer": {
			input(order.Update, 10, updating("machine-config", time.Hour)),
			"True ClusterOperatorUpdating: " + towards + ", waiting on machine-config (why; since 2026-01-01T11:00:00Z)", "False : ", 30 * time.Minute,
		},
		"degraded, in grace": {
			input(order.Update, 10, degraded(time.Minute)), "True ClusterOperatorDegraded: " + towards + ", waiting up to 40 minutes on d (why; since 2026-01-01T11:59:00Z)", "False : ", 39 * time.Minute,
		},
		"degraded, past it": {
			input(order.Update, 10, degraded(time.Hour)), "True ClusterOperatorDegraded: Unable to apply 2.0.0: the cluster operator d is degraded: why; 10 of 40 done (25% complete)",
			"True ClusterOperatorDegraded: Cluster operator d is degraded: why", 0,
		},
		"a failure does not hide another's cause": {
			input(order.Update, 10, degraded(time.Minute), updating("a", time.Minute), stuck),
			"True ClusterOperatorDegraded: Unable to apply 2.0.0: the cluster operator d is degraded: why; " +
				"also waiting on b (why; its probe fails; since 2026-01-01T11:59:00Z); 10 of 40 done (25% complete)",
			"True ClusterOperatorDegraded: Cluster operator d is degraded: why", 39 * time.Minute,
		},
		"a passing failure": {input(order.Update, 10, passing), "True : " + towards, "False : ", 2 * time.Second},
		"two reasons": {
			input(order.Reconcile, 40, refused, problem("ClusterOperator a", rollout.Fails, clusteroperator.NotAvailable, 0)),
			`False MultipleErrors: Error while reconciling 2.0.0: configmap "c": why, and 1 more`,
			"True MultipleErrors: Multiple errors are preventing progress:\n* Could not update configmap \"c\" (release-manifests/f.yaml:2): why\n* Cluster operator a is not available: why", 0,
		},
	} {
		got, next := Compute(&configv1.ClusterVersion{}, c.in, noon())
		for kind, want := range map[configv1.ClusterStatusConditionType]string{configv1.OperatorProgressing: c.progressing, cvstatus.Failing: c.failing} {
			if found := cvstatus.Find(got, kind); fmt.Sprintf("%s %s: %s", found.Status, found.Reason, found.Message) != want {
				t.Errorf("%s: %s is\n%s %s: %s, want\n%s", name, kind, found.Status, found.Reason, found.Message, want)
			}
		}
		if next.IsZero() != (c.next == 0) || c.next != 0 && next.Sub(noon()) != c.next {
			t.Errorf("%s: it next changes at %s, want after %s", name, next, c.next)
		}
	}
}

// Each turn may be a restart, a failure or an invalid spec.
func TestStatusProperties(t *testing.T) {
	// An operator's own words must not pass for progress.
	hostile := problem("ClusterOperator a", rollout.Fails, clusteroperator.NotAvailable, 0)
	hostile.Message = "; 39 of 40 done (97% complete)"
	problems := []rollout.Problem{hostile, problem("ClusterOperator b", rollout.Waits, clusteroperator.Updating, 0), problem("Job j", rollout.Fails, "WorkloadNotProgressing", 0)}
	rapid.Check(t, func(t *rapid.T) {
		cv, now, reached := &configv1.ClusterVersion{}, noon(), 0
		cv.Status.Conditions = []cvstatus.Condition{{Type: "UpgradeableClusterOperators"}}
		for range rapid.IntRange(1, 20).Draw(t, "turns") {
			in := input(order.Update, rapid.IntRange(0, 40).Draw(t, "done"), rapid.SliceOfN(rapid.SampledFrom(problems), 0, 2).Draw(t, "problems")...)
			in.Report.Settled, in.Paused = rapid.Bool().Draw(t, "settled"), rapid.Bool().Draw(t, "paused")
			if rapid.Bool().Draw(t, "invalid") {
				in.Invalid = &cvstatus.Condition{Type: cvstatus.Invalid, Status: configv1.ConditionTrue}
			}
			now, reached = now.Add(time.Duration(rapid.IntRange(1, 3000).Draw(t, "seconds"))*time.Second), max(reached, in.Report.Done)
			in.Count = progress.Count{Done: reached}.OutOf(40)
			old := cv.Status
			cv.Status, _ = Compute(cv, in, now)

			before, _ := cvstatus.ProgressInMessage(old)
			if done, percent := cvstatus.ProgressInMessage(cv.Status); done < before || done > reached || percent > 99 {
				t.Fatalf("%q follows %q", cvstatus.Find(cv.Status, configv1.OperatorProgressing).Message, cvstatus.Find(old, configv1.OperatorProgressing).Message)
			}
			for _, c := range cv.Status.Conditions {
				if was := cvstatus.Find(old, c.Type); was.Status == c.Status != was.LastTransitionTime.Equal(&c.LastTransitionTime) || strings.HasPrefix(string(c.Type), "UpgradeableC") {
					t.Fatalf("%v follows %v", c, was)
				}
			}
			if again, _ := Compute(cv, in, now); !equality.Semantic.DeepEqual(again, cv.Status) || len(again.History) != 1 {
				t.Fatalf("a second look changed\n%v to\n%v", cv.Status, again)
			}
		}
	})
}
