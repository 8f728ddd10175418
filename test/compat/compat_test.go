// Package compat checks the promises of docs/compatibility.md against the last release, which it
// builds from git history.
package compat

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
)

// TestLastRelease is one test so that its parts share the builds.
func TestLastRelease(t *testing.T) {
	released, today := buildLastRelease(t), buildToday(t)
	for name, test := range map[string]func(t *testing.T, released, today *build){
		"flags":       testFlags,
		"exports":     testExports,
		"json types":  testJSONTypes,
		"annotations": testAnnotations,
		"self-update": testSelfUpdate,
		"restart":     testRestart,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, released, today)
		})
	}
}

// stillThere fails the test for each of the last release's items that today's code lacks.
func stillThere(t *testing.T, what string, released, today sets.Set[string]) {
	t.Helper()
	if released.Len() == 0 {
		t.Fatalf("found no %s in the last release", what)
	}
	if gone := released.Difference(today); gone.Len() > 0 {
		t.Errorf("since the last release, these %s have gone or changed:\n%s", what, lines(gone))
	}
	t.Logf("compared %d %s", released.Len(), what)
}

func lines(items sets.Set[string]) string { return strings.Join(sets.List(items), "\n") }
