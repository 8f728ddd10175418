package manifestfile_test

import (
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
)

func TestAnyTextSurvivesYAML(t *testing.T) {
	awkward := rapid.SampledFrom([]rune("\x7f\u0080\u0085\u009f\u2028\u2029\ufeff\uffff \n\\\""))
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.StringOf(rapid.OneOf(awkward, rapid.Rune())).Draw(t, "text")
		content, err := manifestfile.ToYAML(map[string]string{"text": want})
		var got map[string]string
		if err != nil || yaml.Unmarshal(content, &got) != nil || got["text"] != want {
			t.Fatalf("%q became %q, by way of %q: %v", want, got["text"], content, err)
		}
	})
}

func TestAJSONArrayIsNotReadAsYAML(t *testing.T) {
	const array = `[{"a": "\ud83d\ude00 http:\/\/x"}]`
	if docs, err := manifestfile.Decode([]byte(array)); err != nil || len(docs) != 1 || string(docs[0].JSON) != array {
		t.Errorf("got %+v, %v", docs, err)
	}
}
