package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

var profileAnnotation = regexp.MustCompile(`(?m)^ +include\.release\.openshift\.io/.*\n`)

// projectSources turns a payload back into what kustomize printed for each of its projects: one
// file in one folder, with no profile annotations and no ClusterOperator.
func projectSources(t *testing.T, payload string, projects ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, project := range projects {
		files, err := filepath.Glob(filepath.Join(testenv.Release(t, payload), "release-manifests", "0000_[34]0_"+project+"_*.yaml"))
		testenv.Must(t, err)
		var documents []string
		for _, file := range files {
			text, err := os.ReadFile(file)
			testenv.Must(t, err)
			documents = append(documents, profileAnnotation.ReplaceAllString(string(text), ""))
		}
		testenv.Must(t, os.Mkdir(filepath.Join(dir, project), 0o755))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, project, "all.yaml"), []byte(strings.Join(documents, "---\n")), 0o644))
	}
	return dir
}

// buildRelease runs `kubectl cvo release new` with a release file, and returns the payload's directory.
func buildRelease(t *testing.T, sources, releaseFile string) string {
	t.Helper()
	testenv.Must(t, os.WriteFile(filepath.Join(sources, "release.yaml"), []byte(releaseFile), 0o644))
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), testenv.Program(t, "kubectl-cvo"), "release", "new", sources, "--to-dir", dir).CombinedOutput(); err != nil {
		t.Fatalf("release new: %v\n%s", err, out)
	}
	return dir
}
