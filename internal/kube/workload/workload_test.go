package workload

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

var now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(seconds int) string {
	return now.Add(-time.Duration(seconds) * time.Second).Format(`"` + time.RFC3339 + `"`)
}

func parse[T any](t *testing.T, format string, args ...any) *T {
	t.Helper()
	into := new(T)
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), into); err != nil {
		t.Fatal(err)
	}
	return into
}

func TestOnePod(t *testing.T) {
	const probe, digest = "readinessProbe: {tcpSocket: {port: 80}}", "@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	image := "registry.example.com/" + strings.Repeat("a-long-path/", 8) + "app" + digest
	running := func(seconds int) string { return "ready: true, state: {running: {startedAt: " + ago(seconds) + "}}" }
	ran := func(seconds int) string {
		return fmt.Sprintf(", restartCount: 2, lastState: {terminated: {exitCode: 1, reason: Error, message: hunter2, startedAt: %s, finishedAt: %s}}", ago(9000+seconds), ago(9000))
	}
	for name, c := range map[string]struct {
		container, status string
		// cause is empty for a pod that has proved itself.
		cause   string
		trouble bool
	}{
		"probed and ready":            {probe, running(1), "", false},
		"unprobed and new":            {"", running(9), "no readiness probe", false},
		"unprobed and up for a while": {"", running(11), "", false},
		"between two crashes":         {probe, running(40) + ran(45), "keeps crashing (CrashLoopBackOff, last exit status 1, Error)", true},
		"restarted once":              {probe, running(40) + strings.Replace(ran(45), "Count: 2", "Count: 1", 1), "ended (exit status 1, Error), and must outlast that run", false},
		"past its last run":           {probe, running(55) + ran(45), "", false},
		"restarted after a long run":  {probe, running(1) + ran(86400), "", false},
		"backing off":                 {"", "state: {waiting: {reason: CrashLoopBackOff}}" + ran(3), "keeps crashing (CrashLoopBackOff, last exit status 1, Error)", true},
		"ending with success":         {"", "state: {terminated: {exitCode: 0, reason: Completed}}" + ran(3), "keeps crashing (CrashLoopBackOff, last exit status 0", true},
		"being created":               {"", "state: {waiting: {reason: ContainerCreating}}", "pod p is not ready", false},
		"a hook's output":             {"", "state: {waiting: {reason: PostStartHookError, message: hunter2}}", "PostStartHookError", true},
		"not pulled": {"", fmt.Sprintf(`image: %s, state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "%[1]s": ErrImagePull: rpc error: code = NotFound desc = failed to pull and unpack image "%[1]s": failed to resolve reference "%[1]s": %[1]s: not found'}}`, image),
			"app@sha256:0123456789ab: not found)", true},
	} {
		t.Run(name, func(t *testing.T) {
			ready := map[bool]string{true: "True", false: "False"}[strings.Contains(c.status, "ready: true")]
			pod := parse[corev1.Pod](t, `{metadata: {name: p}, spec: {containers: [{name: c, %s}]}, status: {conditions: [{type: Ready, status: %q}], containerStatuses: [{name: c, %s}]}}`, c.container, ready, c.status)
			s := SurveyPods(&Health{}, []*Pod{SummarizePod(pod)}, "", now)
			if (s.Stable == 1) != (c.cause == "") || !strings.Contains(s.Cause(), c.cause) || (s.Trouble != "") != c.trouble || strings.Contains(s.Cause(), "hunter2") {
				t.Errorf("got %+v", s)
			}
			if later := SurveyPods(&Health{}, []*Pod{SummarizePod(pod)}, "", now.Add(s.After)); ready == "True" && later.Stable != 1 {
				t.Errorf("after %s: %+v", s.After, later)
			}
		})
	}
}

func TestOnlyLivePodsOfTheWantedRevisionCount(t *testing.T) {
	s := SurveyPods(&Health{DaemonSet: &DaemonSetState{}}, []*Pod{
		{Name: "evicted", Revision: "new", Ended: true, Trouble: "evicted"},
		{Name: "old", Revision: "old", Trouble: "keeps crashing"},
		{Name: "serving", Revision: "old", Ready: true},
		{Name: "lost", Revision: "new", Node: "n3", NodeLost: true},
	}, "new", now)
	if s.Trouble != "" || s.Stable != 0 || !s.Serving || s.Waiting != "on node n3, pod lost is not ready, and its node may be lost" {
		t.Errorf("got %+v", s)
	}
}

func TestAJobsPodIsNotThatOfAWorkloadWithItsLabels(t *testing.T) {
	pods := []*Pod{SummarizePod(parse[corev1.Pod](t, "{metadata: {name: test, ownerReferences: [{kind: Job, controller: true}]}}"))}
	if other, own := SurveyPods(&Health{}, pods, "", now), SurveyPods(&Health{Job: &JobState{}}, pods, "", now); other.Seen || !own.Seen {
		t.Errorf("a Deployment has %+v, and the Job %+v", other, own)
	}
}

