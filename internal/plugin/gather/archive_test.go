package gather

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// collect gathers a made-up cluster whose degraded ClusterOperator has a crashing pod. trouble may be "stall PATH" or "forbid PATH".
func collect(ctx context.Context, t *testing.T, options Options, trouble string) *Archive {
	t.Helper()
	const own = "/api/v1/namespaces/openshift-cluster-version/"
	pods := func(name, container, state string) string {
		return fmt.Sprintf(`{apiVersion: v1, kind: PodList, items: [{metadata: {%s, annotations: {a: canary-1}}, spec: {containers: [{%s, env: [{name: A, value: canary-2}]}]},
  status: {containerStatuses: [{name: main, %s}]}}]}`, name, container, state)
	}
	documents := map[string]string{
		"/apis/config.openshift.io/v1/clusterversions/version": "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, status: {desired: {version: 1.0.0}}}",
		"/apis/config.openshift.io/v1/clusteroperators": `{apiVersion: config.openshift.io/v1, kind: ClusterOperatorList, items: [{metadata: {name: shop}, status: {conditions: [{type: Degraded, status: "True"}],
  relatedObjects: [{resource: namespaces, name: shop}, {resource: secrets, namespace: shop, name: login}, {resource: configmaps, namespace: shop, name: ../odd}]}}]}`,
		"/apis/cvo.openshift.io/v1alpha1/updatesettings/cluster": `{apiVersion: cvo.openshift.io/v1alpha1, kind: UpdateSettings, spec: {paused: true, parameters: {a: canary-3}},
  metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"parameters": {"a": "canary-4"}}}'}}}`,
		own + "configmaps/cvo-progress":        `{apiVersion: v1, kind: ConfigMap, data: {format: "1", content: '{"settings": {"parameters": {"a": "canary-5"}}}'}}`,
		"/api/v1/namespaces/shop":              "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}",
		"/api/v1/namespaces/shop/pods":         pods("name: web, namespace: shop", "name: main", "state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: canary-7}}}, {name: hooked, state: {waiting: {reason: PostStartHookError, message: printed-1}}"),
		"/api/v1/namespaces/shop/events":       "{apiVersion: v1, kind: EventList, items: [{involvedObject: {name: web}, reason: Unhealthy, message: 'Readiness probe failed: printed-2'}]}",
		own + "pods":                           pods("name: cvo, namespace: openshift-cluster-version", "name: cluster-version-operator, args: [start, --flags-dir=/flags]", "state: {running: {}}"),
		own + "pods/cvo/log":                   `"the operator saw canary-2 canary-3 canary-4 canary-5 canary-6"`,
		"/api/v1/namespaces/shop/pods/web/log": `"the pod saw canary-2"`,
	}
	for _, resource := range []string{"apps/v1/deployments", "apps/v1/daemonsets", "apps/v1/statefulsets", "batch/v1/jobs", "batch/v1/cronjobs"} {
		documents["/apis/"+resource] = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Any, spec: {env: [{value: canary-6}]}}]}"
	}
	static, err := url.Parse(testenv.StaticServer(t, documents).Host)
	testenv.Must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if trouble == "stall "+r.URL.Path {
			<-r.Context().Done()
		} else if trouble == "forbid "+r.URL.Path {
			w.WriteHeader(http.StatusForbidden)
		} else if strings.Contains(r.URL.Path, "secrets") {
			t.Errorf("%s was asked for", r.URL)
		} else {
			if r.URL.Path == own+"pods/cvo/log" {
				fmt.Fprint(w, strings.Repeat("an old line\n", maxLogBytes/10))
			}
			httputil.NewSingleHostReverseProxy(static).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	cluster, err := client.New(&rest.Config{Host: server.URL})
	testenv.Must(t, err)
	archive, err := Collect(ctx, cluster, options)
	testenv.Must(t, err)
	return archive
}

func zipped(t *testing.T, a *Archive) []byte {
	t.Helper()
	var out bytes.Buffer
	testenv.Must(t, a.write(&out))
	return out.Bytes()
}

func unzipped(t *testing.T, a *Archive) string {
	t.Helper()
	in, err := gzip.NewReader(bytes.NewReader(zipped(t, a)))
	testenv.Must(t, err)
	content, err := io.ReadAll(in)
	testenv.Must(t, err)
	return string(content)
}

func TestLogsHoldNoKnownValue(t *testing.T) {
	for _, podLogs := range []bool{false, true} {
		content := unzipped(t, collect(t.Context(), t, Options{PodLogs: podLogs}, ""))
		for part, want := range map[string]bool{
			"canary": false, "the operator saw (hidden)": true, "the pod saw (hidden)": podLogs, "CrashLoopBackOff": true, "Secrets are never read": true, "Take care": podLogs,
			"printed-1": podLogs, "printed-2": podLogs, "Readiness probe failed": true, "its start is cut": true,
		} {
			if strings.Contains(content, part) != want {
				t.Errorf("with pods' logs %t, %q is there: %t\n%s", podLogs, part, !want, strings.ReplaceAll(content, "\x00", ""))
			}
		}
	}
}

