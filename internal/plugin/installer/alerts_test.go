package installer

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

func TestAlerts(t *testing.T) {
	rules, err := AlertRules()
	testenv.Must(t, err)
	cases, err := os.ReadFile("testdata/alerts.test.yaml")
	testenv.Must(t, err)
	runbooks, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "alerts.md"))
	testenv.Must(t, err)
	for _, match := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(string(rules), -1) {
		name := match[1]
		if !strings.Contains(string(runbooks), "\n## "+name+"\n") || !strings.Contains(string(rules), "alerts.md#"+strings.ToLower(name)+"\n") {
			t.Errorf("%s has no runbook", name)
		}
		if !strings.Contains(string(cases), `alertname="`+name+`"`) {
			t.Errorf("%s has no test", name)
		}
	}

	toolsDir, err := tools.Dir()
	testenv.Must(t, err)
	promtool := tools.Find(toolsDir).Promtool
	if promtool == "" {
		testenv.Missing(t, "promtool: put it on PATH, or run `make test` on Debian or Ubuntu")
	}
	dir := t.TempDir()
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "rules.yaml"), rules, 0o600))
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "test.yaml"), cases, 0o600))
	for _, args := range [][]string{{"check", "rules", "rules.yaml"}, {"test", "rules", "test.yaml"}} {
		cmd := exec.CommandContext(t.Context(), promtool, args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v\n%s", args[0], err, out)
		}
	}
}
