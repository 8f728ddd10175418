package objectpath

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	item := func(name, value string) Step { return Step{Name: name, Value: value, IsItem: true} }
	for text, want := range map[string]Path{
		"spec.replicas":                         Fields("spec", "replicas"),
		".spec.replicas":                        Fields("spec", "replicas"),
		`metadata.labels["example.com/a"]`:      Fields("metadata", "labels", "example.com/a"),
		`data.['a.b'].c`:                        Fields("data", "a.b", "c"),
		"containers[name=main].env[name=A.b]":   {{Name: "containers"}, item("name", "main"), {Name: "env"}, item("name", "A.b")},
		`tolerations[key="a]=b"].value`:         {{Name: "tolerations"}, item("key", "a]=b"), {Name: "value"}},
		"":                                      nil,
		"spec.":                                 nil,
		"spec..replicas":                        nil,
		"containers[0]":                         nil,
		"containers[*].image":                   nil,
		"containers[name=*]":                    nil,
		"ports[port=80,protocol=TCP]":           nil,
		"containers[name=a][name=b]":            nil,
		"[name=a]":                              nil,
		"spec.containers[name=main":             nil,
		"spec.containers[name=main]resources":   nil,
		"spec.replicas, spec.template.metadata": nil,
	} {
		if got, err := Parse(text); !reflect.DeepEqual(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestSetAndRemove(t *testing.T) {
	const original = `{"list":[{"port":80,"x":1},{"port":81}]}`
	for _, c := range []struct{ path, value, afterSet, afterRemove string }{
		{"list[port=80].x", `2`, `{"list":[{"port":80,"x":2},{"port":81}]}`, `{"list":[{"port":80},{"port":81}]}`},
		{"list[port=80]", `{"port":80}`, `{"list":[{"port":80},{"port":81}]}`, `{"list":[{"port":81}]}`},
		{"list[port=82]", `{"port":82}`, `{"list":[{"port":80,"x":1},{"port":81},{"port":82}]}`, original},
		{"a.b", `true`, `{"a":{"b":true},"list":[{"port":80,"x":1},{"port":81}]}`, `{"a":{},"list":[{"port":80,"x":1},{"port":81}]}`},
	} {
		var object map[string]any
		var value any
		path, err := Parse(c.path)
		if err != nil || json.Unmarshal([]byte(original), &object) != nil || json.Unmarshal([]byte(c.value), &value) != nil {
			t.Fatal(c, err)
		}
		path.Set(object, value)
		got, _ := path.Get(object)
		if text, _ := json.Marshal(object); string(text) != c.afterSet || !reflect.DeepEqual(got, value) {
			t.Errorf("setting %s gives %s, where it reads %v", c.path, text, got)
		}
		path.Remove(object)
		_, found := path.Get(object)
		if text, _ := json.Marshal(object); string(text) != c.afterRemove || found {
			t.Errorf("removing %s gives %s", c.path, text)
		}
	}
}
