package yamlpath_test

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

const source = `base: &base
  image: a
spec:
  containers:
  - name: first
  - *base
  initContainers:
  - image: b
twice: 1
twice: 2
`

func TestLine(t *testing.T) {
	for path, want := range map[string]int{
		"spec.containers[0].name": 5, "spec.containers[1].image": 2, "twice": 10,
		"spec.containers[2].name": 4, "spec.containers[-1]": 4, "spec.absent": 3, "absent": 1,
	} {
		if parsed := yamlpath.Parse(path); parsed.Line([]byte(source)) != want || parsed.String() != path {
			t.Errorf("%s: %s is on line %d, want %d", path, parsed, parsed.Line([]byte(source)), want)
		}
	}
	for _, unreadable := range []string{"", "a: [b"} {
		if got := (yamlpath.Path{"a"}).Line([]byte(unreadable)); got != 0 {
			t.Errorf("%q gave line %d", unreadable, got)
		}
	}
}

func TestAt(t *testing.T) {
	const data = `{"a":[1,{"b":22}],"c":333}`
	for value, want := range map[string]string{"1": "a[0]", "22": "a[1].b", "333": "c"} {
		if got := yamlpath.At([]byte(data), int64(strings.Index(data, value)+len(value))).String(); got != want {
			t.Errorf("%s is at %s, want %s", value, got, want)
		}
	}
}

func TestWalks(t *testing.T) {
	var object map[string]any
	if err := yaml.Unmarshal([]byte(source), &object); err != nil {
		t.Fatal(err)
	}
	yamlpath.Strings(object, func(path yamlpath.Path, value string) string { return value + " at " + path.String() })
	var got []string
	yamlpath.Containers(object, func(path yamlpath.Path, container map[string]any) {
		image, _ := container["image"].(string)
		got = append(got, path.String()+": "+image)
	})
	want := []string{"spec.containers[0]: ", "spec.containers[1]: a at spec.containers[1].image", "spec.initContainers[0]: b at spec.initContainers[0].image"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
