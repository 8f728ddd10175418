package cli

import (
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

func TestAScreensOwnEscapeSequencesGetThrough(t *testing.T) {
	var out strings.Builder
	const line = "\x1b[31mred\x1b[0m"
	if err := newScreen(text.Escaper{Out: &out}).draw([]string{line}); err != nil || out.String() != "\x1b[H\x1b[K"+line {
		t.Errorf("it drew %q, %v", &out, err)
	}
}
