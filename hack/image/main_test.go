package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/node"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestImage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the operator's image needs a Linux program")
	}
	program, dir := testenv.Daemon(t), t.TempDir()
	base, err := node.Base([]string{"sh", "cp", "mkdir", "mv", "rm"}, program)
	testenv.Must(t, err)
	baseFile, err := write(base, filepath.Join(dir, "base.tar"))
	testenv.Must(t, err)
	r, err := registry.Start()
	testenv.Must(t, err)
	defer r.Close()

	testenv.Must(t, run(baseFile, program, runtime.GOARCH, r.Host+"/operator:test"))
	image, err := read(r.Host+"/operator:test", runtime.GOARCH)
	testenv.Must(t, err)
	if config, err := image.ConfigFile(); err != nil || strings.Join(config.Config.Entrypoint, " ") != operatorimage.Entrypoint {
		t.Errorf("the configuration is %v, error %v", config, err)
	}
	if err := run(baseFile, "main.go", runtime.GOARCH, dir+"/bad.tar"); err == nil || !strings.Contains(err.Error(), "main.go: it is not a Linux program") {
		t.Errorf("a source file as the program gives the error %v", err)
	}

	root := t.TempDir()
	testenv.Must(t, node.Unpack(image, root))
	if _, err := os.Stat(filepath.Join(root, "bootstrap", "bootstrap-pod.yaml")); err != nil {
		t.Error(err)
	}
	if !node.CanConfine() {
		t.Skip("running the image needs root or user namespaces")
	}
	// The first half is what upstream's download pod does in the image of a target.
	script := "rm -fR out && mkdir tmp && cp -r /manifests tmp/ && mv tmp out && echo out/manifests/* && cluster-version-operator version"
	cmd := &exec.Cmd{Path: "/bin/sh", Args: []string{"sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"}}
	node.Confine(cmd, root, 0)
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "_deployment.yaml") || !strings.Contains(string(out), "\nClusterVersionOperator v") {
		t.Errorf("in the image: %v\n%s", err, out)
	}
}