func TestTimeRunsOutBeforeTheValuesAreKnown(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	a := collect(ctx, t, Options{}, "stall /apis/apps/v1/daemonsets")
	if !a.Withheld || !slices.Contains(a.Files, versionFile) || !strings.Contains(strings.Join(a.Gaps, "\n"), "deadline exceeded") {
		t.Errorf("got %+v", a.Index)
	}
}

func TestWithoutTheRecordTheParametersInForceAreUnknown(t *testing.T) {
	a := collect(t.Context(), t, Options{}, "forbid /api/v1/namespaces/openshift-cluster-version/configmaps/cvo-progress")
	if !a.Withheld || strings.Contains(unzipped(t, a), "canary") {
		t.Errorf("got %+v", a.Index)
	}
}

func TestWhatDoesNotFitIsListed(t *testing.T) {
	a := &Archive{contents: map[string][]byte{}}
	a.add("large", make([]byte, maxFile+1))
	for i := range maxTotal/maxFile + 1 {
		a.add(fmt.Sprint(i), make([]byte, maxFile))
	}
	if a.size != maxTotal || len(a.Gaps) != 2 {
		t.Errorf("%d bytes, with the gaps %q", a.size, a.Gaps)
	}
}

func TestSave(t *testing.T) {
	a, dir := collect(t.Context(), t, Options{}, ""), t.TempDir()
	file := filepath.Join(dir, "a.tar.gz")
	testenv.Must(t, os.WriteFile(file, []byte("mine"), 0o644))
	err := a.Save(file, false)
	if content, _ := os.ReadFile(file); err == nil || string(content) != "mine" {
		t.Errorf("saving over a file gave %v", err)
	}
	testenv.Must(t, a.Save(file, true))
	entries, _ := os.ReadDir(dir)
	if info, _ := os.Stat(file); len(entries) != 1 || info.Mode() != 0o600 {
		t.Errorf("the folder has %v, and the mode is %s", entries, info.Mode())
	}
	state, _, err := Load(file)
	if testenv.Must(t, err); !state.Time.Equal(a.Time) || !state.Settings.Paused || !state.Lease.Vacant || state.Version.Status.Desired.Version != "1.0.0" {
		t.Errorf("got %+v", state)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	a := collect(t.Context(), t, Options{}, "")
	good := zipped(t, a)
	repacked := func(changes map[string]string) []byte {
		var out bytes.Buffer
		zipped, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
		files, contents := tar.NewWriter(zipped), maps.Clone(a.contents)
		for name, content := range changes {
			contents[name] = []byte(content)
		}
		for name, content := range contents {
			if len(content) > 0 {
				testenv.Must(t, files.WriteHeader(&tar.Header{Name: "./" + folder + name, Size: int64(len(content))}))
				_, _ = files.Write(content)
			}
		}
		testenv.Must(t, files.Close())
		testenv.Must(t, zipped.Close())
		return out.Bytes()
	}
	flipped, many, large := slices.Clone(good), map[string]string{}, strings.Repeat(" ", maxFile)
	flipped[len(flipped)-6]++
	for i := range 9 {
		many[fmt.Sprint(i)] = large
	}
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"repacked":       {repacked(nil), "<nil>"},
		"empty":          {nil, "not written by"},
		"text":           {[]byte("hello, world"), "not written by"},
		"no index":       {repacked(map[string]string{indexFile: ""}), "not written by"},
		"bad index":      {repacked(map[string]string{indexFile: "{"}), "index.json in it is damaged"},
		"other index":    {repacked(map[string]string{indexFile: `{"schemaVersion": 2}`}), "not written by"},
		"half":           {good[:len(good)/2], "cut short"},
		"all but a byte": {good[:len(good)-1], "cut short"},
		"checksum":       {flipped, "checksum"},
		"later":          {repacked(map[string]string{indexFile: `{"apiVersion": "cvo.openshift.io/v2", "kind": "SupportFile", "format": 2, "files": {}}`}), "format 2"},
		"a file is gone": {repacked(map[string]string{recordFile: ""}), "progress.json is missing"},
		"no version":     {repacked(map[string]string{versionFile: "null"}), "no ClusterVersion"},
		"a long history": {repacked(map[string]string{versionFile: `{"status": {"history": [` + strings.Repeat("{},", maxHistory) + "{}]}}"}), "larger than"},
		"bad JSON":       {repacked(map[string]string{operatorsFile: "{"}), "clusteroperators.json in it is damaged"},
		"bad record":     {repacked(map[string]string{recordFile: `{"updates": [{}]}`}), "no image"},
		"large":          {repacked(map[string]string{"a": large + " "}), "larger than"},
		"many":           {repacked(many), "larger than"},
		"many objects":   {repacked(map[string]string{operatorsFile: "[" + strings.Repeat("{},", maxItems) + "{}]"}), "larger than"},
	} {
		file := filepath.Join(t.TempDir(), "a.tar.gz")
		testenv.Must(t, os.WriteFile(file, c.content, 0o600))
		if _, _, err := Load(file); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}
