package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

// dialTimeout is how long an address may stay silent before the next is tried.
const dialTimeout = 5 * time.Second

// ParseAddresses returns addresses without the spaces around them, or an error for the first that is not HOST:PORT.
func ParseAddresses(given []string) (addresses []string, err error) {
	for i, address := range given {
		if address = strings.TrimSpace(address); !isAddress(address) {
			// What was given may be a URL with a password.
			return nil, fmt.Errorf("address %d is not HOST:PORT, such as 192.0.2.1:6443 or [2001:db8::1]:6443", i+1)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

func isAddress(address string) bool {
	parsed, err := url.Parse("//" + address)
	if err != nil || parsed.Hostname() == "" || net.JoinHostPort(parsed.Hostname(), parsed.Port()) != address {
		return false
	}
	port, err := strconv.ParseUint(parsed.Port(), 10, 16)
	return err == nil && port > 0
}

// PreferAddresses has a config's clients do without kube-proxy, by going straight to the API servers. They
// keep to one address until it fails. The config's own comes last, so that a list which has gone out
// of date locks nobody out. Whichever answers must have the certificate that the config expects.
func PreferAddresses(config *rest.Config, addresses []string) error {
	addresses, err := ParseAddresses(addresses)
	if len(addresses) == 0 {
		return err
	}
	usual, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return err
	}
	config.ServerName = cmp.Or(config.ServerName, usual.Hostname())
	config.Dial = (&net.Dialer{Timeout: dialTimeout}).DialContext
	addresses, current := slices.Concat(addresses, []string{usual.Host}), new(atomic.Int32)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return failover{next, addresses, current} })
	return nil
}

type failover struct {
	next      http.RoundTripper
	addresses []string
	// current is the index of the address in use.
	current *atomic.Int32
}

// WrappedRoundTripper lets client-go cancel a request that has timed out.
func (f failover) WrappedRoundTripper() http.RoundTripper { return f.next }

// RoundTrip repeats a request at the next address only if nothing of it can have been sent.
func (f failover) RoundTrip(request *http.Request) (*http.Response, error) {
	var errs []error
	for body, i := request.Body, f.current.Load(); ; {
		var connected atomic.Bool
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
		try := request.Clone(httptrace.WithClientTrace(request.Context(), trace))
		try.URL.Host, try.Body = f.addresses[i], body
		response, err := f.next.RoundTrip(try)
		if err == nil || errors.Is(request.Context().Err(), context.Canceled) {
			return response, err
		}
		next := (i + 1) % int32(len(f.addresses))
		if f.current.CompareAndSwap(i, next) {
			klog.FromContext(request.Context()).V(2).Info("An API server's address has failed", "address", f.addresses[i], "reason", err, "next", f.addresses[next])
		}
		if connected.Load() || request.Context().Err() != nil || body != nil && request.GetBody == nil {
			return nil, err
		}
		if errs = append(errs, err); len(errs) == len(f.addresses) {
			return nil, errors.Join(errs...)
		}
		if i = next; body != nil {
			if body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}
