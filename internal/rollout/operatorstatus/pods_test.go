package operatorstatus_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// after returns the input that follows an outcome.
func after(in operatorstatus.Input, out operatorstatus.Outcome, pause time.Duration) operatorstatus.Input {
	in.Live, in.Since, in.Now = out.Status, out.Since, in.Now.Add(pause)
	return in
}

func conditionsOf(status configv1.ClusterOperatorStatus) string {
	status.Versions = nil
	return describe(status)
}

func TestSiblingsEachHaveTheirOwnImage(t *testing.T) {
	for name, c := range map[string]struct{ db, agent, agentVersion string }{
		"one version":            {"example.com/db@sha256:a", "example.com/agent@sha256:b", "1.0.0"},
		"one repository":         {"example.com/all@sha256:a", "example.com/all@sha256:b", "1.0.0"},
		"one digest":             {"example.com/db@sha256:a", "example.com/agent@sha256:a", "2.0.0"},
		"one digest and version": {"example.com/db@sha256:a", "example.com/agent@sha256:a", "1.0.0"},
	} {
		t.Run(name, func(t *testing.T) {
			in := release(1)
			in.Images = payload.Images{
				{Name: "db", PullSpec: c.db, Versions: map[string]string{"db": "1.0.0"}},
				{Name: "agent", PullSpec: c.agent, Versions: map[string]string{"agent": c.agentVersion}},
			}
			in.Manifest.Versions[1].Version, in.Manifest.Versions[2].Version = "1.0.0", c.agentVersion
			for i, image := range []string{c.db, c.agent} {
				in.Workloads[i].Planned["main"], in.Workloads[i].Health.Images["main"] = image, image
			}
			if got, want := describe(operatorstatus.Decide(in).Status), "operator=1.0.0 db=1.0.0 agent="+c.agentVersion+" Available"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			in.Workloads[1].Health.Images["main"] = "example.com/old:1"
			if got, want := describe(operatorstatus.Decide(in).Status), "db=1.0.0 agent=old:1 Available Progressing"; got != want {
				t.Errorf("with the agent behind: got %s, want %s", got, want)
			}
		})
	}
}

func TestPodsMustHaveStayedUp(t *testing.T) {
	in := release(2)
	in.Live = operatorstatus.Decide(release(1)).Status
	in.Workloads[0].Health.Wanted, in.Workloads[0].Pods = 2, workload.Survey{Seen: true, Serving: true, Stable: 1, Waiting: "pod db-2 is young"}
	if out := operatorstatus.Decide(in); !strings.HasPrefix(describe(out.Status), "operator=1.0.0 db=1.5.0") || !strings.Contains(out.Pending, "pod db-2 is young") {
		t.Errorf("got %s, pending %q", describe(out.Status), out.Pending)
	}
}

func TestTroubleShowsOnlyIfItLasts(t *testing.T) {
	in := release(1)
	in = after(in, operatorstatus.Decide(in), time.Hour)
	db := &in.Workloads[0]
	db.Health.Behind, db.Health.Available, db.Pods = "0 of 1 pods are available", false, workload.Survey{Seen: true, Trouble: "keeps crashing"}
	out := operatorstatus.Decide(in)
	if out.Changed || out.After != operatorstatus.Grace || !strings.Contains(out.Pending, "keeps crashing") {
		t.Fatalf("at first: %+v", out)
	}
	in = after(in, out, out.After)
	if out = operatorstatus.Decide(in); conditionsOf(out.Status) != "Progressing Degraded" || out.After != 0 {
		t.Fatalf("later: %+v", out)
	}
	in = after(in, out, time.Second)
	in.Since, db.Health.Behind, db.Health.Available, db.Health.Wanted, db.Pods.Ready = nil, "", true, 1, true
	if out = operatorstatus.Decide(in); conditionsOf(out.Status) != "Progressing Degraded" {
		t.Errorf("with the container briefly up, and a new operator: %+v", out)
	}
}

