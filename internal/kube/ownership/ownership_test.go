package ownership

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const (
	configMap  = "apiVersion: v1, kind: ConfigMap"
	deployment = "apiVersion: apps/v1, kind: Deployment"
	role       = "apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole"
	service    = "apiVersion: v1, kind: Service"
	webhook    = "apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration"
)

// object has a kind, some fields and the managed fields that ours, upstream and by give.
func object(t testing.TB, kind, fields string, managed ...string) *unstructured.Unstructured {
	return testenv.Object(t, fmt.Sprintf("{%s, metadata: {name: a, managedFields: [%s]}, %s}", kind, strings.Join(managed, ","), fields))
}

func managedBy(manager, operation, fields string) string {
	return fmt.Sprintf("{manager: %s, operation: %s, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {%s}}", manager, operation, fields)
}

func ours(fields string) string        { return managedBy(names.FieldManager, "Apply", fields) }
func upstream(fields string) string    { return managedBy(names.FieldManager, "Update", fields) }
func by(manager, fields string) string { return managedBy(manager, "Update", fields) }

// owned is the set of some keys of a ConfigMap.
func owned(keys ...string) string {
	var set string
	for _, key := range keys {
		set += "'f:" + key + "': {}, "
	}
	return "'f:data': {" + set + "}"
}

func content(o *unstructured.Unstructured) string {
	fields := maps.Clone(o.Object)
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		delete(fields, name)
	}
	encoded, _ := json.Marshal(fields)
	return strings.ReplaceAll(string(encoded), `"`, "")
}

