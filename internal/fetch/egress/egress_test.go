package egress

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestProxy(t *testing.T) {
	t.Setenv("HTTPS_PROXY", "http://environment.test")
	cfg := Config{HTTPProxy: "http://plain.test", HTTPSProxy: "http://secure.test", NoProxy: ".inside.test, 10.0.0.0/8"}
	for target, want := range map[string]string{
		"http://outside.test": "http://plain.test", "https://outside.test": "http://secure.test",
		"https://updates.inside.test": "<nil>", "https://10.1.2.3:5000": "<nil>",
	} {
		u, _ := url.Parse(target)
		if got, err := cfg.Proxy(u); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v, want %s", target, got, err, want)
		}
		if got, _ := (Config{}).Proxy(u); got != nil {
			t.Errorf("%s: got the proxy %s from the environment", target, got)
		}
	}
}

func TestRoots(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	ca := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	get := func(cfg Config) error {
		transport, err := cfg.Transport()
		if err != nil {
			return err
		}
		defer transport.Close()
		resp, err := (&http.Client{Transport: transport}).Get(server.URL)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}
	for cfg, want := range map[Config]string{
		{}:          "unknown authority",
		{Roots: ca}: "<nil>",
		{ExtraRoots: "\ufeff" + strings.ReplaceAll(ca, "\n", "\r\n")}: "<nil>",
		{Roots: "junk"}: "holds no PEM certificate",
	} {
		if got := fmt.Sprint(get(cfg)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
