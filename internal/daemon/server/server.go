// Package server serves the metrics and the pod's probes over HTTPS.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

// Options are the settings of a server, as the flags of the same names give them.
type Options struct {
	Listen            string
	CertFile, KeyFile string
	// MinVersion and CipherSuites each override the cluster's TLS profile.
	MinVersion   string
	CipherSuites []string
	// Anonymous lets every client read the metrics.
	Anonymous bool
	// Tokens admits a client whose bearer token the API server allows to get /metrics.
	Tokens bool
	// After, if not nil, is for a port that other operators on the same network have too. It is opened
	// only once this is closed, and once it is free.
	After <-chan struct{}
}

// Cluster gives a server its inputs as they are at each request.
type Cluster interface {
	// ClientCA returns the PEM bundle to which client certificates must chain, or "".
	ClientCA() string
	// APIServer returns the spec of APIServer "cluster", or the zero value.
	APIServer() configv1.APIServerSpec
	// Ready says why the operator could not take over now, or returns nil.
	Ready() error
}

// Collector gives the operator's own metrics.
type Collector interface {
	prometheus.Collector
	// Active reports whether there are any, which only the leader has.
	Active() bool
}

// Server serves /metrics to authorized clients, and /healthz and /readyz to all.
type Server struct {
	options     Options
	address     *net.TCPAddr
	listener    *net.TCPListener
	certificate *certificate
	overrides   overrides
}

// Listen checks the options, and opens the port unless that is left for later.
func Listen(options Options) (s *Server, err error) {
	s = &Server{options: options}
	if s.overrides, err = parseOverrides(options); err != nil {
		return nil, err
	}
	if s.certificate, err = loadCertificate(options.CertFile, options.KeyFile); err != nil {
		return nil, err
	}
	if s.address, err = net.ResolveTCPAddr("tcp", options.Listen); err == nil && options.After == nil {
		s.listener, err = net.ListenTCP("tcp", s.address)
	}
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	return s, nil
}

// Address returns the address on which the server listens.
func (s *Server) Address() string { return s.listener.Addr().String() }

// awaitPort opens a port that was left for later. It returns nil if ctx ends first. No error stops
// it: by now the operator before this one is gone, and the cluster must not be left with none.
func (s *Server) awaitPort(ctx context.Context) *net.TCPListener {
	select {
	case <-ctx.Done():
		return nil
	case <-s.options.After:
	}
	for first := true; ; first = false {
		listener, err := net.ListenTCP("tcp", s.address)
		if err == nil {
			return listener
		} else if first {
			klog.FromContext(ctx).Info("Metrics are not served until their port can be opened", "reason", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

// Serve answers requests until ctx ends. api is where tokens are reviewed.
func (s *Server) Serve(ctx context.Context, collector Collector, cluster Cluster, api *rest.Config) (err error) {
	if s.listener == nil {
		if s.listener = s.awaitPort(ctx); s.listener == nil {
			return nil
		}
	}
	klog.FromContext(ctx).Info("Serving metrics and probes", "address", s.Address())
	handler := exporter(collector)
	if !s.options.Anonymous {
		guard := &guard{clientCA: cluster.ClientCA, next: handler}
		if s.options.Tokens {
			if guard.tokens, err = newReviewer(api); err != nil {
				return errors.Join(err, s.listener.Close())
			}
		}
		handler = guard
	}
	mux := probes(cluster.Ready)
	mux.Handle("GET /metrics", handler)
	server := &http.Server{
		Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: log.New(errorLog{klog.FromContext(ctx).V(4)}, "", 0),
	}
	// Each scrape makes a new connection, so a changed certificate or TLS profile applies at once.
	server.SetKeepAlivesEnabled(false)
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err = server.Serve(tls.NewListener(s.listener, &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		config := s.overrides.config(cluster.APIServer())
		config.Certificates = []tls.Certificate{s.certificate.current()}
		if !s.options.Anonymous {
			config.ClientAuth = tls.RequestClientCert
		}
		return config, nil
	}}))
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func exporter(collector Collector) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	export := promhttp.InstrumentMetricHandler(registry, promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !collector.Active() {
			http.Error(w, "This replica is not the leader.", http.StatusServiceUnavailable)
			return
		}
		export.ServeHTTP(w, r)
	})
}

// errorLog keeps clients' failed handshakes out of the ordinary log.
type errorLog struct{ log klog.Logger }

func (v errorLog) Write(line []byte) (int, error) {
	v.log.Info("A metrics request failed", "reason", string(line))
	return len(line), nil
}
