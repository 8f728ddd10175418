package cli

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for line := range strings.Lines(strings.ReplaceAll(cmd.Example, "\\\n", "")) {
			line, ours := strings.CutPrefix(strings.TrimSpace(line), "kubectl cvo ")
			if !ours {
				continue
			}
			line = regexp.MustCompile(`"[^"]*"`).ReplaceAllString(line, "quoted")
			if end := strings.IndexAny(line, "|>#"); end >= 0 {
				line = line[:end]
			}
			found, args, err := newRootCommand(io.Discard, io.Discard).Find(strings.Fields(line))
			if err == nil {
				err = found.ParseFlags(args)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil {
				t.Errorf("the example %q: %v", line, err)
			}
		}
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(newRootCommand(io.Discard, io.Discard))
}

func TestWrongArgumentsGetAHint(t *testing.T) {
	for line, want := range map[string]string{
		"plan":                  "kubectl cvo plan VERSION|IMAGE|DIR",
		"update 1.1.0":          "--to 1.1.0",
		"update example.com/re": "--to-image example.com/re",
	} {
		cmd, args, err := newRootCommand(io.Discard, io.Discard).Find(strings.Fields(line))
		if err == nil {
			err = cmd.ValidateArgs(args)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