func TestOneRestartIsNoOutage(t *testing.T) {
	in := release(1)
	in = after(in, operatorstatus.Decide(in), time.Hour)
	in.Workloads[0].Health.Wanted, in.Workloads[0].Pods = 1, workload.Survey{Seen: true, Ready: true, Waiting: "it must outlast its last run"}
	if out := operatorstatus.Decide(after(in, operatorstatus.Decide(in), time.Minute)); conditionsOf(out.Status) != "Available Progressing" {
		t.Errorf("got %+v", out)
	}
}

func TestBriefTroubleChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := release(1)
		out := operatorstatus.Decide(in)
		for range rapid.IntRange(1, 5).Draw(t, "spells") {
			in = after(in, out, time.Second)
			for left := operatorstatus.Grace - time.Second; left > 0; {
				in.Workloads = release(1).Workloads
				db := &in.Workloads[0]
				db.Health.Behind, db.Health.Available = "short", rapid.Bool().Draw(t, "available")
				if db.Pods.Trouble = rapid.SampledFrom([]string{"", "cannot be scheduled"}).Draw(t, "trouble"); rapid.Bool().Draw(t, "deleted") {
					db.Health = nil
				}
				if out = operatorstatus.Decide(in); out.Changed || out.Pending == "" {
					t.Fatalf("got %+v", out)
				}
				pause := time.Duration(rapid.IntRange(1, 20).Draw(t, "seconds")) * time.Second
				in, left = after(in, out, min(pause, left)), left-pause
			}
			in.Workloads = release(1).Workloads
			if out = operatorstatus.Decide(in); out.Changed || len(out.Since) > 0 {
				t.Fatalf("after recovering: %+v", out)
			}
		}
	})
}

func TestADaemonSetWithNodesDown(t *testing.T) {
	withSet := func(n int, template string, unavailable int32) operatorstatus.Input {
		in := release(n)
		in.Manifest.Versions = in.Manifest.Versions[:2]
		health := in.Workloads[1].Health
		health.Wanted, health.DaemonSet = 5, &workload.DaemonSetState{Template: template, Updated: true, Unavailable: unavailable, MaxUnavailable: 1}
		if unavailable > 0 {
			health.Behind = fmt.Sprintf("%d of 5 pods are available", 5-unavailable)
			in.Workloads[1].Pods = workload.Survey{Seen: true, Serving: true, Stable: 5 - unavailable, Waiting: "on node n3, pod p is not ready"}
		}
		return in
	}
	for name, c := range map[string]struct {
		template    string
		unavailable int32
		// unrecorded starts from a status without templates, as an earlier operator wrote it.
		unrecorded, holds bool
	}{
		"unchanged, within its limit":   {template: "a", unavailable: 1},
		"unchanged, after an older one": {template: "a", unavailable: 1, unrecorded: true},
		"unchanged, beyond its limit":   {template: "a", unavailable: 2, holds: true},
		"changed, with one pod down":    {template: "b", unavailable: 1, holds: true},
		"changed, after an older one":   {template: "b", unavailable: 1, unrecorded: true, holds: true},
	} {
		t.Run(name, func(t *testing.T) {
			ahead := withSet(2, "a", c.unavailable)
			if ahead.Reached, ahead.Live = false, operatorstatus.Decide(withSet(1, "a", 0)).Status; c.unrecorded {
				ahead.Live.Extension.Raw = []byte(`{"apiVersion":"cvo.openshift.io/v1","operandImages":{}}`)
			}
			out := operatorstatus.Decide(after(withSet(2, c.template, c.unavailable), operatorstatus.Decide(ahead), time.Hour))
			if holds := !strings.HasPrefix(describe(out.Status), "operator=2.0.0"); holds != c.holds || (out.Pending != "") != holds || !strings.Contains(out.Status.Conditions[1].Message, "node n3") {
				t.Errorf("got %s, %v", describe(out.Status), out.Status.Conditions)
			}
		})
	}
}
