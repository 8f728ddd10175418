package registryclient_test

import (
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ggcr "github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

func TestAPrivateRegistryWithItsOwnCertificate(t *testing.T) {
	inner := ggcr.New(ggcr.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "builder" || password != "made-up" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		inner.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	host, home := server.Listener.Addr().String(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("DOCKER_CONFIG", home)
	login := func(password string) {
		testenv.Must(t, os.WriteFile(filepath.Join(home, "config.json"), fmt.Appendf(nil, `{"auths": {%q: {"username": "builder", "password": %q}}}`, host, password), 0o600))
	}
	login("made-up")

	dir, tagged, client := t.TempDir(), host+"/release:1.0.0", registryclient.Client{Insecure: true}
	testenv.Must(t, manifests.Write(dir, "1.0.0"))
	image, err := registry.Image(dir)
	testenv.Must(t, err)
	ref, err := client.Parse(tagged)
	testenv.Must(t, err)
	testenv.Must(t, remote.Write(ref, image, client.Options(t.Context())...))
	pinned, err := client.Pin(t.Context(), tagged)
	testenv.Must(t, err)
	files, pulled, err := client.Payload(t.Context(), tagged)
	testenv.Must(t, err)
	if _, err := fs.Stat(files, "release-manifests/release-metadata"); err != nil || pulled != pinned {
		t.Errorf("pulled %s (%v), pinned %s", pulled, err, pinned)
	}

	if _, err := (registryclient.Client{}).Pin(t.Context(), tagged); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("without Insecure: %v", err)
	}
	login("mistyped")
	if _, _, err := client.Payload(t.Context(), tagged); err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "mistyped") {
		t.Errorf("with a wrong password: %v", err)
	}
}
