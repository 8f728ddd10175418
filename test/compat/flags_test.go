package compat

import (
	"flag"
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
	commandList = regexp.MustCompile(`(?m)^(?:[\w ]+ Commands):\n((?:  .*\n?)+)`)
	flagList    = regexp.MustCompile(`(?m)^(?:[\w ]+ )?Flags:\n((?:  .*\n?)+)`)
	// flagLine matches a flag's shorthand, name and type. A boolean flag shows no type.
	flagLine = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\S+))?  +(.*)`)
)

// helpPages returns the help of a command and of all those below it, by the words that select each.
func helpPages(t *testing.T, program string, words ...string) map[string]string {
	page := run(t, command(t, noCluster, program, slices.Concat(words, []string{"--help"})...))
	pages := map[string]string{strings.Join(words, " "): page}
	for _, list := range commandList.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(list[1]) {
			for name, page := range helpPages(t, program, slices.Concat(words, strings.Fields(line)[:1])...) {
				pages[name] = page
			}
		}
	}
	return pages
}

// helpFlag is a flag as help shows it.
type helpFlag struct{ shorthand, name, valueType, usage string }

func flagsOn(page string) (flags []helpFlag) {
	for _, list := range flagList.FindAllStringSubmatch(page, -1) {
		for _, match := range flagLine.FindAllStringSubmatch(list[1], -1) {
			flags = append(flags, helpFlag{shorthand: match[1], name: match[2], valueType: match[3], usage: match[4]})
		}
	}
	return flags
}

// commandLine has a line for each command of a program, each flag with its type, and each shorthand.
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
