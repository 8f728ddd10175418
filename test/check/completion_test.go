package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

func toJSON(format string, args ...any) []byte {
	text, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	if err != nil {
		panic(err)
	}
	return text
}

func templateOf(version string) string {
	return fmt.Sprintf("{metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: 'a:%s'}]}}", version)
}

// reportedRelease has a ConfigMap, a Job that expires, and a reported ClusterOperator with its Deployment.
func reportedRelease(version string) *release.Release {
	return &release.Release{Version: version, Image: "image:" + version, Objects: []release.Object{
		{ID: release.ID{Kind: "ConfigMap", Namespace: "ns", Name: "kept"}},
		{ID: release.ID{Kind: "ConfigMap", Namespace: "ns", Name: "new-in-" + version}},
		{ID: release.ID{Group: "batch", Kind: "Job", Namespace: "ns", Name: "job"}, JSON: toJSON("{spec: {ttlSecondsAfterFinished: 0, template: %s}}", templateOf(version))},
		{ID: release.ID{Group: "apps", Kind: "Deployment", Namespace: "ns", Name: "app"}, JSON: toJSON("{spec: {template: %s}}", templateOf(version))},
		{ID: release.ID{Kind: "ClusterOperator", Name: "op"}, JSON: toJSON(`{metadata: {annotations: {cvo.openshift.io/report: "true"}},
  status: {versions: [{name: operator, version: %q}], relatedObjects: [{group: apps, resource: deployments, namespace: ns, name: app}]}}`, version)},
	}}
}

