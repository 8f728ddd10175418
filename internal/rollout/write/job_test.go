package write

import (
	"reflect"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

func TestWhenAJobRuns(t *testing.T) {
	type change = func(*Facts)
	var (
		absent      = func(f *Facts) { f.Live = nil }
		unrecorded  = func(f *Facts) { f.Entry = inventory.Entry{} }
		changed     = func(f *Facts) { f.Digest = "other" }
		running     = func(f *Facts) { f.Live.Health.Job.Succeeded, f.Entry.Finished = false, false }
		failed      = func(f *Facts) { running(f); f.Live.Health.Job.Failed = true }
		stamped     = func(f *Facts) { f.Live.Health.Job.Occasion = "now" }
		startedNow  = func(f *Facts) { stamped(f); f.Entry.Occasion, f.Entry.StartedBy = "now", f.Image }
		sameRelease = func(f *Facts) { f.Entry.StartedBy = f.Image }
		skipped     = func(f *Facts) { f.Entry.Occasion, f.Entry.Skipped, f.Entry.Finished = "now", true, false }
		arriving    = func(f *Facts) { f.Live, f.Entry = nil, inventory.Entry{Arriving: true} }
		installing  = func(f *Facts) { f.Mode = order.Install }
		repairing   = func(f *Facts) { f.Mode = order.Reconcile }
		adding      = func(f *Facts) { f.Occasion.Complete = true }
		rollback    = func(f *Facts) { f.Occasion.Rollback = true }
		paused      = func(f *Facts) { f.Paused = true }
		doneBefore  = func(f *Facts) { f.DoneBefore = true }

		create, replace = Decision{Action: Create}, Decision{Action: Replace}
		await, skip     = Decision{Action: Keep}, Decision{Action: Keep, Skip: true}
	)
	for name, c := range map[string]struct {
		when    string
		changes []change
		want    Decision
	}{
		"unchanged in an update":             {"update", nil, replace},
		"expired before the update":          {"always", []change{absent}, create},
		"paused":                             {"update", []change{paused}, Decision{Action: Defer}},
		"started, and changed since":         {"update", []change{startedNow, running, changed}, await},
		"failed on this occasion":            {"update", []change{startedNow, failed}, await},
		"failed and deleted":                 {"update", []change{startedNow, failed, absent}, create},
		"succeeded and deleted":              {"update", []change{startedNow, absent}, skip},
		"started just before a kill":         {"update", []change{stamped, failed}, await},
		"started, and the inventory is lost": {"update", []change{stamped, failed, unrecorded}, await},
		"only the progress record knows":     {"update", []change{absent, unrecorded, doneBefore}, skip},
		"passed over on this occasion":       {"update", []change{skipped, absent}, skip},
		"a repair":                           {"always", []change{repairing, absent, unrecorded}, skip},

		"install, in an update":                  {"install", []change{absent, unrecorded}, skip},
		"update, in an install":                  {"update", []change{installing, absent, unrecorded}, skip},
		"install, in an install":                 {"install", []change{installing, absent, unrecorded}, create},
		"the install's second release":           {"install", []change{installing, changed}, skip},
		"the same, while it still runs":          {"install", []change{installing, running}, await},
		"the same, after it failed":              {"install", []change{installing, failed}, replace},
		"the same, for always":                   {"always", []change{installing}, replace},
		"install, as its component arrives":      {"install", []change{arriving}, create},
		"update, as its component arrives":       {"update", []change{arriving}, skip},
		"settings change it":                     {"always", []change{adding, startedNow, absent, changed}, skip},
		"it was switched off during the update":  {"update", []change{adding}, replace},
		"newly selected, and it missed none":     {"update", []change{adding, absent, unrecorded}, skip},
		"switched on first after a rollback":     {"install", []change{rollback, adding, arriving}, create},
		"a rollback in the middle of an arrival": {"install", []change{rollback, arriving}, skip},

		"always, in a rollback":                {"always", []change{rollback, failed}, skip},
		"it opts in":                           {"update, rollback", []change{rollback, failed}, replace},
		"it opts in, and has run":              {"rollback", []change{rollback, startedNow}, await},
		"rollback, in an update":               {"rollback", nil, skip},
		"plain and failed, in a rollback":      {"", []change{rollback, changed, failed}, skip},
		"plain and gone, after a rollback":     {"", []change{rollback, repairing, absent, unrecorded}, skip},
		"settings change it after a rollback":  {"", []change{rollback, adding, changed}, Decision{Action: Apply}},
		"plain and failed, in another attempt": {"", []change{failed, sameRelease}, replace},
	} {
		annotation := ""
		if c.when != "" {
			annotation = names.RunAnnotation + ": '" + c.when + "'"
		}
		f := inPlace(manifest(t, kinds.Job, annotation, ""))
		f.Occasion.ID, f.Entry.Occasion, f.Entry.Finished = "now", "before", true
		f.Live.Health = &workload.Health{Job: &workload.JobState{Succeeded: true, Occasion: "before"}}
		for _, change := range c.changes {
			change(&f)
		}
		got := Decide(f)
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
		if got.Action == Keep {
			f.Entry = f.EntryAfter(got, inventory.For(f.Manifest.ID, "v1"))
			if again := Decide(f); again != got {
				t.Errorf("%s: once it is entered as %+v, got %+v", name, f.Entry, again)
			}
		}
	}
}

func TestARollbackEntersAJobThatAKillLeftUnrecorded(t *testing.T) {
	f := inPlace(manifest(t, kinds.Job, "", ""))
	f.Occasion, f.Entry.Finished = Occasion{ID: "back", Rollback: true}, true
	f.Live.UID, f.Live.Health = "newer", &workload.Health{Job: &workload.JobState{Failed: true}}
	f.Entry = f.EntryAfter(Decide(f), inventory.For(f.Manifest.ID, "v1"))
	if f.Occasion = (Occasion{ID: "next"}); Decide(f).Action != Replace {
		t.Errorf("the next update does not run the failed Job, entered as %+v", f.Entry)
	}
}

func TestOccasions(t *testing.T) {
	entry := func(version string, minute int64, state configv1.UpdateState) configv1.UpdateHistory {
		return configv1.UpdateHistory{Version: version, Image: "r:" + version, State: state, StartedTime: metav1.NewTime(time.Unix(60*minute, 0))}
	}
	history := []configv1.UpdateHistory{
		entry("1.1.0", 3, configv1.PartialUpdate), entry("1.0.0", 2, configv1.CompletedUpdate),
		entry("1.1.0", 1, configv1.PartialUpdate), entry("1.0.0", 0, configv1.CompletedUpdate),
	}
	second, back, first := OccasionOf(history), OccasionOf(history[1:]), OccasionOf(history[2:])
	if first.ID == second.ID || first.Rollback || second.Rollback || second.Complete || !back.Rollback || !back.Complete {
		t.Errorf("got %+v, %+v and %+v", first, back, second)
	}
	if got := OccasionFor(history, "1.1.0", "r:1.1.0"); !reflect.DeepEqual(got, second) {
		t.Errorf("the update under way: got %+v", got)
	}
	if got := OccasionFor(history, "1.0.0", "r:1.0.0"); !got.Rollback || got.Complete || got.ID == back.ID {
		t.Errorf("a planned rollback: got %+v", got)
	}
}
