package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

func dirWith(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func TestCommands(t *testing.T) {
	release, out := t.TempDir(), t.TempDir()+"/out"
	testenv.Must(t, manifests.Write(release, "1.0.0"))
	kubeconfig := dirWith(t, map[string]string{"config": `{apiVersion: v1, kind: Config, current-context: c,
		contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]}`}) + "/config"
	start := "start --release-image r.test/r:1 --kubeconfig " + kubeconfig
	flagsDir := func(name, value string) string {
		return start + " --listen= --flags-dir " + dirWith(t, map[string]string{name: value})
	}
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"version --v 4", 0, "ClusterVersionOperator v"},
		{"image postgres --payload-dir " + release, 0, "registry.example.com/"},
		{"image nothing --payload-dir " + release, 255, `no image called "nothing"`},
		{"image postgres --payload-dir " + t.TempDir(), 255, "release-metadata"},
		{"image", 1, "1 arg"},
		{"render --output-dir " + out, 1, "--release-image"},
		{"render --release-image r.test/r:1 --output-dir " + out + " --payload-dir " + release, 255, "bootstrap"},
		{"start", 1, "--release-image"},
		{start, 1, "--serving-cert-file"},
		{start + " --tls-min-version 1.3", 1, "--tls-min-version"},
		{flagsDir("mirror", "m.test"), 1, "/mirror: there is no flag"},
		{flagsDir("release-image", "r.test/r:2"), 1, "only on the command line"},
		{flagsDir("hypershift", "maybe"), 1, "/hypershift: invalid"},
	} {
		cmd := exec.Command(testenv.Daemon(t), strings.Fields(c.args)...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(output), c.want) {
			t.Errorf("%s: %s, want status %d and %q in:\n%s", c.args, cmd.ProcessState, c.status, c.want, output)
		}
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a render that failed has written something")
	}
}
