// Package egress builds the HTTP transport for everything that the operator
// fetches from outside the cluster, so that the update service, signature
// stores, registries and their token endpoints share one proxy and trust
// configuration.
package egress

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// DefaultTimeout is how long a server may stay silent unless Config says otherwise.
const DefaultTimeout = 30 * time.Second

// Config says how to reach servers outside the cluster. The zero value
// connects directly and trusts the system's roots; the proxy variables of the
// environment are never read.
type Config struct {
	// HTTPProxy, HTTPSProxy and NoProxy have their conventional meanings.
	HTTPProxy, HTTPSProxy, NoProxy string
	// Roots is a PEM bundle that replaces the system's roots.
	Roots string
	// ExtraRoots is a PEM bundle that is trusted as well.
	ExtraRoots string
	// Timeout is how long a server may stay silent, before or within a reply.
	Timeout time.Duration
	// UserAgent is sent with every request.
	UserAgent string
	// SkipVerify accepts any certificate. It is for registries declared insecure.
	SkipVerify bool
	// Resolver looks up names. It defaults to the system's.
	Resolver *net.Resolver
	// ClusterDNS says that the resolver is the cluster's own DNS service, for messages to name it.
	ClusterDNS bool
}

// Trusting returns c with one more PEM bundle trusted.
func (c Config) Trusting(bundle string) Config {
	if bundle != "" {
		c.ExtraRoots += "\n" + bundle
	}
	return c
}

// Proxy returns the proxy to use for target, or nil to connect directly.
func (c Config) Proxy(target *url.URL) (*url.URL, error) {
	proxy := httpproxy.Config{HTTPProxy: c.HTTPProxy, HTTPSProxy: c.HTTPSProxy, NoProxy: c.NoProxy}
	return proxy.ProxyFunc()(target)
}

// Transport returns a transport for one piece of work. Close it afterwards.
func (c Config) Transport() (*Transport, error) {
	roots, err := c.roots()
	if err != nil {
		return nil, err
	}
	return &Transport{
		timeout:    cmp.Or(c.Timeout, DefaultTimeout),
		userAgent:  c.UserAgent,
		clusterDNS: c.ClusterDNS,
		inner: &http.Transport{
			Proxy:       func(r *http.Request) (*url.URL, error) { return c.Proxy(r.URL) },
			DialContext: (&net.Dialer{Resolver: c.Resolver}).DialContext,
			TLSClientConfig: &tls.Config{
				MinVersion:         tls.VersionTLS12,
				RootCAs:            roots,
				InsecureSkipVerify: c.SkipVerify,
			},
			// A dial outlives the request that started it, so it needs a bound of its own.
			TLSHandshakeTimeout: 2 * cmp.Or(c.Timeout, DefaultTimeout),
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 8,
			IdleConnTimeout:     time.Minute,
		},
	}, nil
}

// roots returns the certificates to trust, or nil for the system's.
func (c Config) roots() (*x509.CertPool, error) {
	replaced, extended := strings.TrimSpace(c.Roots) != "", strings.TrimSpace(c.ExtraRoots) != ""
	if !replaced && !extended {
		return nil, nil // crypto/tls reads a nil pool as the system's roots.
	}
	pool := x509.NewCertPool()
	if replaced {
		if !appendPEM(pool, c.Roots) {
			return nil, errors.New("the cluster's trusted CA bundle holds no PEM certificate")
		}
	} else if system, err := x509.SystemCertPool(); err == nil {
		pool = system
	}
	if extended && !appendPEM(pool, c.ExtraRoots) {
		return nil, errors.New("the additional CA bundle holds no PEM certificate")
	}
	return pool, nil
}

// CheckBundle reports a PEM bundle that holds no certificate.
func CheckBundle(bundle string) error {
	if !appendPEM(x509.NewCertPool(), bundle) {
		return errors.New("it holds no PEM certificate")
	}
	return nil
}

// appendPEM drops byte order marks anywhere, as a bundle is often several files joined by cat.
func appendPEM(pool *x509.CertPool, bundle string) bool {
	return pool.AppendCertsFromPEM([]byte(strings.ReplaceAll(bundle, "\ufeff", "")))
}

// IsLoopback reports whether host, with or without a port, names this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}
