package risk

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

// transport carries one request to Prometheus. It adds the token, and limits the reply's size.
type transport struct {
	next *http.Transport
	// authorization is the header's value, or empty.
	authorization string
	// status is that of the reply, or 0 if there was none.
	status int
}

func (p *Prometheus) newTransport(ctx context.Context) (*transport, error) {
	t := &transport{next: &http.Transport{DisableKeepAlives: true, TLSHandshakeTimeout: egress.DefaultTimeout, TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}}}
	if p.Address != nil {
		ip, err := p.Address(ctx)
		if err != nil {
			return nil, err
		}
		t.next.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			_, port, _ := net.SplitHostPort(address)
			return (&net.Dialer{Timeout: egress.DefaultTimeout}).DialContext(ctx, network, net.JoinHostPort(ip, port))
		}
	}
	if p.URL.Scheme != "https" {
		return t, nil
	}
	if p.CAFile != "" || p.ca != "" {
		bundle, source := []byte(p.ca), "spec.prometheus.ca of UpdateSettings"
		if p.CAFile != "" {
			var err error
			if bundle, err = text.ReadFile(p.CAFile); err != nil {
				return nil, fmt.Errorf("--metrics-ca-bundle-file: %w", err)
			}
			source = "--metrics-ca-bundle-file: " + p.CAFile
		}
		t.next.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !t.next.TLSClientConfig.RootCAs.AppendCertsFromPEM(bundle) {
			return nil, fmt.Errorf("%s holds no PEM certificate", source)
		}
	}
	if p.TokenFile != "" {
		token, err := text.ReadFile(p.TokenFile)
		if err != nil {
			return nil, fmt.Errorf("--metrics-token-file: %w", err)
		}
		t.authorization = "Bearer " + strings.TrimSpace(string(token))
	}
	return t, nil
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if request.Method == http.MethodPost {
		// The library posts its queries, for which an authorizing proxy demands the right to create.
		form, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		request.Method, request.URL.RawQuery = http.MethodGet, string(form)
		request.Body, request.GetBody, request.ContentLength = nil, nil, 0
		request.Header.Del("Content-Type")
	}
	if t.authorization != "" {
		request.Header.Set("Authorization", t.authorization)
	}
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	t.status = response.StatusCode
	response.Body = struct {
		io.Reader
		io.Closer
	}{egress.Limit(response.Body, maxReplyBytes), response.Body}
	return response, nil
}
