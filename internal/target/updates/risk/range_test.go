package risk

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestRangeOnTheServerThatTheSettingsName(t *testing.T) {
	// The server names its one series after the request's credentials, or replies with the query.
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if query := r.FormValue("query"); query != "up" {
			fmt.Fprint(w, query)
			return
		}
		fmt.Fprintf(w, `{"status":"success","data":{"resultType":"matrix","result":[{"metric":{"sent":%q},"values":[[1,"1"]]}]}}`, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	ca, token := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})), filepath.Join(t.TempDir(), "token")
	testenv.Must(t, os.WriteFile(token, []byte("sesame\n"), 0o600))
	flag, err := url.Parse(server.URL)
	testenv.Must(t, err)
	trusted := settings.Prometheus{URL: server.URL, CA: ca}
	for _, c := range []struct {
		chosen      settings.Prometheus
		query, want string
	}{
		{trusted, "up", `sent=""`},
		{settings.Prometheus{URL: server.URL, CA: ca, SendToken: true}, "up", `sent="Bearer sesame"`},
		{settings.Prometheus{URL: server.URL}, "up", "x509"},
		{settings.Prometheus{URL: server.URL, CA: "text"}, "up", "spec.prometheus.ca of UpdateSettings holds no PEM"},
		{settings.Prometheus{}, "up", "spec.prometheus.url of UpdateSettings can name another server"},
		{trusted, `{"status":"success","warnings":["a store is down"],"data":{"resultType":"matrix","result":[]}}`, "a warning: a store is down"},
		{trusted, `{"status":"success","data":{"resultType":"vector","result":[]}}`, "not that of a range query"},
		{trusted, `{"status":"success","data":{"resultType":"matrix","result":[null]}}`, "not that of a range query"},
	} {
		p := &Prometheus{URL: flag, CAFile: token, TokenFile: token, Chosen: func() settings.Prometheus { return c.chosen }}
		matrix, err := p.Range(t.Context(), c.query, time.Unix(1, 0), time.Unix(1, 0), time.Second)
		if got := fmt.Sprint(matrix, err); !strings.Contains(got, c.want) {
			t.Errorf("%s on %+v gives %s, want %q", c.query, c.chosen.URL, got, c.want)
		}
	}
}
