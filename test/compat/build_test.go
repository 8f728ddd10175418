package compat

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// The names of the two builds.
const (
	releasedName = "released"
	todayName    = "today"
)

// build is one version of the project: its source tree and its two programs.
type build struct {
	name             string
	root             string
	operator, plugin string
	// packages type-checks the source, once.
	packages func() ([]sourcePackage, error)
}

func newBuild(name, root, operator, plugin string) *build {
	return &build{
		name: name, root: root, operator: operator, plugin: plugin,
		packages: sync.OnceValues(func() ([]sourcePackage, error) { return loadPackages(root) }),
	}
}

func buildToday(t *testing.T) *build {
	return newBuild(todayName, testenv.Root(t), testenv.Daemon(t), testenv.Program(t, "kubectl-cvo"))
}

// buildLastRelease builds the commit that docs/compatibility.md names. Its version is that commit's
// name, so that its log cannot be mistaken for that of today's operator.
func buildLastRelease(t *testing.T) *build {
	checkout, root := testenv.Root(t), t.TempDir()
	commit := findInFile(t, filepath.Join(checkout, "docs", "compatibility.md"), "The last release is commit `([0-9a-f]{7,40})`")
	if out, err := exec.Command("git", "-C", checkout, "cat-file", "-e", commit+"^{commit}").CombinedOutput(); err != nil {
		testenv.Missing(t, "commit "+commit+": use a clone with its whole history ("+strings.TrimSpace(err.Error()+" "+string(out))+")")
	}
	archive := filepath.Join(t.TempDir(), "source.tar")
	run(t, exec.Command("git", "-C", checkout, "archive", "--output", archive, commit))
	run(t, exec.Command("tar", "-xf", archive, "-C", root))

	// With -trimpath, a vendored package that has not changed comes from the build cache.
	versionVariable := findInFile(t, filepath.Join(root, "Makefile"), `-X (\S+)=\$\(VERSION\)`)
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X "+versionVariable+"=released-"+commit, "-o", "bin/", "./cmd/...", "./hack/image")
	cmd.Dir = root
	run(t, cmd)
	return newBuild(releasedName, root, filepath.Join(root, "bin", "cluster-version-operator"), filepath.Join(root, "bin", "kubectl-cvo"))
}

// findInFile returns what the first group of a pattern matches in a file.
func findInFile(t *testing.T, file, pattern string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	testenv.Must(t, err)
	match := regexp.MustCompile(pattern).FindSubmatch(content)
	if match == nil {
		t.Fatalf("nothing in %s matches %s", file, pattern)
	}
	return string(match[1])
}

// noCluster is the kubeconfig for a command that needs no cluster.
const noCluster = os.DevNull

// command returns a command that sees the given kubeconfig, and none of the user's logins or proxies.
func command(t *testing.T, kubeconfig, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = []string{"KUBECONFIG=" + kubeconfig, "HOME=" + t.TempDir()}
	return cmd
}

// run returns the standard output of a command, which must succeed.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// cvo runs the build's plugin, which must succeed, and returns its standard output.
func (b *build) cvo(t *testing.T, kubeconfig string, args ...string) string {
	t.Helper()
	return run(t, command(t, kubeconfig, b.plugin, args...))
}
