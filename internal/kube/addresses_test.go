package kube_test

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// echo starts a server that answers with its name and the request's body, and breaks off a request for /lost.
func echo(t *testing.T, name string, certificates ...tls.Certificate) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/lost" && name == "first" {
			panic(http.ErrAbortHandler)
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = io.WriteString(w, name+" "+string(body))
	}))
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: certificates}, log.New(io.Discard, "", 0)
	server.Config.SetKeepAlivesEnabled(false)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func TestPreferAddresses(t *testing.T) {
	gone, first, second, usual := echo(t, "gone"), echo(t, "first"), echo(t, "second"), echo(t, "usual")
	stranger := echo(t, "stranger", testenv.NewCertificate(t, "stranger", nil).Certificate)
	gone.Close()
	config := &rest.Config{Host: usual.URL, TLSClientConfig: rest.TLSClientConfig{CAData: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: usual.Certificate().Raw})}}
	var addresses []string
	for _, server := range []*httptest.Server{gone, stranger, first, second} {
		addresses = append(addresses, server.Listener.Addr().String())
	}
	testenv.Must(t, kube.PreferAddresses(config, addresses))
	client, err := rest.HTTPClientFor(config)
	testenv.Must(t, err)
	expect := func(when, path, want string) {
		t.Helper()
		got := "an error"
		if response, err := client.Post(usual.URL+path, "text/plain", strings.NewReader("body")); err == nil {
			answer, _ := io.ReadAll(response.Body)
			testenv.Must(t, response.Body.Close())
			got = string(answer)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
	expect("past a closed port and a wrong certificate", "/", "first body")
	expect("a request that may have been carried out is not repeated", "/lost", "an error")
	expect("after that failure", "/", "second body")
	second.Close()
	expect("with the list out of date", "/", "usual body")
	first.Close()
	usual.Close()
	expect("with no server", "/", "an error")
}

func TestParseAddresses(t *testing.T) {
	for address, good := range map[string]bool{
		"192.0.2.1:6443": true, "[2001:db8::1]:443": true, " api.test:1": true,
		"": false, "api.test": false, ":6443": false, "api.test:": false, "api.test:99999": false, "2001:db8::1": false,
		"https://api.test:6443": false, "me:secret@api.test:6443": false, "api.test:6443/path": false, "api.test:0": false,
	} {
		if _, err := kube.ParseAddresses([]string{address}); (err == nil) != good || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", address, err)
		}
	}
}
