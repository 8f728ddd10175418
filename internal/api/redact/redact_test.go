package redact

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestMark(t *testing.T) {
	const secret = "apiVersion: v1, kind: Secret, "
	const others = "to: {group: a, kind: Secret}, fieldRef: {apiVersion: v1, fieldPath: a}"
	const schema = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {properties: {stringData: {type: object}}}"
	for name, c := range map[string]struct {
		// In shown, {} stands for a hidden value.
		object, shown, hidden string
	}{
		"a Secret": {
			secret + "type: Opaque, metadata: {name: a, labels: {l: b}, annotations: {a.io/c: one}}, data: {d: two}",
			secret + "type: Opaque, metadata: {name: a, labels: {l: b}, annotations: {a.io/c: {}}}, data: {d: {}}", "one two"},
		"misplaced values": {
			secret + "stringdata: {a: one}, type: [two], metadata: {b: three}", secret + "stringdata: {}, type: {}, metadata: {b: {}}", "one three two"},
		"a value within a key":   {secret + "stringData: {'a:one': null}", secret + "stringData: {(hidden): {}}", "a:one"},
		"an embedded Secret":     {"items: [{" + secret + "data: {a: one}}]", "items: [{" + secret + "data: {a: {}}}]", "one"},
		"a reference":            {"ref: {" + secret + "name: a}", "ref: {" + secret + "name: a}", ""},
		"a ConfigMap":            {"apiVersion: v1, kind: ConfigMap, data: {a: b}", "apiVersion: v1, kind: ConfigMap, data: {a: b}", ""},
		"stringData in any case": {"apiVersion: a.io/v1, kind: A, StringData: {a: one}", "apiVersion: a.io/v1, kind: A, StringData: {}", "one"},
		"an unknown core kind":   {"apiVersion: v1, kind: Secert, data: {a: one}", "apiVersion: v1, kind: Secert, data: {a: {}}", "one"},
		"embedded and incomplete": {
			"items: [{kind: Secret, data: {a: one}}, {stringData: {a: two}}, {apiVersion: v1, kind: Secrets, data: {a: three}}]",
			"items: [{kind: Secret, data: {a: {}}}, {stringData: {a: {}}}, {apiVersion: v1, kind: Secrets, data: {a: {}}}]", "one three two"},
		"other references": {others, others, ""},
		"a schema":         {schema, schema, ""},
		"a Route": {
			"apiVersion: route.openshift.io/v1, kind: Route, spec: {tls: {key: one, termination: edge}}",
			"apiVersion: route.openshift.io/v1, kind: Route, spec: {tls: {key: {}, termination: edge}}", "one"},
	} {
		t.Run(name, func(t *testing.T) {
			parse := func(fields string) (object map[string]any) {
				if err := yaml.Unmarshal([]byte("{"+fields+"}"), &object); err != nil {
					t.Fatal(err)
				}
				return object
			}
			object := parse(c.object)
			marked := Mark(object)
			got, _ := json.Marshal(marked)
			if want, _ := json.Marshal(parse(c.shown)); string(got) != string(want) {
				t.Errorf("it shows %s, want %s", got, want)
			}
			if got := slices.Sorted(slices.Values(Texts(marked))); strings.Join(got, " ") != c.hidden {
				t.Errorf("it hides %q, want %s", got, c.hidden)
			}
			if !reflect.DeepEqual(object, parse(c.object)) {
				t.Errorf("the object has become %v", object)
			}
		})
	}
}
