package testenv

import (
	"flag"
	"runtime"
	"strconv"
	"testing"
)

// RunTwoPerCore is the TestMain of a package whose tests spend at least half of their time waiting for
// other programs. It doubles the default of -parallel, and then runs them.
func RunTwoPerCore(m *testing.M) {
	if err := flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))); err != nil {
		panic(err) // Package testing has defined the flag.
	}
	m.Run()
}
