package step

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/health"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestAStepIsNotDoneWhileItsObjectIsWrong(t *testing.T) {
	rival, busy := &rollout.Problem{Message: "rival"}, &rollout.Problem{Message: "busy"}
	for name, c := range map[string]struct {
		outcome      outcome
		result, want rollout.Result
	}{
		"in place":            {outcome{}, done, done},
		"paused":              {outcome{deferred: &awaitingResume}, done, awaitingResume},
		"right for now":       {outcome{rival: rival, retry: time.Second}, done, rollout.Result{State: rollout.Unproven, Problem: rival, After: time.Second}},
		"backing off":         {outcome{rival: rival, deferred: &backingOff}, done, waiting(rival)},
		"waiting in any case": {outcome{rival: rival}, waiting(busy), waiting(busy)},
	} {
		if got := c.outcome.amend(c.result); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAnInstallGoesPastAllButADeletion(t *testing.T) {
	problem := &rollout.Problem{}
	for _, c := range []struct {
		mode    order.Mode
		verdict health.Verdict
		want    rollout.State
	}{
		{order.Install, health.Verdict{}, rollout.Done},
		{order.Install, health.Verdict{Problem: problem}, rollout.Unproven},
		{order.Install, health.Verdict{Problem: problem, Terminating: true}, rollout.Waiting},
		{order.Update, health.Verdict{Problem: problem}, rollout.Waiting},
	} {
		if got := await(&turn{Turn: rollout.Turn{Step: order.Step{Manifest: fixture.Manifests("a Job plain")[0]}, Mode: c.mode}}, nil, c.verdict).State; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestATurnAsksForTheEarliestRecheck(t *testing.T) {
	turn := &turn{Turn: rollout.Turn{Waited: stallTime - time.Second}}
	for _, after := range []time.Duration{0, time.Minute, -time.Second, time.Hour} {
		turn.recheckIn(after)
	}
	if turn.recheck != time.Minute || turn.stalled() || turn.recheck != time.Second {
		t.Errorf("it runs again in %s", turn.recheck)
	}
}

func TestDescribeFailure(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: aHVudGVyMg==}}"
	m, noNamespace := testenv.Manifest(t, secret), apierrors.NewNotFound(corev1.Resource("namespaces"), "ns")
	for _, c := range []struct {
		err             error
		mode            order.Mode
		reason, message string
		grace           time.Duration
	}{
		{write.ManifestError{Err: errors.New("bad")}, order.Install, apply.ReasonInvalid, "bad", 0},
		{noNamespace, order.Update, apply.ReasonNotFound, `"ns"`, health.RetryGrace},
		{noNamespace, order.Install, apply.ReasonNotFound, `"ns"`, health.InstallGrace},
		{&meta.NoKindMatchError{}, order.Install, apply.ReasonTypeMissing, "kind Secret in v1", health.InstallGrace},
		{objectError{apierrors.NewBadRequest("not hunter2"), testenv.Object(t, secret)}, order.Install, apply.ReasonInvalid, "not [hidden]", health.RetryGrace},
	} {
		if got, _ := describeFailure(m, c.mode, c.err); got.Reason != c.reason || got.Grace != c.grace || !strings.Contains(got.Message, c.message) {
			t.Errorf("%v in mode %s: got %+v", c.err, c.mode, got)
		}
	}
}

func TestAnEntryKeepsTheRunOfTheSameJobOnly(t *testing.T) {
	m := testenv.Manifest(t, "{apiVersion: batch/v1, kind: Job, metadata: {name: a}}")
	turn := &turn{Turn: rollout.Turn{Step: order.Step{Manifest: m}}, object: write.Object{ID: m.ID}}
	last := inventory.Entry{UID: "first", Finished: true, Expires: true, StartedBy: "old", DroppedIn: "1.0.0"}
	if got := entryFor(turn, last, &livestate.Summary{UID: "first"}, "new", write.Occasion{}); !got.Finished || !got.Expires || got.StartedBy != "old" || got.DroppedIn != "" {
		t.Errorf("the same Job has %+v", got)
	}
	if got := entryFor(turn, last, &livestate.Summary{UID: "second"}, "new", write.Occasion{}); got.Finished || got.Expires || got.StartedBy != "new" {
		t.Errorf("another Job has %+v", got)
	}
}

func TestNewContentEndsARivalry(t *testing.T) {
	var all rivalries
	id := payload.ID{Name: "a"}
	all.repaired(id, "old", "x", time.Now())
	if all.get(id, "old").repairs != 1 || all.get(id, "new").repairs != 0 {
		t.Errorf("the rivalries are %+v", all.byID)
	}
	if all.end(id); all.get(id, "old").repairs != 0 {
		t.Error("it goes on after its end")
	}
}

func TestAnOperatorThatReplacedItselfWaitsToBeStopped(t *testing.T) {
	rolledOut, self := &livestate.Summary{Health: &workload.Health{}}, &Self{InCluster: true, Image: "old"}
	expect := func(when, image string, want rollout.State) {
		t.Helper()
		if got := self.awaitSuccessor(&turn{}, image, rolledOut).State; got != want {
			t.Errorf("%s, the state is %d", when, got)
		}
	}
	expect("before any write", "new", rollout.Done)
	self.setWritten("digest", true)
	expect("as the release's own operator", "old", rollout.Done)
	expect("after its write", "new", rollout.Waiting)
	self.rolledOut = self.rolledOut.Add(-handoverTime)
	expect("when it is never stopped", "new", rollout.Done)
}

func TestOnlyAJobThatSaysWhenItRunsHoldsAnInstall(t *testing.T) {
	for line, want := range map[string]rollout.State{"a Job plain": rollout.Unproven, "a Job hook " + names.RunAnnotation + "=install": rollout.Waiting} {
		step := &turn{Turn: rollout.Turn{Step: order.Step{Manifest: fixture.Manifests(line)[0]}, Mode: order.Install}}
		if got := await(step, nil, health.Verdict{Problem: &rollout.Problem{}}).State; got != want {
			t.Errorf("%s gives %v, want %v", line, got, want)
		}
	}
}