func TestInspect(t *testing.T) {
	const (
		port80   = `'f:spec': {'f:ports': {'k:{"port":80}': {'.': {}, 'f:port': {}}}}`
		port81   = `'f:spec': {'f:ports': {'k:{"port":81}': {'.': {}, 'f:port': {}}}}`
		nodePort = `'f:spec': {'f:ports': {'k:{"port":80}': {'f:nodePort': {}}}}`
		replicas = "'f:spec': {'f:replicas': {}}"
	)
	for name, c := range map[string]struct {
		live *unstructured.Unstructured
		want State
	}{
		"ours alone":             {object(t, configMap, "data: {a: b}", ours(owned("a"))), State{}},
		"never applied":          {object(t, configMap, "data: {a: b}", by("x", owned("a"))), State{NeedsAdoption: true}},
		"upstream's":             {object(t, configMap, "data: {a: b}", upstream(owned("a"))), State{NeedsAdoption: true, NeedsCleanup: true}},
		"unreadable owners":      {object(t, configMap, "data: {a: b}", ours("'k:{': {}")), State{NeedsAdoption: true}},
		"another's key":          {object(t, configMap, "data: {a: b, c: d}", ours(owned("a")), by("x", owned("c"))), State{}},
		"another's port":         {object(t, service, "", ours(port80), by("x", port81)), State{NeedsAdoption: true, NeedsCleanup: true}},
		"a field of our port":    {object(t, service, "", ours(port80), by("x", nodePort)), State{}},
		"a port that both own":   {object(t, service, "", ours(port80), by("x", port80)), State{NeedsAdoption: true}},
		"another's rules":        {object(t, role, "rules: []", ours("'f:x': {}"), by("x", "'f:rules': {}")), State{NeedsAdoption: true, NeedsCleanup: true}},
		"aggregated rules":       {object(t, role, "aggregationRule: {}", ours("'f:aggregationRule': {}"), by("x", "'f:rules': {}")), State{}},
		"scaled to zero by ours": {object(t, deployment, "spec: {replicas: 0}", ours(replicas)), State{OwnsReplicas: true, Stopped: true}},
	} {
		got := Inspect(c.live)
		if got.Digest = ""; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheStoredDigestStaysTheSame(t *testing.T) {
	live := object(t, service, "spec: {type: NodePort, ports: [{port: 80, nodePort: 1}]}", ours(`'f:spec': {'f:type': {}, 'f:ports': {'k:{"port":80}': {'.': {}, 'f:port': {}}}}`))
	if got := Inspect(live).Digest; got != "68a902e33d735d5b49ed80eb" {
		t.Errorf("the digest is %s", got)
	}
}

func TestOurKeysAloneAreDigestedAndMerged(t *testing.T) {
	keys := func(prefix string) *rapid.Generator[map[string]string] {
		return rapid.MapOfN(rapid.StringMatching(prefix+"[a-d]"), rapid.StringMatching("v[0-2]"), 1, 4)
	}
	build := func(mine, theirs map[string]string) *unstructured.Unstructured {
		data := map[string]string{}
		maps.Copy(data, mine)
		maps.Copy(data, theirs)
		encoded, _ := json.Marshal(data)
		return object(t, configMap, "data: "+string(encoded), ours(owned(slices.Collect(maps.Keys(mine))...)), by("x", owned(slices.Collect(maps.Keys(theirs))...)))
	}
	rapid.Check(t, func(t *rapid.T) {
		mine, next, theirs := keys("m").Draw(t, "ours"), keys("m").Draw(t, "next"), keys("t").Draw(t, "theirs")
		live := build(mine, theirs)
		if same := Inspect(live).Digest == Inspect(build(next, keys("t").Draw(t, "their next"))).Digest; same != maps.Equal(mine, next) {
			t.Fatalf("the digests are the same: %t", same)
		}
		if got, want := Merge(live, build(next, nil)), build(next, theirs); !SameContent(got, want) {
			t.Fatalf("merged to %s, want %s", content(got), content(want))
		}
		if !reflect.DeepEqual(live, build(mine, theirs)) {
			t.Fatal("the live object was modified")
		}
	})
}

func TestAdopt(t *testing.T) {
	const paused, label = "'f:spec': {'f:paused': {}}", "'f:metadata': {'f:labels': {'f:old': {}}}"
	for name, c := range map[string]struct {
		live *unstructured.Unstructured
		want string
	}{
		"nothing to move":            {object(t, configMap, "", ours(owned("a")), by("x", owned("b"))), ""},
		"upstream's, but not labels": {object(t, deployment, "", upstream(paused+", "+label)), ".spec.paused"},
		"upstream's keys stay":       {object(t, configMap, "", upstream(owned("a"))), ".metadata.labels." + names.ManagedLabel},
		"an injected bundle stays":   {object(t, "apiVersion: v1, kind: Thing", "", upstream("'f:spec': {'f:caBundle': {}, 'f:a': {}}")), ".spec.a"},
		"only what is guarded":       {object(t, deployment, "", by("x", "'f:spec': {'f:paused': {}, 'f:replicas': {}}")), ".spec.paused"},
		"an untracked custom spec":   {object(t, "apiVersion: example.com/v1, kind: Thing", "", by(untracked, "'f:spec': {'f:a': {}}, 'f:b': {}")), ".spec.a"},
	} {
		entries, err := Adopt(c.live, c.live)
		testenv.Must(t, err)
		c.live.SetManagedFields(entries)
		if got := parse(c.live).union(entry.applied).String(); got != c.want {
			t.Errorf("%s: we come to own %q, want %q", name, got, c.want)
		}
		if again, _ := Adopt(c.live, c.live); again != nil {
			t.Errorf("%s: a second adoption moves more", name)
		}
	}
}

func TestShare(t *testing.T) {
	const replicas = "'f:spec': {'f:replicas': {}}"
	selector := func(keys string) string {
		return "webhooks: [{name: w, namespaceSelector: {matchExpressions: [" + keys + "]}}]"
	}
	scalable, scaleUp := Scaling{Scalable: true}, Scaling{Scalable: true, ScaleUp: true}
	for name, c := range map[string]struct {
		kind, desired, live, owner string
		scaling                    Scaling
		want                       string
	}{
		"a filled placeholder":       {configMap, "data: {a: '', b: c}", "data: {a: x}", by("x", owned("a")), Scaling{}, "{data:{b:c}}"},
		"our value is emptied":       {configMap, "data: {a: ''}", "data: {a: x}", ours(owned("a")), Scaling{}, "{data:{a:}}"},
		"replicas are dropped":       {deployment, "spec: {}", "spec: {replicas: 6}", ours(replicas), scalable, "{spec:{replicas:6}}"},
		"replicas are another's":     {deployment, "spec: {}", "spec: {replicas: 6}", by("x", replicas), scalable, "{spec:{}}"},
		"replicas are given":         {deployment, "spec: {replicas: 2}", "spec: {replicas: 0}", by("x", replicas), scaleUp, "{spec:{replicas:2}}"},
		"zero replicas are undone":   {deployment, "spec: {}", "spec: {replicas: 0}", by("x", replicas), scaleUp, "{spec:{replicas:1}}"},
		"another's expression stays": {webhook, selector("{key: a}"), selector("{key: b}"), by("x", ""), Scaling{}, "{webhooks:[{name:w,namespaceSelector:{matchExpressions:[{key:b},{key:a}]}}]}"},
	} {
		desired := object(t, c.kind, c.desired)
		if Share(desired, object(t, c.kind, c.live, c.owner), c.scaling); content(desired) != c.want {
			t.Errorf("%s: got %s, want %s", name, content(desired), c.want)
		}
	}

	stopped, desired := object(t, deployment, "spec: {replicas: 0}"), object(t, deployment, "spec: {replicas: 1}")
	stopped.SetName(names.Operator)
	stopped.SetNamespace(names.Namespace)
	if !Share(desired, stopped, scaleUp) || content(desired) != "{spec:{replicas:0}}" {
		t.Errorf("the operator's own Deployment is started again: %s", content(desired))
	}
}

func TestDriftNamesFieldsAndManagersButNoValues(t *testing.T) {
	after := object(t, configMap, "data: {a: right, b: right}", ours(owned("a", "b")))
	edited := object(t, configMap, "data: {a: right, b: wrong}", ours(owned("a")), by("kubectl", owned("b")))
	for want, before := range map[string]*unstructured.Unstructured{
		`data.b was changed by "kubectl"`:                                    edited,
		"data.b was changed or removed; the server has no record of by whom": object(t, configMap, "data: {a: right}", ours(owned("a"))),
	} {
		if got := Undone(before, after).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := fmt.Sprint(Contested(edited, after)); got != "[.data.b]" {
		t.Errorf("the contested fields are %s", got)
	}
}