func TestADaemonSetsPodsOutliveANewRevisionOfTheSameTemplate(t *testing.T) {
	pods := []*Pod{{Revision: "before", Generation: "3", Ready: true}, {Revision: "older", Generation: "2", Ready: true}}
	if s := SurveyPods(&Health{Revision: "3", DaemonSet: &DaemonSetState{}}, pods, "after", now); s.Stable != 1 {
		t.Errorf("got %+v", s)
	}
}

func statefulSetHealth(t *testing.T, strategy, status string) *Health {
	return Judge(parse[unstructured.Unstructured](t, `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, generation: 2}, spec: {replicas: 3, updateStrategy: {%s}},
  status: {currentRevision: current, updateRevision: wanted, replicas: 3, %s}}`, strategy, status))
}

func TestPartitions(t *testing.T) {
	for _, c := range []struct {
		partition, updated, available int
		behind, note                  string
	}{
		{0, 3, 3, "", ""},
		{0, 2, 3, "2 of 3 pods are updated", ""},
		{2, 0, 3, "0 of the 1 pods above its partition are updated", "partition of 2"},
		{2, 1, 2, "2 of 3 pods are available", "partition of 2"},
		{2, 1, 3, "", "its partition of 2 keeps 2 of 3 pods at an earlier revision"},
		{2, 3, 3, "", ""},
		{9, 0, 3, "", "keeps 3 of 3"},
	} {
		h := statefulSetHealth(t, fmt.Sprintf("rollingUpdate: {partition: %d}", c.partition), fmt.Sprintf("observedGeneration: 2, updatedReplicas: %d, availableReplicas: %d", c.updated, c.available))
		if h.Behind != c.behind || !strings.Contains(h.Note, c.note) || (h.Note == "") != (c.note == "") {
			t.Errorf("%+v: got %q and %q", c, h.Behind, h.Note)
		}
	}
}

func TestWhichPodIsStale(t *testing.T) {
	const observed = "observedGeneration: 2"
	bad := func(name string) *Pod { return &Pod{Name: name, Revision: "bad"} }
	for name, c := range map[string]struct {
		strategy, status string
		pods             []*Pod
		want             string
	}{
		"the lowest of several":      {"", observed, []*Pod{bad("db-10"), bad("db-2")}, "db-2"},
		"not while one terminates":   {"", observed, []*Pod{{Name: "db-1", Revision: "bad", Terminating: true}, bad("db-2")}, ""},
		"not a ready one":            {"", observed, []*Pod{{Name: "db-2", Revision: "bad", Ready: true}}, ""},
		"not the current or wanted":  {"", observed, []*Pod{{Name: "db-1", Revision: "current"}, {Name: "db-2", Revision: "wanted"}}, ""},
		"not below the partition":    {"rollingUpdate: {partition: 2}", observed, []*Pod{bad("db-1"), bad("db-2")}, "db-2"},
		"not under OnDelete":         {"type: OnDelete", observed, []*Pod{bad("db-2")}, ""},
		"not by an outdated status":  {"", "observedGeneration: 1", []*Pod{bad("db-2")}, ""},
		"not another workload's pod": {"", observed, []*Pod{bad("db-backup-2"), bad("other")}, ""},
	} {
		s, got := SurveyPods(statefulSetHealth(t, c.strategy, c.status), c.pods, "wanted", now), ""
		if s.Stale != nil {
			got = s.Stale.Name
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAProbeThatKillsIsAskedAbout(t *testing.T) {
	pod := parse[corev1.Pod](t, `{metadata: {name: p}, spec: {containers: [{name: c, livenessProbe: {}}]},
  status: {containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: Completed}}}]}}`)
	s := SurveyPods(&Health{}, []*Pod{SummarizePod(pod)}, "", now)
	var warnings []Warning
	for _, probe := range []string{"Liveness", "Readiness"} {
		warnings = append(warnings, SummarizeWarning(&corev1.Event{Reason: "Unhealthy", Message: probe + " probe failed: connection refused"}))
	}
	if s.Explain(Latest(warnings, s.EventStage)); !strings.HasSuffix(s.Trouble, "Completed); last warning: Liveness probe failed: connection refused") {
		t.Errorf("got %+v", s)
	}
}

func TestWarningsNeverQuoteAContainer(t *testing.T) {
	for _, c := range [][3]string{
		{"Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 404", "Readiness probe failed: HTTP probe failed with statuscode: 404"},
		{"Unhealthy", `Startup probe failed: Get "http://10.0.0.1/?key=hunter2": dial tcp 10.0.0.1:80: connect: connection refused`, "Startup probe failed: connection refused"},
		{"Unhealthy", "Readiness probe failed: the password is hunter2", "Readiness probe failed"},
		{"FailedPostStartHook", "hunter2", "FailedPostStartHook"},
		{"FailedMount", `MountVolume.SetUp failed for volume "v" : secret "tls" not found`, `FailedMount: MountVolume.SetUp failed for volume "v" : secret "tls" not found`},
		{"Failed", `Failed to pull image "app": rpc error: code = Unknown desc = no such host`, "no such host"},
		{"Failed", "Error: ErrImagePull", ""},
	} {
		if got := SummarizeWarning(&corev1.Event{Reason: c[0], Message: c[1]}).Message; got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}
