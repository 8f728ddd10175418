// Package registry runs an image registry on loopback and fills it with release images.
package registry

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	ggcr "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// Registry is a running registry. It speaks plain HTTP and keeps images in memory.
type Registry struct {
	// Host is its address and port.
	Host string
	// Base, if set, lies beneath each payload that Push packs.
	Base v1.Image

	server   *http.Server
	refusing atomic.Bool
}

// Start starts an empty registry.
func Start() (*Registry, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the registry: %w", err)
	}
	r, images := &Registry{Host: listener.Addr().String()}, ggcr.New(ggcr.Logger(log.New(io.Discard, "", 0)))
	r.server = &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.refusing.Load() {
			http.Error(w, "the registry is refusing every request", http.StatusForbidden)
			return
		}
		images.ServeHTTP(w, request)
	})}
	go func() { _ = r.server.Serve(listener) }() // Returns when the server is closed.
	return r, nil
}

// Refuse answers every request with 403 until resume is called.
func (r *Registry) Refuse() (resume func()) {
	r.refusing.Store(true)
	return func() { r.refusing.Store(false) }
}

// Close stops the registry.
func (r *Registry) Close() error { return r.server.Close() }

// Repository returns the repository that holds the releases.
func (r *Registry) Repository() string { return r.Host + "/sandbox/release" }

// Push packs the payload in dir as an image, valid or not, and returns its pull spec by digest.
func (r *Registry) Push(ctx context.Context, dir string) (string, error) {
	image, err := Image(dir)
	if err != nil {
		return "", err
	}
	if r.Base != nil {
		layers, err := image.Layers()
		if err != nil {
			return "", err
		}
		if image, err = mutate.AppendLayers(r.Base, layers...); err != nil {
			return "", err
		}
	}
	return r.PushImage(ctx, image)
}

// PushImage pushes an image, and returns its pull spec by digest.
func (r *Registry) PushImage(ctx context.Context, image v1.Image) (string, error) {
	digest, err := image.Digest()
	if err != nil {
		return "", err
	}
	ref, err := name.NewDigest(r.Repository() + "@" + digest.String())
	if err != nil {
		return "", err
	}
	if err := remote.Write(ref, image, remote.WithContext(ctx)); err != nil {
		return "", fmt.Errorf("pushing %s: %w", ref, err)
	}
	return ref.String(), nil
}

// Tag gives a pushed image a tag in its repository.
func (r *Registry) Tag(ctx context.Context, image, tag string) error {
	ref, err := name.NewDigest(image)
	if err != nil {
		return err
	}
	descriptor, err := remote.Get(ref, remote.WithContext(ctx))
	if err != nil {
		return err
	}
	return remote.Tag(ref.Context().Tag(tag), descriptor, remote.WithContext(ctx))
}

// Image packs the payload in dir as an image of one layer. Equal payloads get equal digests.
func Image(dir string) (v1.Image, error) {
	var archive bytes.Buffer
	if err := writeTar(&archive, dir); err != nil {
		return nil, fmt.Errorf("packing %s: %w", dir, err)
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithCompressionLevel(gzip.BestSpeed), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, Created: v1.Time{Time: time.Unix(0, 0).UTC()}, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

func writeTar(out io.Writer, dir string) error {
	w := tar.NewWriter(out)
	for _, sub := range []string{"manifests", "release-manifests"} {
		entries, err := os.ReadDir(filepath.Join(dir, sub))
		if os.IsNotExist(err) {
			continue
		} else if err != nil {
			return err
		}
		if err := w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: sub + "/", Mode: 0o755}); err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				continue
			}
			file := path.Join(sub, entry.Name())
			content, err := fs.ReadFile(os.DirFS(dir), file)
			if err != nil {
				return err
			}
			if err := w.WriteHeader(&tar.Header{Name: file, Mode: 0o644, Size: int64(len(content))}); err != nil {
				return err
			}
			if _, err := w.Write(content); err != nil {
				return err
			}
		}
	}
	return w.Close()
}
