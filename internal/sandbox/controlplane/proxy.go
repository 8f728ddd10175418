package controlplane

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"k8s.io/client-go/rest"
)

// StartProxy starts a server in front of the API server, and writes a kubeconfig with which a user
// goes through it. wrap is given the handler that forwards requests, and returns the one to serve.
func (c *ControlPlane) StartProxy(user User, kubeconfig string, wrap func(forward http.Handler) http.Handler) (stop func(), err error) {
	config := c.Config(user)
	target, urlErr := url.Parse(config.Host)
	transport, transportErr := rest.TransportFor(config)
	if err := errors.Join(urlErr, transportErr); err != nil {
		return nil, err
	}
	quiet := log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(wrap(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport, FlushInterval: -1, ErrorLog: quiet,
	}))
	server.EnableHTTP2, server.Config.ErrorLog = true, quiet
	server.StartTLS()
	stop = func() {
		server.CloseClientConnections()
		server.Close()
	}
	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := WriteKubeconfig(kubeconfig, &rest.Config{Host: server.URL, BearerToken: config.BearerToken, TLSClientConfig: rest.TLSClientConfig{CAData: ca}}); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}
