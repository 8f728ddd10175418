package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"
)

// probes answers /healthz and /readyz.
func probes(ready func() error) *http.ServeMux {
	mux := http.NewServeMux()
	for path, check := range map[string]func() error{"/healthz": func() error { return nil }, "/readyz": ready} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			if err := check(); err != nil {
				http.Error(w, err.Error(), http.StatusServiceUnavailable)
				return
			}
			_, _ = io.WriteString(w, "ok\n")
		})
	}
	return mux
}

// ServeProbes answers probes on a Unix socket until ctx ends. Unlike a port on the host's network,
// that cannot be another pod's.
func ServeProbes(ctx context.Context, socket string, ready func() error) error {
	if info, err := os.Lstat(socket); err == nil && info.Mode().Type() == fs.ModeSocket {
		_ = os.Remove(socket) // A container that was killed has left it. If it stays, Listen says so.
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("--probe-socket: %w", err)
	}
	server := &http.Server{Handler: probes(ready), ReadTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Probe asks the operator at a socket for healthz or readyz, and returns why that fails.
func Probe(ctx context.Context, socket, name string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://operator/"+name, nil)
	if err != nil {
		return err
	}
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	reason, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(strings.TrimSpace(string(reason)))
	}
	return err
}
