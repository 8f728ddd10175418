package cvo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/metrics"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/server"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
)

// Serving says how to serve metrics and probes. With no Listen, no port is opened.
type Serving struct {
	Listen            string
	CertFile, KeyFile string
	// MinTLSVersion and CipherSuites each beat the cluster's TLS profile.
	MinTLSVersion string
	CipherSuites  []string
	// TokenAuth also admits bearer tokens that may get /metrics.
	TokenAuth bool
	// ProbeSocket, if set, is a Unix socket that answers probes too. It is for a pod that shares its network
	// with the operator before it: Listen is then opened only by the leader, and once it is free.
	ProbeSocket string
}

var errServer = errors.New("the server of metrics and probes has failed")

// endpoint is what the server knows of the operator.
type endpoint struct {
	*metrics.Inputs
	cluster   *clusterconfig.Watches
	contact   server.Contact
	collector metrics.Collector
	loaded    atomic.Bool
	// leading is closed once the process holds the lease.
	leading chan struct{}
	// retrieved is when updates were last found. Only the worker touches it.
	retrieved time.Time
}

// APIServer implements server.Cluster.
func (e *endpoint) APIServer() configv1.APIServerSpec { return e.cluster.Snapshot().APIServer }

// Ready implements server.Cluster. Leading is no part of it: a successor gets the lease only
// once its readiness has ended the operator before it.
func (e *endpoint) Ready() error {
	switch {
	case !e.loaded.Load():
		return errors.New("the payload is being loaded")
	case !e.cluster.Snapshot().HasSynced:
		return cmp.Or(e.contact.Err(), errors.New("the cluster's configuration has not been read"))
	}
	return e.contact.Err()
}

// serve starts the servers that are asked for. They run in a group until ctx ends, and call fail if they cannot.
func (l *loop) serve(ctx context.Context, group *sync.WaitGroup, fail func(error)) error {
	run := func(serve func() error) {
		group.Go(func() {
			if err := serve(); err != nil {
				fail(fmt.Errorf("%w: %w", errServer, err))
			}
		})
	}
	s := l.config.Serving
	options := server.Options{
		Listen: s.Listen, CertFile: s.CertFile, KeyFile: s.KeyFile, MinVersion: s.MinTLSVersion, CipherSuites: s.CipherSuites,
		Anonymous: l.config.HyperShift, Tokens: s.TokenAuth,
	}
	l.endpoint.cluster = l.watches.cluster
	if s.ProbeSocket != "" {
		options.After = l.endpoint.leading
		run(func() error { return server.ServeProbes(ctx, s.ProbeSocket, l.endpoint.Ready) })
	}
	if s.Listen == "" {
		return nil
	}
	listening, err := server.Listen(options)
	if err != nil {
		return err
	}
	l.endpoint.Inputs = metrics.Watch(l.watches.hub, l.queue.add)
	run(func() error { return listening.Serve(ctx, &l.endpoint.collector, l.endpoint, l.config.Config) })
	return nil
}

// publish gives the metrics what the last sync has left.
func (l *loop) publish(f facts) {
	if l.endpoint.Inputs == nil {
		return
	}
	if f.found != nil {
		l.endpoint.retrieved = f.found.Retrieved
	}
	s := metrics.Snapshot{
		ClusterVersion: l.watches.cluster.Version.One(), UpdateService: l.config.UpdateService, UpdatesRetrieved: l.endpoint.retrieved,
		StatusErrors: l.status.failures, Installer: l.endpoint.Installer(), Operators: f.Operators,
	}
	release := l.local
	if r := l.runner.running(); r != nil {
		release, s.Applied = r.Release, r.Report.Done
		s.Pending = max(0, len(r.Applied)-s.Applied)
		s.Update, _ = l.records.progress.Current().Latest(release.Image)
	}
	s.Release = metrics.ReleaseInfo{Version: release.Version, Image: release.Image, Created: release.Created, Images: release.Images}
	s.Repairs, s.Errors = l.events.tally.read(release.Image)
	l.endpoint.collector.Publish(s)
}

// tally counts what steps report, from any goroutine.
type tally struct {
	// changed is called after each count.
	changed func()

	mu      sync.Mutex
	repairs map[string]int
	// failures are those since image became the release.
	image    string
	failures int
}

func (t *tally) repaired(kind string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.repairs[kind]++
	t.changed()
}

func (t *tally) failed() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failures++
	t.changed()
}

func (t *tally) read(image string) (repairs map[string]int, failures int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if cmp.Or(t.image, image) != image {
		t.failures = 0
	}
	t.image = image
	return maps.Clone(t.repairs), t.failures
}
