package sandboxtest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// CVOCommand returns a command that runs the plugin as the administrator.
func (c *Cluster) CVOCommand(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "kubectl-cvo"), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig())
	return cmd
}

// CVO runs the plugin, which must succeed, and returns its standard output and error.
func (c *Cluster) CVO(t testing.TB, args ...string) string {
	t.Helper()
	out, err := c.CVOCommand(t, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("kubectl cvo %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}
