package risk

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPrometheusThroughAService(t *testing.T) {
	const query = `sum(up{a="b&c"}) + 1`
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer token" || r.URL.Path != "/base/api/v1/query" || r.FormValue("namespace") != "n" || r.FormValue("query") != query {
			http.Error(w, "no", http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, `{"status":"success","data":{"resultType":"vector","result":[{"value":[1,"1"]}]}}`)
	}))
	defer server.Close()
	// The server does not listen on the URL's host, but its certificate names it.
	base, _ := url.Parse(strings.Replace(server.URL, "127.0.0.1", "[::1]", 1) + "/base?namespace=n")
	p := Prometheus{
		URL: base, CAFile: filepath.Join(t.TempDir(), "ca"), TokenFile: filepath.Join(t.TempDir(), "token"),
		Address: func(context.Context) (string, error) { return "127.0.0.1", nil },
	}
	for _, step := range []struct{ file, content, want string }{
		{p.CAFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})), "--metrics-token-file"},
		{p.TokenFile, "old", "answered 403"},
		{p.TokenFile, "token\r\n", "true <nil>"},
	} {
		if err := os.WriteFile(step.file, []byte(step.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(p.Matches(t.Context(), query)); !strings.Contains(got, step.want) {
			t.Errorf("got %s, want %s", got, step.want)
		}
	}
}
