package pull

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

// guarded returns the transport that the registry client gets for a repository.
func (c Config) guarded(location string, next http.RoundTripper) http.RoundTripper {
	return egress.AllowPrivate(&guard{
		inner: next, registry: &url.URL{Host: hostOf(location)},
		insecure: matchAny(c.Insecure, location), configured: c.configured(location),
	})
}

func hostOf(location string) string {
	host, _, _ := strings.Cut(location, "/")
	return host
}

// configured reports whether a person has set up the registry of a repository. Any other may have
// been named by an update service, and must not lead the operator into the cluster's own network.
func (c Config) configured(location string) bool {
	host := hostOf(location)
	_, hasCA := c.RegistryCAs[host]
	return c.NamedByUser || hasCA || matchAny(c.Insecure, location) || slices.ContainsFunc(c.Mirrors, func(rule MirrorRule) bool {
		return slices.ContainsFunc(rule.Mirrors, func(mirror string) bool { return hostOf(mirror) == host })
	})
}

// guard refuses plain HTTP, which the registry client would otherwise try for any private address.
// It lets only a configured registry lead to a private address, and bounds the replies that are read whole.
type guard struct {
	inner                http.RoundTripper
	registry             *url.URL
	insecure, configured bool
}

func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	if !g.configured && egress.IsPrivate(req.URL.Host) && req.URL.Hostname() != g.registry.Hostname() {
		return nil, fmt.Errorf("the registry leads to the private address %s; to allow that, list it as a mirror, such as --mirrors=%s=%[2]s", req.URL.Host, g.registry.Host)
	}
	if req.URL.Scheme != "https" && !g.insecure && !egress.IsLoopback(req.URL.Host) {
		return nil, errors.New("plain HTTP is only for registries declared insecure")
	}
	resp, err := g.inner.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK || !strings.Contains(egress.FirstRequest(req).URL.Path, "/blobs/") {
		resp.Body = struct {
			io.Reader
			io.Closer
		}{egress.Limit(resp.Body, maxDocumentBytes), resp.Body}
	}
	return resp, nil
}
