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
	"slices"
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

// replying returns a Prometheus, on plain HTTP, that gives every request the same reply.
func replying(t *testing.T, status int, body string) *Prometheus {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.Header.Get("Authorization") != "" || r.URL.Path == "/elsewhere" {
			t.Errorf("got %s %s with the authorization %q", r.Method, r.URL, r.Header.Get("Authorization"))
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	address, _ := url.Parse(server.URL)
	return &Prometheus{URL: address, TokenFile: "not read without HTTPS"}
}

func TestMatches(t *testing.T) {
	result := func(kind, result string) string {
		return fmt.Sprintf(`{"status":"success","data":{"resultType":%q,"result":%s}}`, kind, result)
	}
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, result("vector", `[{"value":[1,"0"]}]`), "false <nil>"},
		{200, result("vector", `[{"value":[1,"1"]}]`), "true <nil>"},
		{200, result("vector", `[{"value":[1,"2"]}]`), "gave 2 instead of 0 or 1"},
		{200, result("vector", `[{"value":[1,"NaN"]}]`), "gave NaN instead of 0 or 1"},
		{200, result("vector", `[]`), "0 samples"},
		{200, result("vector", `[{"value":[1,"0"]},{"value":[1,"0"]}]`), "2 samples"},
		{200, result("vector", `[{"metric":{}}]`), "instead of 0 or 1"},
		{200, result("vector", `[null]`), "instead of 0 or 1"},
		{200, result("vector", `[{"histogram":[1,{"count":"1","sum":"1"}]}]`), "instead of 0 or 1"},
		{200, result("scalar", `[1,"1"]`), `"scalar" result instead of a vector`},
		{200, result("string", `[1,"1"]`), "string"},
		{200, `{"status":"success","data":null}`, "false "},
		{200, "<html>", "answered 200: not a reply of the Prometheus API"},
		{200, strings.Repeat(" ", maxReplyBytes+1), "larger than the limit of 8 MiB"},
		{302, "", "answered 302"},
		{400, `{"status":"error","errorType":"bad_data","error":"parse error"}`, "answered 400: parse error"},
		{503, `{"status":"error","errorType":"timeout","error":"query timed out"}`, "answered 503: query timed out"},
		{502, "<html>", "answered 502: not a reply of the Prometheus API"},
	} {
		got := fmt.Sprint(replying(t, c.status, c.body).Matches(t.Context(), "up"))
		if !strings.Contains(got, c.want) || strings.HasSuffix(got, "<nil>") != strings.HasSuffix(c.want, "<nil>") {
			t.Errorf("%d %.100s: got %s, want %s", c.status, c.body, got, c.want)
		}
	}
}

func TestAnErrorHidesThePassword(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hunter2" {
			t.Errorf("the password is %q", password)
		}
		panic(http.ErrAbortHandler)
	}))
	defer server.Close()
	address, _ := url.Parse(server.URL + "?key=hunter2")
	address.User = url.UserPassword("user", "hunter2")
	if _, err := (&Prometheus{URL: address}).Matches(t.Context(), "up"); err == nil || !strings.HasPrefix(err.Error(), "asking "+address.Host) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAlerts(t *testing.T) {
	got, err := replying(t, 200, `{"status":"success","data":{"alerts":[
		{"state":"firing","labels":{"alertname":"KubeNodeNotReady"},"annotations":{"summary":"Node b.","runbook_url":"not a URL"}},
		{"state":"firing","labels":{"alertname":"KubeNodeNotReady"},"annotations":{"summary":"Node a.","runbook_url":"https://runbook.test/a"}},
		{"state":"firing","labels":{"alertname":"Critical","severity":"critical"},"activeAt":"2026-01-02T03:04:05.6Z","value":"1e+00"},
		{"state":"pending","labels":{"alertname":"Pending","severity":"critical"}},
		{"state":"firing","labels":{"alertname":"Mild","severity":"warning"}}]}}`).Alerts(t.Context())
	want := []Local{
		{Name: "Critical", Alert: true, Message: "The alert Critical is firing."},
		{Name: "KubeNodeNotReady", Alert: true, Message: "The alert KubeNodeNotReady is firing. Node a.", URL: "https://runbook.test/a"},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := replying(t, 200, `{}`).Alerts(t.Context()); err == nil {
		t.Error("an empty reply passed for no alerts")
	}
}
