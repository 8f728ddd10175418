package registryclient_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/random"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestATokenServerAtAnotherAddress(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	storage, err := registry.Start()
	testenv.Must(t, err)
	defer storage.Close()
	image, err := random.Image(16, 1)
	testenv.Must(t, err)
	pushed, err := storage.PushImage(t.Context(), image)
	testenv.Must(t, err)
	testenv.Must(t, storage.Tag(t.Context(), pushed, "x"))
	tokens := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"token":"granted"}`) }))
	defer tokens.Close()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer granted" {
			http.Redirect(w, r, "http://"+storage.Host+r.URL.Path, http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("WWW-Authenticate", `Bearer realm="`+tokens.URL+`"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer front.Close()

	tag := strings.Replace(storage.Repository(), storage.Host, front.Listener.Addr().String(), 1) + ":x"
	_, err = registryclient.Client{}.Pin(t.Context(), tag)
	testenv.Must(t, err)
	_, _, err = registryclient.Client{}.Pull(t.Context(), tag, "")
	testenv.Must(t, err)
}
