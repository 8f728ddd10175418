package server_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/metrics"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/server"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// background runs a server until the test ends.
func background(t *testing.T, serve func(context.Context) error) {
	var running sync.WaitGroup
	running.Go(func() {
		if err := serve(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
}

func TestProbesAtASocket(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	left, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	testenv.Must(t, err)
	left.SetUnlinkOnClose(false)
	testenv.Must(t, left.Close())
	if server.Probe(t.Context(), socket, "healthz") == nil {
		t.Error("the socket of a process that is gone passes")
	}

	background(t, func(ctx context.Context) error {
		return server.ServeProbes(ctx, socket, func() error { return errors.New("still loading") })
	})
	testenv.Eventually(t, func() error { return server.Probe(t.Context(), socket, "healthz") })
	if err := server.Probe(t.Context(), socket, "readyz"); fmt.Sprint(err) != "still loading" {
		t.Errorf("readyz gives %v", err)
	}
}

func TestASharedPortWaitsForItsTurnAndForItsHolder(t *testing.T) {
	holder, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	keys, address := filepath.Join(t.TempDir(), "tls"), holder.Addr().String()
	testenv.NewCertificate(t, "server", nil).Save(t, keys)
	start := func(ready error) chan struct{} {
		turn := make(chan struct{})
		s, err := server.Listen(server.Options{Listen: address, CertFile: keys + ".crt", KeyFile: keys + ".key", After: turn})
		testenv.Must(t, err)
		background(t, func(ctx context.Context) error { return s.Serve(ctx, &metrics.Collector{}, cluster{ready: ready}, nil) })
		return turn
	}
	start(errors.New("a standby"))
	close(start(nil))
	testenv.Must(t, holder.Close())
	testenv.Eventually(t, func() error {
		response, err := get("https://"+address+"/readyz", &tls.Config{})
		if err == nil && response.StatusCode != http.StatusOK {
			t.Fatal("the standby has taken the port")
		}
		return err
	})
}
