package loglevel

import "testing"

func TestVerbosity(t *testing.T) {
	defer setVerbosity(verbosity())
	for level, want := range map[string]int{"Normal": 2, "Debug": 4, "Trace": 6, "TraceAll": 8, "": 2, "Unknown": 2} {
		c := &configuration{}
		c.Spec.Level = level
		if setVerbosity(c.verbosity()); verbosity() != want {
			t.Errorf("%q gave the verbosity %d, want %d", level, verbosity(), want)
		}
	}
}
