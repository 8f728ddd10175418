package view

import (
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
)

func TestHistory(t *testing.T) {
	history := fixture.History("1.0.5? 1.0.2 1.0.4? 1.0.3? 1.0.2 1.0.1? 1.0.0")
	for i := range history {
		history[i].StartedTime.Time, history[i].Verified = minute(-10*i), i != 1 && i != 3 && i != 6
	}
	record := progress.Record{}.Requested(history[2], requester.Requester{Source: requester.Client, Manager: "oc"}).
		Requested(history[1], requester.Requester{Source: requester.AutoRollback, Reason: "a Job\nfailed\t\x1b[2J"}).
		Requested(history[0], requester.Requester{Source: requester.Client, Manager: "kubectl-cvo", User: "ann"})
	record.Updates = []progress.Update{{Image: "1.0.4", Started: minute(-19), Gates: []progress.Gate{{Name: "soak", State: progress.GateWaived}}}}
	var out strings.Builder
	testenv.Must(t, SummarizeHistory(history, record, minute(5)).Print(&out, false, time.UTC))
	rows := strings.Split(out.String(), "\n")
	for i, want := range []string{
		"1.0.5 update 2026-01-01 12:00 UTC 5m00s under way ann - -",
		"1.0.2 rollback 2026-01-01 11:50 UTC 10m00s completed automatic rollback - a Job failed",
		"1.0.4 update 2026-01-01 11:40 UTC 10m00s rolled back oc gate soak -",
		"1.0.3 update 2026-01-01 11:30 UTC 10m00s rolled back unknown no signature -",
		"1.0.2 update 2026-01-01 11:20 UTC 10m00s completed unknown - -",
		"1.0.1 update 2026-01-01 11:10 UTC 10m00s superseded unknown - -",
		"1.0.0 install 2026-01-01 11:00 UTC 10m00s completed unknown - -",
	} {
		if got := strings.Join(strings.Fields(rows[i+1]), " "); !strings.HasPrefix(got, want) || strings.Contains(got, "\x1b") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatWasWaived(t *testing.T) {
	_, forced := accept.Judge(changed().Version, accept.Fetched{Target: request.Target{Force: true}}, precondition.Findings{{Name: "Hop", Blocks: true}, {Name: "OnlyWarns"}})
	passed := progress.Gate{Name: "errors", Place: "at the end", State: progress.GateWaived, Message: "the update was forced"}
	removed := progress.Gate{Name: "soak", Place: "after dns", State: progress.GateRemoved}
	for risks, want := range map[string]string{
		"":     "",
		forced: "force, Hop",
		passed.Waiver() + "\n" + removed.Waiver(): "gate errors, gate soak",
		`Target release version="" image="a" cannot be verified, but continuing anyway because the update was forced: none`:                "force",
		"Forced through blocking failures: Multiple precondition checks failed:\n* Precondition \"A\" failed\n* Precondition \"B\" failed": "force, A, B",
	} {
		if got := waivedIn(risks).String(); got != want {
			t.Errorf("%q gives %q, want %q", risks, got, want)
		}
	}
}
