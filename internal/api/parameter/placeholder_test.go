package parameter_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
)

func toJSON(t rapid.TB, source string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode[T any](t rapid.TB, source string) (value T) {
	t.Helper()
	if err := kjson.UnmarshalCaseSensitivePreserveInts(toJSON(t, source), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestSubstitute(t *testing.T) {
	values := decode[map[string]any](t, `{s: a<b, i: 3, zero: 0, b: false, empty: "", l: [1, x], o: {k: v}}`)
	for source, want := range map[string]string{
		"${cvo.s}": `"a<b"`, "${cvo.i}": "3", "${cvo.zero}": "0", "${cvo.b}": "false", "${cvo.empty}": `""`, "${cvo.l}": "[1, x]", "${cvo.o}": "{k: v}",
		"${cvo.i:text}": `"3"`, "${cvo.o:text}": `'{"k":"v"}'`, " ${cvo.i}": `" 3"`, "${cvo.i}${cvo.i}": `"33"`, "l=${cvo.l}": `'l=[1,"x"]'`,
		"$${cvo.i}": `"${cvo.i}"`, "$${cvo.i} ${cvo.i}": `"${cvo.i} 3"`, "$$${cvo.i}": `"$${cvo.i}"`, "$${cvo.": `"${cvo."`,
		"${cvo.unknown}": `"${cvo.unknown}"`, "${A:-${cvo.i}}": `"${A:-3}"`,
	} {
		object := map[string]any{"spec": []any{source}}
		parameter.Substitute(object, values)
		if got := object["spec"].([]any)[0]; !reflect.DeepEqual(got, decode[any](t, want)) {
			t.Errorf("%s gives %#v, want %s", source, got, want)
		}
	}
}

func TestWhereAPlaceholderCanBe(t *testing.T) {
	const deployment, cronJob, custom = "apiVersion: apps/v1, kind: Deployment, ", "apiVersion: batch/v1, kind: CronJob, ", "apiVersion: example.com/v1, kind: Widget, "
	for source, want := range map[string]string{
		`a: "${cvo.}"`: "is written", `a: "${cvo.p"`: "is written", `a: "${cvo.p.q}"`: "is written", `a: "${cvo.p:-1}"`: "is written", `a: "${cvo. p}"`: "is written",
		"kind: P": "identity", "apiVersion: P": "identity", "metadata: P": "identity", "metadata: {name: P}": "identity", "metadata: {namespace: P}": "identity",
		"apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {scope: P}": "identity",
		"metadata: {labels: P}": "with a patch", "metadata: {annotations: P}": "with a patch", "data: {P: a}": "in a key",
		"metadata: {annotations: {release.openshift.io/delete: P}}":             "where or how",
		"metadata: {annotations: {include.release.openshift.io/hypershift: P}}": "where or how",
		"metadata: {labels: {cvo.openshift.io/managed: P}}":                     "where or how",
		`a: "${cvo.p}/app@sha256:00"`:                                           "pinned image",
		`a: "app@sha256:${cvo.p}"`:                                              "pinned image",
		deployment + "spec: P":                                                  "containers",
		deployment + "spec: {template: {spec: P}}":                              "containers",
		deployment + "spec: {template: {spec: {initContainers: P}}}":            "containers",
		deployment + "spec: {template: {spec: {containers: [P]}}}":              "containers",
		cronJob + "spec: {jobTemplate: P}":                                      "containers",
		"apiVersion: v1, kind: Pod, spec: P":                                    "containers",
		"apiVersion: apps/v1, kind: ReplicaSet, spec: {template: P}":            "containers",
		custom + "spec: {pod: {containers: P}}":                                 "containers",

		"metadata: {annotations: {example.com/containers: P, containers: P}}":             "",
		`a: "--host=${cvo.p} --image=app@sha256:00"`:                                      "",
		"apiVersion: v1, kind: ConfigMap, data: {containers: P}":                          "",
		deployment + "spec: {template: {metadata: {annotations: P}}}":                     "",
		deployment + "spec: {template: {spec: {tolerations: P, containers: [{env: P}]}}}": "",
		custom + "spec: P": "",
	} {
		source = "{" + strings.NewReplacer(": P,", `: "${cvo.p}",`, ": P}", `: "${cvo.p}"}`, "[P]", `["${cvo.p}"]`, "{P:", `{"${cvo.p}":`).Replace(source+"}")
		object := decode[map[string]any](t, source)
		uses := parameter.Substitute(object, map[string]any{"p": "value"})
		if len(uses) == 0 {
			t.Errorf("%s: no use", source)
		}
		for _, use := range uses {
			if (use.Err == nil) != (want == "") || use.Err != nil && !strings.Contains(use.Err.Error(), want) {
				t.Errorf("%s: got %v, want %q", source, use.Err, want)
			}
		}
		if unchanged := reflect.DeepEqual(object, decode[map[string]any](t, source)); unchanged != (want != "") {
			t.Errorf("%s became %v", source, object)
		}
	}
}

func joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(parts []string) string { return strings.Join(parts, "") })
}

// anyText is rich in what means something to YAML, JSON, templates, regular expressions and Substitute itself.
func anyText() *rapid.Generator[string] {
	return rapid.OneOf(rapid.String(), joined("${cvo.p}", "${cvo.q}", "$${cvo.", "${cvo.", "cvo.", "q}", "$", "$1", "{", "}", "{{ . }}", `"`, `\`, "\n", "a: b", "- ", "[1]", "true", "null", "3"))
}

// foreignText has other programs' variables, and no placeholder.
func foreignText() *rapid.Generator[string] {
	return joined("${HOME}", "${cvo}", "${cvo_p}", "${CVO.p}", "${ cvo.p}", "${x.cvo.p}", "$(VAR)", "$(cvo.p)", "$$", "$${A}", "$cvo.p", "{{ .p }}", "}", " ", "\n", "é")
}

func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{anyText().AsAny(), rapid.Int64().AsAny(), rapid.Bool().AsAny()}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(anyValue(depth-1), 1, 3).AsAny(), rapid.MapOfN(anyText(), anyValue(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestAValueNeverBecomesStructureOrAPlaceholder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value, before, after := anyValue(2).Draw(t, "value"), foreignText().Draw(t, "before")+"<", foreignText().Draw(t, "after")
		object := map[string]any{"whole": "${cvo.p}", "list": []any{"${cvo.p}", "${cvo.q}"}, "text": before + "${cvo.p}" + after}
		if uses := parameter.Substitute(object, map[string]any{"p": value, "q": "other"}); len(uses) != 4 {
			t.Fatalf("uses: %v", uses)
		}
		if len(object) != 3 || !reflect.DeepEqual(object["whole"], value) || !reflect.DeepEqual(object["list"], []any{value, "other"}) {
			t.Fatalf("got %#v", object)
		}
		var inText any = strings.TrimSuffix(strings.TrimPrefix(object["text"].(string), before), after)
		if _, isText := value.(string); !isText {
			if err := kjson.UnmarshalCaseSensitivePreserveInts(json.RawMessage(inText.(string)), &inText); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(inText, value) {
			t.Fatalf("in text: %#v", object["text"])
		}
	})
}

func TestEachUseGetsItsOwnCopy(t *testing.T) {
	value, object := map[string]any{"k": "v"}, map[string]any{"a": "${cvo.p}", "b": "${cvo.p}"}
	parameter.Substitute(object, map[string]any{"p": value})
	if clear(object["a"].(map[string]any)); len(value) != 1 || len(object["b"].(map[string]any)) != 1 {
		t.Errorf("a change to one use reached %v and %v", value, object)
	}
}

func TestOtherVariablesAreLeftAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := foreignText().Draw(t, "text")
		object := map[string]any{text: text}
		if uses := parameter.Substitute(object, map[string]any{"p": "v", "HOME": "v", "VAR": "v"}); len(uses) > 0 || object[text] != text {
			t.Fatalf("got %v, with the uses %v", object, uses)
		}
	})
}

func TestAnyTextCanBeEscaped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyText().Draw(t, "text")
		object := map[string]any{"a": strings.ReplaceAll(text, parameter.Prefix, "$"+parameter.Prefix)}
		if uses := parameter.Substitute(object, map[string]any{"p": "v", "q": "v"}); len(uses) > 0 || object["a"] != text {
			t.Fatalf("got %q, with the uses %v", object["a"], uses)
		}
	})
}
