package workload_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func judge(t testing.TB, kind, metadata, spec, status string) *workload.Health {
	group := map[bool]string{true: "batch", false: "apps"}[strings.HasSuffix(kind, "Job")]
	return workload.Judge(testenv.Object(t, fmt.Sprintf("{apiVersion: %s/v1, kind: %s, metadata: {generation: 2, %s}, spec: {%s}, status: {%s}}", group, kind, metadata, spec, status)))
}

func TestJudge(t *testing.T) {
	const (
		seen     = "observedGeneration: 2, "
		up       = seen + "replicas: 1, updatedReplicas: 1, availableReplicas: 1, "
		deadline = "{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}"
		deleted  = "deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [a]"
	)
	for name, c := range map[string]struct{ kind, metadata, spec, status, behind, reason string }{
		"rolled out":           {"Deployment", "", "", up, "", ""},
		"an earlier failure":   {"Deployment", "", "", "observedGeneration: 1, conditions: [" + deadline + "]", "has not seen", ""},
		"old pods remain":      {"Deployment", "", "", seen + "replicas: 2, updatedReplicas: 1", "1 of 2 pods are still old", ""},
		"paused":               {"Deployment", "", "paused: true", seen, "it is paused", ""},
		"past its deadline":    {"Deployment", "", "", seen + "conditions: [" + deadline + "]", "0 of 1", workload.NotProgressing},
		"and unavailable":      {"Deployment", "", "", seen + "conditions: [{type: Available, status: 'False'}, " + deadline + "]", "0 of 1", workload.NotAvailable},
		"it cannot make pods":  {"Deployment", "", "", seen + "conditions: [{type: ReplicaFailure, status: 'True'}]", "0 of 1", workload.NotProgressing},
		"being deleted":        {"Deployment", deleted, "", up, "", workload.NotAvailable},
		"unreadable":           {"Deployment", "", "", "replicas: many", "cannot be read", ""},
		"no nodes":             {"DaemonSet", "", "", seen, "", ""},
		"a node is down":       {"DaemonSet", "", "", seen + "desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1", "1 of 2 pods are available", ""},
		"a DaemonSet OnDelete": {"DaemonSet", "", "updateStrategy: {type: OnDelete}", seen + "desiredNumberScheduled: 1, currentNumberScheduled: 1", "delete the old pods", ""},
		"StatefulSet OnDelete": {"StatefulSet", "", "updateStrategy: {type: OnDelete}", seen + "replicas: 1", "delete the old pods", ""},
		"a running Job":        {"Job", "", "", "active: 1, conditions: [{type: Complete, status: 'False'}]", "not finished", ""},
		"a suspended Job":      {"Job", "", "suspend: true", "", "suspended", ""},
		"a complete Job":       {"Job", "", "", "conditions: [{type: Complete, status: 'True'}]", "", ""},
		"a failed Job":         {"Job", "", "", "conditions: [{type: Failed, status: 'True'}]", "not finished", workload.NotProgressing},
	} {
		got := judge(t, c.kind, c.metadata, c.spec, c.status)
		if !strings.Contains(got.Behind, c.behind) || (got.Behind == "") != (c.behind == "") || got.Reason != c.reason || (got.Failure == "") != (c.reason == "") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestEveryAwaitedKindIsJudged(t *testing.T) {
	for _, kind := range kinds.Matching(func(kinds.Rules) bool { return true }) {
		object := &unstructured.Unstructured{}
		object.SetGroupVersionKind(kind.WithVersion("v1"))
		if judged := workload.Judge(object) != nil; judged != kinds.Of(kind).Awaited {
			t.Errorf("%s is judged: %t", kind, judged)
		}
	}
}

func TestAJobsRealTTL(t *testing.T) {
	for _, c := range []struct {
		annotation   string
		stored, want int32
		held         bool
	}{{"5", workload.HeldTTL, 5, true}, {"5", 60, 60, false}, {"soon", workload.HeldTTL, workload.HeldTTL, false}} {
		job := judge(t, "Job", fmt.Sprintf("annotations: {%s: %q}", names.JobTTLAnnotation, c.annotation), fmt.Sprint("ttlSecondsAfterFinished: ", c.stored), "").Job
		if *job.TTL != c.want || job.Held != c.held || job.Expiring() {
			t.Errorf("%+v: the TTL is %d in %+v", c, *job.TTL, job)
		}
	}
}

func TestRolledOutNeedsEveryPod(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		count := func(name string, most int) int { return rapid.IntRange(0, most).Draw(r, name) }
		kind := rapid.SampledFrom([]string{"Deployment", "StatefulSet"}).Draw(r, "kind")
		wanted, total, observed := count("wanted", 3), count("total", 3), 2-count("lag", 1)
		updated, available := total-count("old", total), total-count("down", total)
		got := judge(t, kind, "", fmt.Sprint("replicas: ", wanted),
			fmt.Sprintf("observedGeneration: %d, replicas: %d, updatedReplicas: %d, availableReplicas: %d", observed, total, updated, available))
		if want := observed == 2 && updated == total && available >= wanted; (got.Behind == "") != want {
			r.Fatalf("behind: %q", got.Behind)
		}
	})
}
