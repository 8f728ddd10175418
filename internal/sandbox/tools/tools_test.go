package tools

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func script(t *testing.T, dir, name, body string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// isolate returns an installer that sees only two empty directories: the assets and PATH.
func isolate(t *testing.T) (i Installer, assets, path string) {
	index := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(index.Close)
	assets, path = t.TempDir(), t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	t.Setenv("PATH", path)
	return Installer{Dir: t.TempDir(), Log: io.Discard, IndexURL: index.URL}, assets, path
}

func TestOnlyWhatIsMissingIsInstalled(t *testing.T) {
	installer, assets, path := isolate(t)
	etcd := script(t, assets, "etcd", "")
	script(t, path, "etcd", "")
	server := script(t, path, "kube-apiserver", "")
	// The installed oc records what was asked for.
	script(t, path, "mamba", `PATH=/bin:/usr/bin; mkdir -p "$5/bin"; echo "$@" >"$5/bin/oc"; chmod +x "$5/bin/oc"`)

	set, err := installer.Ensure(t.Context())
	if want := (Set{Etcd: etcd, APIServer: server, OC: filepath.Join(installer.Dir, "conda/bin/oc")}); err != nil || set != want {
		t.Fatalf("got %+v, %v; want %+v", set, err, want)
	}
	if asked, _ := os.ReadFile(set.OC); !strings.HasSuffix(string(asked), "conda-forge "+ocPackage+"\n") {
		t.Errorf("mamba was asked to %s", asked)
	}
}

func TestEachFailureIsReported(t *testing.T) {
	installer, _, path := isolate(t)
	script(t, path, "conda", "echo the disk is full; exit 1")
	_, err := installer.Ensure(t.Context())
	for _, want := range []string{"KUBEBUILDER_ASSETS", "the disk is full", "envtest:"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want it to mention %q", err, want)
		}
	}
}

func TestDirOutsideACheckoutIsInTheCache(t *testing.T) {
	if dir, err := Dir(); err != nil || filepath.Base(dir) != ".tools" {
		t.Errorf("in the checkout: got %q, %v", dir, err)
	}
	t.Chdir(t.TempDir())
	cache, _ := os.UserCacheDir()
	if dir, err := Dir(); err != nil || dir != filepath.Join(cache, "kubectl-cvo", "tools") {
		t.Errorf("outside: got %q, %v", dir, err)
	}
}