func TestCompletedMustBeTrue(t *testing.T) {
	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{{Version: "v1"}, {Group: "apps", Version: "v1"}, {Group: "batch", Version: "v1"}})
	for _, o := range reportedRelease("2").Objects {
		scope := meta.RESTScopeNamespace
		if o.Namespace == "" {
			scope = meta.RESTScopeRoot
		}
		mapper.Add(o.GroupKind().WithVersion("v1"), scope)
	}
	type log = controlplane.Requests
	// Each request takes a tenth of a second, but for this one, which stands for eleven seconds.
	long := controlplane.Request{Verb: "wait"}
	second := slices.Repeat(log{{}}, 10)
	request := func(user controlplane.User, verb, resource, name string, code int) controlplane.Request {
		group := map[string]string{"jobs": "batch", "deployments": "apps"}[resource]
		return controlplane.Request{User: user, Verb: verb, Group: group, Resource: resource, Namespace: "ns", Name: name, Code: code}
	}
	statusOf := func(resource, name, format string, args ...any) controlplane.Request {
		r := request(controlplane.StandIn, "update", resource, name, 200)
		r.Subresource, r.Reply = "status", toJSON(format, args...)
		return r
	}
	deployment := func(version string, replicas, updated, available int) controlplane.Request {
		return statusOf("deployments", "app", "{spec: {template: %s}, status: {replicas: %d, updatedReplicas: %d, availableReplicas: %d}}", templateOf(version), replicas, updated, available)
	}
	// pod has been running since the log began.
	pod := func(probe, more string) controlplane.Request {
		return statusOf("pods", "app-1", `{metadata: {name: app-1, labels: {app: a}}, spec: {containers: [{%s name: a, image: 'a:2'}]},
  status: {containerStatuses: [{%s name: a, state: {running: {startedAt: '1970-01-01T00:00:00Z'}}}]}}`, probe, more)
	}
	const probed, ready = "readinessProbe: {},", "ready: true,"
	const restarted = "lastState: {terminated: {startedAt: '1969-12-31T23:59:50Z', finishedAt: '1969-12-31T23:59:55Z'}},"
	var (
		added       = request(controlplane.Operator, "patch", "configmaps", "new-in-2", 201)
		run         = request(controlplane.Operator, "patch", "jobs", "job", 201)
		success     = statusOf("jobs", "job", "{status: {completionTime: '2026-01-01T00:00:00Z'}}")
		failure     = statusOf("jobs", "job", "{status: {conditions: [{type: Failed, status: 'True'}]}}")
		expiry      = request(controlplane.StandIn, "delete", "jobs", "job", 200)
		retry       = request(controlplane.Admin, "delete", "jobs", "job", 200)
		rival       = request(controlplane.Admin, "delete", "configmaps", "kept", 200)
		missed      = request(controlplane.Operator, "get", "configmaps", "kept", 404)
		listed      = request(controlplane.Operator, "list", "configmaps", "", 200)
		repair      = request(controlplane.Operator, "patch", "configmaps", "kept", 201)
		up, moved   = deployment("2", 1, 1, 1), reported("2", "False")
		done        = said("2", "Cluster version is 2")
		allButJob   = log{added, up, moved}
		everything  = slices.Concat(allButJob, log{run, success})
		thenJob     = func(more ...controlplane.Request) log { return slices.Concat(allButJob, more) }
		then        = func(more ...controlplane.Request) log { return slices.Concat(everything, more) }
		aSecondThen = func(l log) log { return slices.Concat(l, second, log{done}) }
	)
	for _, test := range []struct {
		name, want string
		log        log
	}{
		{"all is well", "", then(done)},
		{"nothing is claimed yet", "", log{run, failure}},

		{"an object that was never made", `"ns/new-in-2" had never been created`, log{up, moved, run, success, done}},
		{"a deletion long before", `"ns/kept" had been deleted`, then(rival, long, done)},
		{"a deletion that the operator had read", "had been deleted", aSecondThen(then(rival, missed))},
		{"a deletion that the operator had listed", "had been deleted", aSecondThen(then(rival, listed))},
		{"a deletion moments before", "", aSecondThen(then(missed, rival))},
		{"a read while the status was on its way", "", then(rival, missed, done)},
		{"a deletion that was repaired", "", then(rival, missed, repair, long, done)},
		{"a deletion afterwards", "", then(done, rival, long, done)},

		{"a Job that was never run", `"ns/job" had not been run`, thenJob(done)},
		{"a Job that still runs", "had not finished", thenJob(run, done, success)},
		{"a failed Job", `although job "ns/job" had failed`, thenJob(run, failure, done)},
		{"a failed Job that expired", `although job "ns/job" had failed`, thenJob(run, failure, expiry, done)},
		{"a successful Job that expired", "", then(expiry, long, done)},
		{"a failed Job run again unasked", "had failed, and was run again unasked", thenJob(run, failure, expiry, run, success, done)},
		{"a successful Job run again unasked", "had succeeded, and was run again unasked", then(expiry, run, success, done)},
		{"a failed Job that an administrator deleted", "", thenJob(run, failure, retry, run, success, done)},

		{"an operand that never reported", "was at [{operator 1}]", log{added, up, run, success, done}},
		{"an operand that went back", "was at [{operator 1}]", then(reported("1", "False"), done)},
		{"a report with no rollout", "had not begun to roll out", log{added, moved, run, success, done}},
		{"a report of the old images", "had not begun to roll out", then(deployment("1", 1, 1, 1), done)},
		{"an old pod", "had 2 pods, with 1 updated", then(deployment("2", 2, 1, 1), done)},
		{"no available pod", "0 available", then(deployment("2", 1, 1, 0), done)},
		{"an unready pod", "unready", then(pod(probed, ""), long, done)},
		{"a pod that is briefly up", "up for only", then(pod("", ready), done)},
		{"a pod that has stayed up", "", then(pod("", ready), long, done)},
		{"a pod that passes its probe", "", then(pod(probed, ready), done)},
		{"a pod between two crashes", "up for only", then(pod(probed, ready+restarted), done)},
	} {
		t.Run(test.name, func(t *testing.T) {
			now := time.Unix(0, 0)
			for i, r := range test.log {
				if r.Verb == long.Verb {
					now = now.Add(11 * time.Second)
				}
				test.log[i].Received, test.log[i].Answered = now, now.Add(time.Millisecond)
				now = now.Add(100 * time.Millisecond)
			}
			u := Update{From: reportedRelease("1"), To: reportedRelease("2"), Mapper: mapper, Log: test.log}
			if err := errors.Join(u.Completion(), u.Reruns()); (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}
