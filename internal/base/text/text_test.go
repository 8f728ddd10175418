package text

import (
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for _, c := range []struct {
		in    string
		limit int
		want  string
	}{
		{"plain", 10, "plain"},
		{"two\r\nlines\there", 40, "two lines here"},
		{"\x1b[2Jgone", 40, "\ufffd[2Jgone"},
		{"bad\xffbyte", 40, "bad\ufffdbyte"},
		{"ééééé", 8, "éé..."},
		{"what: " + strings.Repeat("é", 300) + ": why", 300, "what: " + strings.Repeat("é", 85) + "..." + strings.Repeat("é", 57) + ": why"},
	} {
		if got := Line(c.in, c.limit); got != c.want {
			t.Errorf("Line(%q, %d) = %q, want %q", c.in, c.limit, got, c.want)
		}
	}
}
