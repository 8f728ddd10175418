package compat

import (
	"flag"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"
)

func testFlags(t *testing.T, released, today *build) {
	stillThere(t, "commands and flags of the plugin", commandLine(t, released.plugin), commandLine(t, today.plugin))
	stillThere(t, "commands and flags of the operator", commandLine(t, released.operator), commandLine(t, today.operator))
	stillThere(t, "logging flags of the operator", loggingFlags(t, released.operator), loggingFlags(t, today.operator))
}

var (
	// completionLine matches a name and its description in what a program prints for the shell's completion.
	completionLine = regexp.MustCompile(`(?m)^(\S+)\t`)
	// flagLine matches a flag's shorthand, name and type. A boolean flag shows no type.
	flagLine = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+))?  +(.*)`)
	// defaultValue matches the end of a flag's usage, where help quotes a string, or shows a number,
	// duration, boolean or list. A default that the usage describes in words is wording, and may change.
	defaultValue = regexp.MustCompile(`\(default (".*"|\S+)\)$`)
)

// helpPages returns the help of a command and of all those below it, by the words that select each.
func helpPages(t *testing.T, program string, words ...string) map[string]string {
	page := run(t, command(t, noCluster, program, slices.Concat(words, []string{"--help"})...))
	pages := map[string]string{strings.Join(words, " "): page}
	subcommands := run(t, command(t, noCluster, program, slices.Concat([]string{"__complete", "help"}, words, []string{""})...))
	for _, match := range completionLine.FindAllStringSubmatch(subcommands, -1) {
		maps.Copy(pages, helpPages(t, program, slices.Concat(words, match[1:])...))
	}
	return pages
}

// helpFlag is a flag as help shows it.
type helpFlag struct{ shorthand, name, valueType, usage string }

func flagsOn(page string) (flags []helpFlag) {
	for _, match := range flagLine.FindAllStringSubmatch(page, -1) {
		flags = append(flags, helpFlag{shorthand: match[1], name: match[2], valueType: match[3], usage: match[4]})
	}
	return flags
}

// commandLine has a line for each command of a program, each flag with its type, each shorthand and each default.
func commandLine(t *testing.T, program string) sets.Set[string] {
	items := sets.New[string]()
	for words, page := range helpPages(t, program) {
		name := strings.TrimSpace(filepath.Base(program) + " " + words)
		items.Insert(name)
		flags := flagsOn(page)
		if len(flags) == 0 {
			t.Errorf("found no flag, not even --help, in the help of %s:\n%s", name, page)
		}
		for _, f := range flags {
			items.Insert(strings.TrimSpace(name + " " + f.name + " " + f.valueType))
			if f.shorthand != "" {
				items.Insert(name + " " + f.shorthand + " for " + f.name)
			}
			if value := defaultValue.FindString(f.usage); value != "" {
				items.Insert(name + " " + f.name + " " + value)
			}
		}
	}
	return items
}

// loggingFlags returns those of klog's flags that the operator accepts. Its help hides them.
func loggingFlags(t *testing.T, operator string) sets.Set[string] {
	accepted, candidates := sets.New[string](), flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(candidates)
	candidates.VisitAll(func(f *flag.Flag) {
		if command(t, noCluster, operator, "start", "--"+f.Name+"="+f.DefValue, "--help").Run() == nil {
			accepted.Insert("--" + f.Name)
		}
	})
	return accepted
}
