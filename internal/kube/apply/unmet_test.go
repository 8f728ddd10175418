package apply

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestUnmetFields(t *testing.T) {
	for _, c := range [][3]string{
		{"{a: 1, b: {c: x}}", "{a: 1, b: {c: x, added: 1}}", ""},
		{"{a: 0, b: '', c: false, d: null, e: {}, f: [], g: {h: false}}", "{a: 30, b: TCP}", ""},
		{"{cpu: 1000m, memory: 0.5Gi, count: 2, every: 60s, ratio: 1.0, data: \"YWJj\\n\"}", "{cpu: '1', memory: 512Mi, count: '2', every: 1m0s, ratio: 1, data: YWJj}", ""},
		{"{list: [{name: a}, b, {name: a, v: 2}]}", "{list: [injected, {name: a, v: 2}, b]}", ""},
		{"{metadata: {resourceVersion: '1'}}", "{metadata: {resourceVersion: '2'}}", ""},
		{"{a: false, b: 1, c: {d: x, e: z}}", "{a: true, b: 2}", "a b c"},
		{"{list: [{name: a, new: x}, {name: b}, {port: 1}]}", "{list: [{name: injected}, {name: a}, {port: 2}]}", `list[2].port list[name="a"].new list[name="b"]`},
	} {
		var objects [2]map[string]any
		for i := range objects {
			if err := yaml.Unmarshal([]byte(c[i]), &objects[i]); err != nil {
				t.Fatal(err)
			}
		}
		if got := strings.Join(unmetFields(objects[0], objects[1]), " "); got != c[2] {
			t.Errorf("%s stored as %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
