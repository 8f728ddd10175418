package livestate

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/watch"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

var app = payload.ID{Group: "apps", Kind: "DaemonSet", Namespace: "ns", Name: "app"}

func summarize(t *testing.T, format string, args ...any) *Summary {
	return Summarize(testenv.Object(t, fmt.Sprintf(format, args...)))
}

// connect returns a store and a client for a server with some fixed documents.
func connect(t *testing.T, documents map[string]string) (*Store, *kube.Client) {
	client, err := kube.New(testenv.StaticServer(t, documents))
	testenv.Must(t, err)
	hub := watch.NewHub(t.Context(), client, func(string) {})
	t.Cleanup(hub.Wait)
	return NewStore(hub, func(payload.ID) {}), client
}

func TestOneMalformedEntryDoesNotHideTheOthers(t *testing.T) {
	const operator = "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, status: {%s}}"
	got := summarize(t, operator, "versions: [3, {name: [a]}, {name: b}], relatedObjects: [{name: c}], conditions: [{message: "+strings.Repeat("x", 5000)+"}]").Operator
	if s := got.Status; got.Blank || len(s.Versions) != 1 || len(s.RelatedObjects) != 0 || len(s.Conditions[0].Message) > 2010 {
		t.Errorf("the summary is %+v", got)
	}
	if !summarize(t, operator, "").Operator.Blank {
		t.Error("an empty status is not blank")
	}
}

func TestASummaryIgnoresWhatNoStepReads(t *testing.T) {
	const object = "{apiVersion: v1, kind: Namespace, metadata: {uid: a, %s}, spec: {finalizers: [kubernetes]}}"
	plain := summarize(t, object, "")
	if other := summarize(t, object, "resourceVersion: '2', labels: {theirs: x}"); !reflect.DeepEqual(plain, other) || plain.Job() != (*Summary)(nil).Job() {
		t.Errorf("%+v differs from %+v", plain, other)
	}
	if got := summarize(t, object, "deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [mine]").Terminating; !strings.HasSuffix(got, "mine and kubernetes") {
		t.Errorf("its deletion is described as %q", got)
	}
}

func TestWantedRevision(t *testing.T) {
	both := []revision{{"u", 2, "new"}, {"another", 9, "theirs"}, {"u", 1, "old"}}
	for _, c := range []struct {
		kind, revision string
		revisions      []revision
		want           string
	}{
		{"Deployment", "2", both, "new"},
		{"Deployment", "3", both, unseenRevision},
		{"Deployment", "1", both[1:2], ""},
		{"DaemonSet", "3", both, "new"},
		{"StatefulSet", "db-abc", nil, "db-abc"},
	} {
		live := &Summary{UID: "u", Health: &workload.Health{Revision: c.revision}}
		if got := wantedRevision(payload.ID{Group: "apps", Kind: c.kind}, live, slices.Clone(c.revisions)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestWatchingAndReadingAgree(t *testing.T) {
	const crashing = "status: {containerStatuses: [{name: a, state: {waiting: {reason: CrashLoopBackOff}}}]}"
	store, client := connect(t, map[string]string{
		"/api/v1/namespaces/ns/pods": `{apiVersion: v1, kind: PodList, metadata: {resourceVersion: "1"}, items: [
  {metadata: {name: a, labels: {controller-revision-hash: old}}, ` + crashing + `}, {metadata: {name: b, labels: {controller-revision-hash: new}}, ` + crashing + "}]}",
		"/apis/apps/v1/namespaces/ns/controllerrevisions": `{apiVersion: apps/v1, kind: ControllerRevisionList, metadata: {resourceVersion: "1"}, items: [
  {metadata: {name: a, labels: {controller-revision-hash: new}, ownerReferences: [{uid: u, controller: true}]}, revision: 2}]}`,
		"/apis/autoscaling/v2/namespaces/ns/horizontalpodautoscalers": `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscalerList, metadata: {resourceVersion: "1"}, items: [
  {metadata: {name: a, namespace: ns}, spec: {scaleTargetRef: {kind: DaemonSet, name: app}}}]}`,
	})
	live := summarize(t, "{apiVersion: apps/v1, kind: DaemonSet, metadata: {uid: u}, spec: {selector: {matchLabels: {a: b}}}}")
	read, err := ReadSurvey(t.Context(), client, app, live)
	if err != nil || !strings.Contains(read.Trouble, "pod b") {
		t.Fatalf("the survey is %+v: %v", read, err)
	}
	other := app
	other.Name = "other"
	for id, want := range map[payload.ID]bool{app: true, other: false} {
		if got, err := ReadAutoscaled(t.Context(), client, id); got != want || err != nil {
			t.Errorf("%s is autoscaled: %t, %v", id, got, err)
		}
		testenv.Eventually(t, func() error {
			watched, _ := store.View().Survey(id, live, false)
			if got, state := store.View().Autoscaled(id); got != want || !state.HasSynced || !reflect.DeepEqual(watched, read) {
				return fmt.Errorf("%s is autoscaled: %t, and its survey is %+v", id, got, watched)
			}
			return nil
		})
	}

	other.Namespace = "unreadable"
	if _, err := ReadSurvey(t.Context(), client, other, live); err == nil {
		t.Error("pods that cannot be listed count as none")
	}
	if _, err := ReadAutoscaled(t.Context(), client, other); err == nil {
		t.Error("autoscalers that cannot be listed count as none")
	}
}

func TestAWatchLastsWhileSomeUserHoldsIt(t *testing.T) {
	store, _ := connect(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		store.Retain(func(User) bool { return false })
		held := map[User][]string{}
		name := rapid.SampledFrom([]string{"a", "b", "c"})
		for range 6 {
			user := User{ID: payload.ID{Name: name.Draw(t, "user")}}
			if rapid.Bool().Draw(t, "is dropped") {
				store.Retain(func(other User) bool { return other != user })
				delete(held, user)
			} else {
				view := store.View()
				held[user] = rapid.SliceOfN(name, 0, 2).Draw(t, "objects")
				for _, object := range held[user] {
					view.Named(WorkloadResource(app), payload.ID{Namespace: "ns", Name: object})
				}
				view.Keep(user)
			}
			wanted := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(held))...))))
			if len(store.watches) != len(wanted) {
				t.Fatalf("%d watches run for %q", len(store.watches), wanted)
			}
		}
	})
}
