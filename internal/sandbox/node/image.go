package node

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"syscall"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
)

// images holds the unpacked images of a node.
type images struct {
	dir    string
	mu     sync.Mutex
	pulled map[string]image
}

type image struct {
	dir    string
	config v1.Config
}

// SuspendPulls keeps every new container in ContainerCreating until resume is called, which must
// happen before Stop. Calling resume again does nothing.
func (n *Node) SuspendPulls() (resume func()) {
	n.images.mu.Lock()
	return sync.OnceFunc(n.images.mu.Unlock)
}

func (s *images) pull(ctx context.Context, spec string) (image, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if pulled, ok := s.pulled[spec]; ok {
		return pulled, nil
	}
	ref, err := name.ParseReference(spec)
	if err != nil {
		return image{}, err
	}
	if host, _, _ := net.SplitHostPort(ref.Context().RegistryStr()); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return image{}, errors.New("the sandbox pulls only from registries on loopback")
	}
	source, err := remote.Image(ref, remote.WithContext(ctx), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	if err != nil {
		return image{}, err
	}
	config, err := source.ConfigFile()
	if err != nil {
		return image{}, err
	}
	dir, err := os.MkdirTemp(s.dir, "image-")
	if err != nil {
		return image{}, err
	}
	if err := Unpack(source, dir); err != nil {
		return image{}, errors.Join(err, os.RemoveAll(dir))
	}
	if s.pulled == nil {
		s.pulled = map[string]image{}
	}
	s.pulled[spec] = image{dir: dir, config: config.Config}
	return s.pulled[spec], nil
}

// Unpack writes the files and symbolic links of an image into the directory dir.
func Unpack(source v1.Image, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	flat := mutate.Extract(source)
	defer flat.Close()
	for archive := tar.NewReader(flat); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := unpackEntry(root, header, archive); err != nil {
			return err
		}
	}
}

func unpackEntry(root *os.Root, header *tar.Header, content io.Reader) error {
	name := path.Join(".", path.Clean("/"+header.Name))
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(name, 0o755)
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, name)
	case tar.TypeReg:
		data, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		// A fork while the file is open for writing would make running it fail with ETXTBSY.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
		return root.WriteFile(name, data, header.FileInfo().Mode().Perm())
	}
	return nil
}

// link makes the directory to a copy of the image that shares its files.
func (i image) link(to string) error {
	return filepath.WalkDir(i.dir, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Mkdir(to+from[len(i.dir):], 0o755)
		}
		return os.Link(from, to+from[len(i.dir):])
	})
}

var libraryPath = regexp.MustCompile(`(/\S+) \(0x`)

// Base builds a base image out of this machine's files: the named tools in /bin, and the shared
// libraries that they and the given programs load.
func Base(tools []string, programs ...string) (v1.Image, error) {
	sources := map[string]string{}
	for _, tool := range tools {
		found, err := exec.LookPath(tool)
		if err != nil {
			return nil, err
		}
		sources["/bin/"+tool], programs = found, append(programs, found)
	}
	for _, program := range programs {
		listing, _ := exec.Command("ldd", program).Output() // It fails for a program that needs none.
		for _, match := range libraryPath.FindAllSubmatch(listing, -1) {
			sources[string(match[1])] = string(match[1])
		}
	}
	files := map[string]operatorimage.File{}
	for target, source := range sources {
		data, err := os.ReadFile(source)
		if err != nil {
			return nil, fmt.Errorf("building a base image: %w", err)
		}
		files[target] = operatorimage.File{Data: data, Executable: true}
	}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: v1.Config{Env: []string{"PATH=/usr/bin:/bin"}},
	})
	if err != nil {
		return nil, err
	}
	return operatorimage.Append(base, files)
}
