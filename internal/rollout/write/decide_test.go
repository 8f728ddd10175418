package write

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const (
	createOnly = "release.openshift.io/create-only: 'true'"
	deleted    = "release.openshift.io/delete: 'true'"
)

func manifest(t testing.TB, kind schema.GroupKind, annotations, spec string) *payload.Manifest {
	return testenv.Manifest(t, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a, namespace: ns, annotations: {%s}}, spec: {%s}}",
		kind.WithVersion("v1").GroupVersion(), kind.Kind, annotations, spec))
}

func ownDeployment(t testing.TB) *payload.Manifest {
	return testenv.Manifest(t, fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: %s}}", names.Operator, names.Namespace))
}

// inPlace returns the facts of an object that is as the release before this one wrote it.
func inPlace(m *payload.Manifest) Facts {
	return Facts{
		Manifest: m, Digest: "same", Image: "new", Mode: order.Update,
		Entry: inventory.Entry{UID: "u", Manifest: "same", Live: "fields", StartedBy: "old"},
		Live:  &livestate.Summary{UID: "u", State: ownership.State{Digest: "fields"}},
	}
}

func TestDecide(t *testing.T) {
	var (
		absent       = func(f *Facts) { f.Live = nil }
		unrecorded   = func(f *Facts) { f.Entry = inventory.Entry{} }
		changed      = func(f *Facts) { f.Digest = "other" }
		drifted      = func(f *Facts) { f.Live.Digest = "edited" }
		recreated    = func(f *Facts) { f.Live.UID = "another" }
		addedTo      = func(f *Facts) { f.Live.NeedsCleanup = true }
		wasDeleted   = func(f *Facts) { f.Entry.Deleting = true }
		paused       = func(f *Facts) { f.Paused = true }
		reconciling  = func(f *Facts) { f.Mode = order.Reconcile }
		installing   = func(f *Facts) { f.Mode = order.Install }
		stopped      = func(f *Facts) { f.Live.Stopped = true }
		noAutoscaler = func(f *Facts) { f.NoAutoscaler = true }
		unmet        = func(f *Facts) { f.Entry.Unmet = "spec.x" }
		unnamedUnmet = func(f *Facts) { f.Entry.Schema = "crd/1" }
		takesMore    = func(f *Facts) { f.ServerTakesMore = true }
		finished     = func(f *Facts) { f.Entry.Finished = true }
		hadTTL       = func(f *Facts) { f.Entry.Expires = true }
		startedHere  = func(f *Facts) { f.Entry.StartedBy = f.Image }
		failed       = func(f *Facts) { f.Live.Health = &workload.Health{Job: &workload.JobState{Failed: true}} }
		expiring     = func(f *Facts) {
			f.Live.Health = &workload.Health{Job: &workload.JobState{Succeeded: true, TTL: new(int32(5))}}
		}

		keep, repair, apply = Decision{Action: Keep, Repair: true}, Decision{Action: Apply, Repair: true}, Decision{Action: Apply}
		leave               = Decision{Action: Keep}

		plain, app       = manifest(t, kinds.ConfigMap, "", ""), manifest(t, kinds.Deployment, "", "")
		job, shortJob    = manifest(t, kinds.Job, "", ""), manifest(t, kinds.Job, "", "ttlSecondsAfterFinished: 0")
		once, gone, self = manifest(t, kinds.Job, createOnly, ""), manifest(t, kinds.ConfigMap, deleted, ""), ownDeployment(t)
	)
	with := func(m *payload.Manifest, changes ...func(*Facts)) Facts {
		f := inPlace(m)
		for _, change := range changes {
			change(&f)
		}
		return f
	}
	for name, c := range map[string]struct {
		facts Facts
		want  Decision
	}{
		"in place":                        {with(plain), keep},
		"new":                             {with(plain, absent, unrecorded), apply},
		"someone else's so far":           {with(plain, unrecorded), apply},
		"its manifest changed":            {with(plain, changed), apply},
		"back after a release deleted it": {with(plain, wasDeleted), apply},
		"edited":                          {with(plain, drifted), repair},
		"deleted":                         {with(plain, absent), repair},
		"deleted and made again":          {with(plain, recreated), repair},
		"added to":                        {with(plain, addedTo), repair},
		"paused and in place":             {with(plain, paused), keep},
		"paused and edited":               {with(plain, paused, drifted), Decision{Action: Defer, Repair: true}},
		"paused, and the operator's own":  {with(self, paused, changed), leave},

		"scaled to zero":                  {with(app, stopped, noAutoscaler), Decision{Action: Apply, Repair: true, ScaleUp: true}},
		"scaled to zero by an autoscaler": {with(app, stopped), keep},
		"scaled to zero by its manifest":  {with(manifest(t, kinds.Deployment, "", "replicas: 0"), stopped, noAutoscaler), keep},
		"the operator was stopped":        {with(self, stopped, noAutoscaler), keep},

		"fields are unmet":                      {with(plain, unmet), keep},
		"the server takes them now":             {with(plain, unmet, takesMore), apply},
		"an earlier operator did not name them": {with(plain, unnamedUnmet), apply},
		"the server takes more of a Job":        {with(job, unmet, takesMore), keep},

		"a Job failed under the last release":  {with(job, failed), Decision{Action: Replace}},
		"a Job failed under this release":      {with(job, failed, startedHere), keep},
		"a failed Job while reconciling":       {with(job, failed, reconciling), keep},
		"someone else's Job failed":            {with(job, failed, recreated), repair},
		"a Job's TTL was released":             {with(shortJob, expiring, drifted), keep},
		"a Job is gone and never succeeded":    {with(shortJob, absent), repair},
		"a Job expired":                        {with(shortJob, absent, finished, hadTTL), keep},
		"as an earlier operator recorded that": {with(shortJob, absent, finished), keep},
		"admission gave it a TTL":              {with(job, absent, finished, hadTTL), keep},
		"someone deleted a finished Job":       {with(job, absent, finished), repair},
		"an expired Job has changed":           {with(shortJob, absent, finished, hadTTL, changed), apply},

		"create-only and absent":      {with(once, absent), Decision{Action: Create}},
		"create-only, absent, paused": {with(once, absent, paused), Decision{Action: Defer}},
		"create-only and different":   {with(once, changed, drifted, failed), leave},
		"create-only and expired":     {with(once, absent, finished, hadTTL), leave},

		"a deletion":                   {with(gone), Decision{Action: Delete}},
		"a deletion in an install":     {with(gone, installing), leave},
		"a deletion while reconciling": {with(gone, reconciling), leave},
		"a deletion while paused":      {with(gone, paused), leave},

		"a ClusterOperator is never deleted":     {with(manifest(t, kinds.ClusterOperator, deleted, ""), changed), apply},
		"a ClusterOperator is never create-only": {with(manifest(t, kinds.ClusterOperator, createOnly, ""), changed), apply},
	} {
		if got := Decide(c.facts); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestWhatEveryDecisionKeepsTo(t *testing.T) {
	manifests := []*payload.Manifest{ownDeployment(t)}
	for _, kind := range []schema.GroupKind{kinds.ConfigMap, kinds.Deployment, kinds.Job, kinds.ClusterOperator} {
		for _, annotation := range []string{"", createOnly, deleted} {
			manifests = append(manifests, manifest(t, kind, annotation, ""))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		flip := func(name string) bool { return rapid.Bool().Draw(t, name) }
		either := func(name string) string { return rapid.SampledFrom([]string{"a", "b"}).Draw(t, name) }
		m := manifests[rapid.IntRange(0, len(manifests)-1).Draw(t, "manifest")]
		f := Facts{
			Manifest: m, Digest: "a", Image: "a", Mode: rapid.SampledFrom([]order.Mode{order.Install, order.Update, order.Reconcile}).Draw(t, "mode"),
			Paused: flip("paused"), NoAutoscaler: flip("no autoscaler"), ServerTakesMore: flip("takes more"),
			Entry: inventory.Entry{UID: "a", Manifest: either("written"), Live: "a", StartedBy: either("started by"), Finished: flip("finished"), Expires: flip("expires"), Deleting: flip("deleting")},
		}
		if flip("exists") {
			f.Live = &livestate.Summary{UID: types.UID(either("uid")), State: ownership.State{Digest: either("fields"), NeedsCleanup: flip("added to"), Stopped: flip("stopped")}}
			if m.ID.GroupKind() == kinds.Job {
				f.Live.Health = &workload.Health{Job: &workload.JobState{Failed: flip("failed")}}
			}
		}
		d := Decide(f)
		switch {
		case f.Paused && d.Action != Keep && d.Action != Defer:
			t.Fatalf("%s during a pause", d.Action)
		case !f.Paused && d.Action == Defer:
			t.Fatal("deferred without a pause")
		case d.Action == Delete && (!Deletes(m) || f.Mode != order.Update):
			t.Fatal("deleted without cause")
		case d.Action == Replace && !f.Live.Job().Failed:
			t.Fatal("replaced what is no failed Job")
		case CreateOnly(m) && f.Live != nil && d.Action != Keep:
			t.Fatalf("%s of a create-only object that exists", d.Action)
		case d.ScaleUp && (!f.NoAutoscaler || m.ID == desiredstate.OperatorID):
			t.Fatal("scaled up what must stay at zero")
		}
		if d.Action == Create || d.Action == Apply || d.Action == Replace {
			f.Entry = inventory.Entry{UID: "c", Manifest: f.Digest, Live: "c", StartedBy: f.Image}
			f.Live = &livestate.Summary{UID: "c", State: ownership.State{Digest: "c"}, Health: &workload.Health{Job: &workload.JobState{Failed: flip("fails again")}}}
			if again := Decide(f); again.Action != Keep {
				t.Fatalf("%s is followed by %s", d.Action, again.Action)
			}
		}
	})
}
