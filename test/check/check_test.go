package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

func testRelease(version string) *release.Release {
	object := func(level, kind, name string) release.Object {
		return release.Object{
			ID: release.ID{Kind: kind, Name: name}, Level: level,
			JSON: fmt.Appendf(nil, `{"status":{"versions":[{"name":"operator","version":%q}]}}`, version),
		}
	}
	gone := object("30", "ConfigMap", "gone")
	gone.Delete = true
	return &release.Release{Version: version, Image: "image:" + version, Objects: []release.Object{
		object("10", "ConfigMap", "first"), object("10", "ClusterOperator", "op"), object("20", "Job", "job"), object("30", "ConfigMap", "last"), gone,
	}}
}

func write(verb, resource, name string) controlplane.Request {
	return controlplane.Request{User: controlplane.Operator, Verb: verb, Resource: resource, Name: name, Code: 200}
}

func status(user controlplane.User, resource, name, body string) controlplane.Request {
	return controlplane.Request{User: user, Verb: "update", Resource: resource, Subresource: "status", Name: name, Code: 200, Reply: json.RawMessage(`{"status":` + body + `}`)}
}

func reported(version, degraded string) controlplane.Request {
	return status(controlplane.StandIn, "clusteroperators", "op", fmt.Sprintf(
		`{"versions":[{"name":"operator","version":%q}],"conditions":[{"type":"Available","status":"True"},{"type":"Degraded","status":%q}]}`, version, degraded))
}

func said(version, message string) controlplane.Request {
	state, progressing := "Partial", "True"
	if strings.HasPrefix(message, "Cluster version is") {
		state, progressing = "Completed", "False"
	}
	return status(controlplane.Operator, "clusterversions", "version", fmt.Sprintf(
		`{"desired":{"image":"image:%[1]s"},"history":[{"image":"image:%[1]s","state":%q}],"conditions":[{"type":"Progressing","status":%q,"message":%q}]}`,
		version, state, progressing, message))
}

func TestViolationsAreFound(t *testing.T) {
	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{{Version: "v1"}})
	for _, kind := range []string{"ConfigMap", "ClusterOperator", "Job"} {
		mapper.Add(schema.GroupVersionKind{Version: "v1", Kind: kind}, meta.RESTScopeRoot)
	}
	type log = controlplane.Requests
	good := log{
		0: said("2", "Working towards 2"),
		1: write("patch", "configmaps", "first"),
		2: reported("2", "False"),
		3: write("delete", "jobs", "job"),
		4: {User: controlplane.Operator, Verb: "patch", Resource: "jobs", Name: "job", Code: 201},
		5: status(controlplane.StandIn, "jobs", "job", `{"completionTime":"2026-01-01T00:00:00Z"}`),
		6: write("patch", "configmaps", "last"),
		7: said("2", "Working towards 2: 4 of 5 done (80% complete)"),
		8: write("delete", "configmaps", "gone"),
		9: said("2", "Cluster version is 2"),
	}
	replace := func(i int, with ...controlplane.Request) log {
		return slices.Replace(slices.Clone(good), i, i+1, with...)
	}
	swap := func(i, j int) log {
		l := slices.Clone(good)
		l[i], l[j] = l[j], l[i]
		return l
	}
	failed, dry := good[1], good[6]
	failed.Code, dry.URI = 500, "/?dryRun=All"

	for _, test := range []struct {
		name, want string
		log        log
	}{
		{"a good update", "", good},
		{"an early dry run", "", replace(1, dry, good[1])},
		{"an earlier level written again", "", replace(8, good[1], good[8])},
		{"a failure between two counts", "", replace(8, said("2", "Unable to apply 2: no"), good[7], good[8])},
		{"a write before the report", `run level 20 was written before clusteroperator "op"`, swap(2, 3)},
		{"a report of the old version", `before clusteroperator "op"`, replace(2, reported("1", "False"))},
		{"a degraded report", `before clusteroperator "op"`, replace(2, reported("2", "True"))},
		{"a write before the Job finished", `run level 30 was written before job "job"`, swap(5, 6)},
		{"an earlier write that had only failed", `before configmap "first"`, append(replace(1, failed), good[1])},
		{"a stray deletion", "without cause", replace(8, write("delete", "configmaps", "last"))},
		{"a Job replaced twice", "without cause", replace(4, good[4], good[3], good[4])},
		{"a lower count", "progress fell", replace(8, said("2", "Working towards 2: 3 of 5 done (60% complete)"))},
		{"no count after one", "progress fell", replace(8, good[0])},
		{"progress after completion", "progress fell", append(slices.Clone(good), good[7])},
		{"an early 100%", "before the update was complete", replace(7, said("2", "Working towards 2: 5 of 5 done (100% complete)"))},
		{"the old release again", "went back", replace(8, said("1", "Cluster version is 1"))},
		{"an empty log", "no status", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			for i := range test.log {
				test.log[i].Received = time.Unix(int64(i), 0)
			}
			err := Update{From: testRelease("1"), To: testRelease("2"), Mapper: mapper, Log: test.log}.All()
			if (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestHistoryHasOneEntryForEachRelease(t *testing.T) {
	one, two := testRelease("1"), testRelease("2")
	entry := func(r *release.Release, state configv1.UpdateState) configv1.UpdateHistory {
		return configv1.UpdateHistory{Version: r.Version, Image: r.Image, State: state}
	}
	cv := &configv1.ClusterVersion{}
	cv.Status.History = []configv1.UpdateHistory{entry(two, configv1.CompletedUpdate), entry(one, configv1.CompletedUpdate)}
	if err := History(cv, one, two); err != nil {
		t.Error(err)
	}
	cv.Status.History = slices.Insert(cv.Status.History, 1, entry(two, configv1.PartialUpdate))
	if History(cv, one, two) == nil {
		t.Error("a repeated entry was accepted")
	}
}

func TestDiff(t *testing.T) {
	a, b := release.ID{Name: "a"}, release.ID{Name: "b"}
	got := Diff(State{a: {".x": "1", ".y": "same"}, b: {}}, State{a: {".y": "same", ".z": ""}})
	want := []Difference{{a, ".x", "1", Absent}, {a, ".z", Absent, ""}, {b, "", "present", Absent}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
