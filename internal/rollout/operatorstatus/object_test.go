package operatorstatus_test

import (
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// database returns release n with no workload, and one ready object that reports the operand db.
func database(n int, running string) operatorstatus.Input {
	in := release(n)
	in.Manifest.Versions, in.Workloads, in.HasRules = in.Manifest.Versions[:2], nil, true
	in.Objects = []operatorstatus.Object{{
		ID: payload.ID{Kind: "Database", Name: "main"}, Written: image("manifest", n), WrittenAt: start,
		Verdict: healthrule.Verdict{Running: map[string]string{"db": running}},
	}}
	return in
}

func TestObjects(t *testing.T) {
	const old, done = "operator=1.0.0 db=1.5.0 ", "operator=2.0.0 db=2.5.0 Available"
	broken := healthrule.Verdict{Cause: "the disk is full", Failed: true}
	for name, c := range map[string]struct {
		running             string
		change              func(*operatorstatus.Object)
		atOnce, later, says string
	}{
		"at the version":   {running: "v2.5", atOnce: done, later: done},
		"at the image":     {running: "mirror.example.com/db@sha256:db2", atOnce: done, later: done},
		"at another":       {running: "1.5.0", atOnce: old + "Available Progressing", later: old + "Available Progressing", says: "db is at 1.5.0, wants 2.5.0"},
		"at the old image": {running: image("db", 1), atOnce: old + "Available Progressing", later: old + "Available Progressing", says: "db is at 1.5.0"},
		"not ready": {change: func(o *operatorstatus.Object) { o.Verdict = healthrule.Verdict{Cause: "Ready=False"} },
			atOnce: old + "Available Progressing", later: old + "Progressing", says: `database "main": Ready=False`},
		"failed": {change: func(o *operatorstatus.Object) { o.Verdict = broken },
			atOnce: old + "Progressing Degraded", later: old + "Progressing Degraded", says: "the disk is full"},
		"not written yet": {running: "2.5.0", change: func(o *operatorstatus.Object) { o.Unwritten = true },
			atOnce: old + "Available Progressing", later: old + "Available Progressing", says: "not written it yet"},
		"undated, and changed": {running: "2.5.0", change: func(o *operatorstatus.Object) { o.Verdict.MayBeStale = true },
			atOnce: old + "Available Progressing", later: done, says: "names no generation"},
		"undated, and unchanged": {running: "2.5.0", change: func(o *operatorstatus.Object) { o.Verdict.MayBeStale, o.Written = true, image("manifest", 1) },
			atOnce: done, later: done},
	} {
		t.Run(name, func(t *testing.T) {
			in := database(2, c.running)
			in.Live = operatorstatus.Decide(database(1, image("db", 1))).Status
			if c.change != nil {
				c.change(&in.Objects[0])
			}
			out := operatorstatus.Decide(in)
			if got := describe(out.Status); got != c.atOnce || !strings.Contains(out.Pending, c.says) || (out.Pending == "") != (c.says == "") {
				t.Errorf("at once: got %q (%s), want %q (%s)", got, out.Pending, c.atOnce, c.says)
			}
			if (out.After > 0) != (c.later != c.atOnce) {
				t.Errorf("it asks to be looked at after %s", out.After)
			}
			in = after(in, out, out.After)
			if out = operatorstatus.Decide(in); describe(out.Status) != c.later {
				t.Errorf("later: got %q, want %q", describe(out.Status), c.later)
			}
			if again := operatorstatus.Decide(after(in, out, time.Hour)); again.Changed || again.After > 0 {
				t.Errorf("it does not come to rest: %+v", again)
			}
		})
	}
}

func TestAChangeSeenAheadStillHasToSettle(t *testing.T) {
	in := database(2, "2.5.0")
	in.Live, in.Reached = operatorstatus.Decide(database(1, "1.5.0")).Status, false
	in.Objects[0].Verdict.MayBeStale, in.Objects[0].WrittenAt = true, time.Time{}
	in = after(in, operatorstatus.Decide(in), time.Hour)
	in.Reached, in.Objects[0].WrittenAt = true, in.Now
	if out := operatorstatus.Decide(in); out.Pending == "" || out.After != operatorstatus.SettleTime {
		t.Errorf("got %q, and another look after %s", out.Pending, out.After)
	}
}
