// Package tools finds, and if need be installs, the programs that the sandbox and the tests run.
package tools

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const moduleLine = "module github.com/clusterversionoperator/cluster-version-operator\n"

// Set holds the path of each program. A path is empty if the program was not found.
type Set struct {
	Etcd              string
	APIServer         string
	ControllerManager string
	OC                string
	Prometheus        string
	Promtool          string
}

// HasControlPlane reports whether the set is enough to start a control plane.
func (s Set) HasControlPlane() bool { return s.Etcd != "" && s.APIServer != "" }

// Checkout returns the root of the source checkout that holds the working directory, if there is one.
func Checkout() (string, bool) {
	dir, err := os.Getwd()
	if err != nil {
		return "", false
	}
	for {
		mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if err == nil && bytes.Contains(bytes.ReplaceAll(mod, []byte("\r"), nil), []byte(moduleLine)) {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// Dir returns where programs are installed: .tools in a checkout, otherwise the user's cache.
func Dir() (string, error) {
	if root, ok := Checkout(); ok {
		return filepath.Join(root, ".tools"), nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding a place for etcd and kube-apiserver: %w", err)
	}
	return filepath.Join(cache, "kubectl-cvo", "tools"), nil
}

// Find looks for each program in $KUBEBUILDER_ASSETS, then on PATH, then among those installed in dir.
func Find(dir string) Set {
	find := func(name string) string {
		var candidates []string
		if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
			candidates = append(candidates, filepath.Join(assets, name))
		}
		candidates = append(candidates, name, filepath.Join(dir, condaDir, "bin", name), filepath.Join(dir, envtestDir, name),
			filepath.Join(dir, prometheusDir, "bin", name))
		for _, candidate := range candidates {
			if path, err := exec.LookPath(candidate); err == nil {
				if path, err = filepath.Abs(path); err == nil {
					return path
				}
			}
		}
		return ""
	}
	return Set{
		Etcd:              find("etcd"),
		APIServer:         find("kube-apiserver"),
		ControllerManager: find("kube-controller-manager"),
		OC:                find("oc"),
		Prometheus:        find("prometheus"),
		Promtool:          find("promtool"),
	}
}
