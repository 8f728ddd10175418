package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/testenv"
)

// TestTheReleasesPage runs the commands of docs/releases.md, but for the first block, which sets variables.
func TestTheReleasesPage(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Join(testenv.Root(t), ".tools", "gnupg", "bin"))
	if _, err := exec.LookPath("gpg"); err != nil {
		testenv.Missing(t, "gpg: put it on PATH, or install micromamba and run `make test`")
	}
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "releases.md"))
	testenv.Must(t, err)
	blocks := map[string][]string{}
	for _, match := range regexp.MustCompile("(?s)```(sh|text)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		blocks[match[1]] = append(blocks[match[1]], match[2])
	}

	c := sandboxtest.New(t, sandbox.Options{InCluster: true})
	for _, app := range []string{"store:v3.1.0", "store:v3.2.0", "shop:v1.4.2"} {
		image, err := random.Image(16, 1)
		testenv.Must(t, err)
		ref, err := name.ParseReference(c.Registry.Host + "/apps/" + app)
		testenv.Must(t, err)
		testenv.Must(t, remote.Write(ref, image))
	}
	home, bin := t.TempDir(), t.TempDir()
	testenv.Must(t, os.Symlink(testenv.OC(t), filepath.Join(bin, "kubectl"))) // Under that name, oc is kubectl.
	testenv.Must(t, os.Symlink(testenv.Program(t, "kubectl-cvo"), filepath.Join(bin, "kubectl-cvo")))
	script := "trap 'gpgconf --kill all' EXIT\n" + strings.Join(blocks["sh"][1:], "\n")
	cmd := exec.CommandContext(t.Context(), "bash", "-euxo", "pipefail", "-c", script)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + home, "GNUPGHOME=" + home, "KUBECONFIG=" + c.Kubeconfig(),
		"RELEASES=" + c.Registry.Host + "/platform/release", "OPERATOR=" + c.OperatorImage, "APPS=" + c.Registry.Host + "/apps",
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for line := range strings.Lines(blocks["text"][0]) {
		if !strings.Contains(string(out), "\n"+strings.TrimSpace(line)) {
			t.Errorf("the page shows %q, but the output is:\n%s", line, out)
		}
	}
	if history := c.Get(t).Status.History; len(history) != 2 || !history[0].Verified || history[0].AcceptedRisks != "" {
		t.Errorf("want a verified update, got %+v", history)
	}
}
