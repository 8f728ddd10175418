package text

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEscaper(t *testing.T) {
	for in, want := range map[string]string{
		"é\tplain\n":         "é\tplain\n",
		"\x1b[2J\r\u009b":    `\u001b[2J\u000d\u009b`,
		"a\u202eb\u2066\x7f": `a\u202eb\u2066\u007f`,
		"bad\x9bbyte":        "bad\ufffdbyte",
	} {
		var out strings.Builder
		if n, err := io.WriteString(Escaper{&out}, in); n != len(in) || err != nil || out.String() != want {
			t.Errorf("%q: wrote %q and returned %d, %v; want %q", in, &out, n, err, want)
		}
	}
}

func TestEscapedJSONKeepsItsMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.RuneFrom([]rune("\\\u202e\u009b\x7f")))).Draw(t, "text")
		var out strings.Builder
		var got string
		if json.NewEncoder(Escaper{&out}).Encode(in) != nil || json.Unmarshal([]byte(out.String()), &got) != nil || got != in || strings.ContainsFunc(out.String(), isControl) {
			t.Fatalf("it was written as %q", &out)
		}
	})
}
