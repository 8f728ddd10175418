package tools_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/tools"
)

// TestWithoutCondaEnvtestDownloads serves an archive of scripts that run the real programs.
func TestWithoutCondaEnvtestDownloads(t *testing.T) {
	have := testenv.Tools(t)
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	for name, command := range map[string]string{
		"etcd":           process.Quote(have.Etcd),
		"kube-apiserver": process.Quote(have.APIServer) + " --advertise-address=127.0.0.1 --endpoint-reconciler-type=none",
		"kubectl":        "true",
	} {
		script := "#!/bin/sh\nexec " + command + ` "$@"` + "\n"
		testenv.Must(t, files.WriteHeader(&tar.Header{Name: "controller-tools/envtest/" + name, Mode: 0o755, Size: int64(len(script))}))
		_, err := io.WriteString(files, script)
		testenv.Must(t, err)
	}
	testenv.Must(t, files.Close())
	testenv.Must(t, zipped.Close())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/archive" {
			_, _ = w.Write(archive.Bytes())
			return
		}
		fmt.Fprintf(w, "releases:\n  v1.34.1:\n    envtest-v1.34.1-%s-%s.tar.gz:\n      hash: %x\n      selfLink: http://%s/archive\n",
			runtime.GOOS, runtime.GOARCH, sha512.Sum512(archive.Bytes()), r.Host)
	}))
	defer server.Close()
	t.Setenv("KUBEBUILDER_ASSETS", "")
	t.Setenv("PATH", t.TempDir())

	dir := t.TempDir()
	set, err := tools.Installer{Dir: dir, Log: io.Discard, IndexURL: server.URL}.Ensure(t.Context())
	testenv.Must(t, err)
	if _, err := os.Stat(set.APIServer); err != nil || set.Etcd != filepath.Join(dir, "envtest", "etcd") || set.OC != "" {
		t.Errorf("got %+v (%v)", set, err)
	}
}
