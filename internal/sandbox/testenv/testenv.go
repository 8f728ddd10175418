// Package testenv gives tests what they need from the machine, or skips them with the reason.
package testenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

// Timeout bounds a wait for something that should happen promptly, even on a busy machine.
const Timeout = time.Minute

// Missing skips the test for want of something, or fails it when CI=true.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI=true, but this test lacks %s", what)
	}
	skip(t, what)
}

// skip also records the skip in $TESTENV_SKIPS, which `make test` prints at its end.
func skip(t testing.TB, what string) {
	t.Helper()
	line := fmt.Sprintf("SKIPPED: %s lacks %s", t.Name(), what)
	if f, err := os.OpenFile(os.Getenv("TESTENV_SKIPS"), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		fmt.Fprintln(f, line)
		_ = f.Close()
	}
	t.Skip(line)
}

// Root returns the root of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	root, ok := tools.Checkout()
	if !ok {
		t.Fatal("the working directory is outside the checkout")
	}
	return root
}

// Tools returns the installed programs, among which are etcd and kube-apiserver.
func Tools(t testing.TB) tools.Set {
	t.Helper()
	dir, err := tools.Dir()
	Must(t, err)
	set := tools.Find(dir)
	if !set.HasControlPlane() {
		Missing(t, "etcd and kube-apiserver: run `make tools` or set KUBEBUILDER_ASSETS")
	}
	return set
}

// OC returns the path of the real oc.
func OC(t testing.TB) string {
	t.Helper()
	oc := Tools(t).OC
	if oc == "" {
		Missing(t, "oc: put it on PATH, or install micromamba and run `make tools`")
	}
	return oc
}

// Prometheus returns the path of the real Prometheus.
func Prometheus(t testing.TB) string {
	t.Helper()
	dir, err := tools.Dir()
	Must(t, err)
	prometheus := tools.Find(dir).Prometheus
	if prometheus == "" {
		Missing(t, "prometheus: put it on PATH, or install micromamba and run `make tools`")
	}
	return prometheus
}

// Release returns the path of an entry of ../shared/releases, such as "openshift-4.19".
func Release(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", "releases", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, path)
	}
	return path
}

// Upstream returns the path of upstream's operator. Without one the test is skipped, also in CI.
func Upstream(t testing.TB) string {
	t.Helper()
	path := os.Getenv("UPSTREAM_CVO")
	if path == "" {
		skip(t, "upstream's cluster-version-operator: set UPSTREAM_CVO to its path")
	}
	return path
}

// Program brings cmd/<name> up to date in bin/ and returns its path there.
func Program(t testing.TB, name string) string {
	t.Helper()
	root := Root(t)
	path := filepath.Join(root, "bin", name)
	unlock, err := process.Lock(filepath.Join(root, "bin", ".lock"))
	Must(t, err)
	defer unlock()
	// The environment remembers that this test process has done it, so it is done once.
	built := "TESTENV_BUILT_" + name
	if os.Getenv(built) == path {
		return path
	}
	cmd := exec.Command("go", "build", "-trimpath", "-o", path, "./cmd/"+name)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", name, err, out)
	}
	Must(t, os.Setenv(built, path))
	return path
}

// Daemon returns the path of an up-to-date cluster-version-operator.
func Daemon(t testing.TB) string {
	t.Helper()
	return Program(t, "cluster-version-operator")
}

// ControlPlane starts a bare control plane that lasts until the test ends.
func ControlPlane(t testing.TB, apiServerFlags ...string) *controlplane.ControlPlane {
	t.Helper()
	plane, err := controlplane.Start(context.Background(), controlplane.Options{Tools: Tools(t), APIServerFlags: apiServerFlags})
	Must(t, err)
	t.Cleanup(func() {
		if err := plane.Stop(); err != nil {
			t.Errorf("stopping the control plane: %v", err)
		}
	})
	return plane
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually calls check until it returns nil. After Timeout it ends the test with the last error.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	EventuallyWithin(t, Timeout, check)
}

// EventuallyWithin is Eventually with another time limit.
func EventuallyWithin(t testing.TB, limit time.Duration, check func() error) {
	t.Helper()
	deadline := time.Now().Add(limit)
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, 200*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("still not so after %s: %v", limit, err)
		}
		time.Sleep(pause)
	}
}

// Consistently calls check throughout a period, and ends the test at its first error. It is for
// showing that something does not happen.
func Consistently(t testing.TB, period time.Duration, check func() error) {
	t.Helper()
	for deadline := time.Now().Add(period); time.Now().Before(deadline); time.Sleep(period / 10) {
		Must(t, check())
	}
	Must(t, check())
}
