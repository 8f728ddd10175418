package plan

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"
)

func parse(t *testing.T, source string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte("{"+source+"}"), object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestDiff(t *testing.T) {
	const deployment, configMap = "apiVersion: apps/v1, kind: Deployment, ", "apiVersion: v1, kind: ConfigMap, "
	for _, c := range []struct {
		name, kind, before, after, want string
		restarts                        bool
	}{
		{"what the server keeps", configMap, "metadata: {uid: a}, status: {a: 1}", "metadata: {uid: b, labels: {cvo.openshift.io/managed: 'true'}}", "", false},
		{"a key with dots", configMap, "data: {a.b: x}", "data: {a.b: z}", `data["a.b"] x z`, false},
		{"named items", deployment, "spec: {template: {env: [{name: A}, {name: B, v: 1}]}}", "spec: {template: {env: [{name: B, v: 2}, {name: C}]}}",
			"spec.template.env[A] map[name:A] <nil>; spec.template.env[B].v 1 2; spec.template.env[C] <nil> map[name:C]", true},
		{"another order", deployment, "spec: {template: {env: [{name: A}, {name: B}]}}", "spec: {template: {env: [{name: B}, {name: A}]}}",
			"spec.template.env [map[name:A] map[name:B]] [map[name:B] map[name:A]]", true},
		{"a scale", deployment, "spec: {replicas: 1}", "spec: {replicas: 2}", "spec.replicas 1 2", false},
		{"no pods", deployment, "spec: {replicas: 0, template: {a: 1}}", "spec: {replicas: 0, template: {a: 2}}", "spec.template.a 1 2", false},
		{"a proxy's password", configMap, "data: {}", "data: {p: 'http://ann:p@ss@proxy/'}", "data.p <nil> http://ann:(hidden)@proxy/", false},
		{"a route's key", "apiVersion: route.openshift.io/v1, kind: Route, ", "metadata: {}", "spec: {tls: {key: k, termination: edge}}", "spec.tls.key <nil> (hidden); spec.tls.termination <nil> edge", false},
	} {
		after := parse(t, c.kind+c.after)
		fields := diff(parse(t, c.kind+c.before), after)
		var got []string
		for _, f := range fields {
			got = append(got, fmt.Sprintf("%s %v %v", f.Path, f.From, f.To))
		}
		if strings.Join(got, "; ") != c.want || restarts(after, fields) != c.restarts {
			t.Errorf("%s: got %q, restarting %t; want %q, %t", c.name, got, restarts(after, fields), c.want, c.restarts)
		}
	}
}

func TestNoSecretValueIsShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := func() *unstructured.Unstructured {
			fields, metadata := map[string]any{"apiVersion": "v1", "kind": "Secret"}, map[string]any{}
			for _, section := range []string{"data", "stringData", "annotations"} {
				values := map[string]any{}
				for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "tls.key", "name"}), 0, 3).Draw(t, section) {
					values[key] = "hunter" + rapid.StringMatching("[a-c\n]{0,2}").Draw(t, key)
				}
				if section == "annotations" {
					fields["metadata"], metadata[section] = metadata, values
				} else if len(values) > 0 {
					fields[section] = values
				}
			}
			return &unstructured.Unstructured{Object: fields}
		}
		var before *unstructured.Unstructured
		if rapid.Bool().Draw(t, "exists") {
			before = secret()
		}
		if shown, _ := json.Marshal(diff(before, secret())); strings.Contains(string(shown), "hunter") {
			t.Fatalf("%s", shown)
		}
	})
}
