// Package operatorimage builds the operator's image without a container engine.
package operatorimage

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"debug/elf"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/clusterversionoperator/cluster-version-operator/bootstrap"
	"github.com/clusterversionoperator/cluster-version-operator/install"
)

// Entrypoint is where the image has the operator.
const Entrypoint = "/usr/bin/cluster-version-operator"

// File is the content of one file of a layer.
type File struct {
	Data       []byte
	Executable bool
}

// Build adds the operator at the path program, /manifests and /bootstrap to base. Equal inputs
// give equal digests.
func Build(base v1.Image, program string) (v1.Image, error) {
	config, err := base.ConfigFile()
	if err != nil {
		return nil, fmt.Errorf("reading the base image: %w", err)
	}
	binary, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	if err := fits(binary, config.Architecture); err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	files := map[string]File{Entrypoint: {Data: binary, Executable: true}}
	for dir, source := range map[string]fs.FS{"/manifests": install.FS(), "/bootstrap": bootstrap.FS()} {
		entries, err := fs.ReadDir(source, ".")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			data, err := fs.ReadFile(source, entry.Name())
			if err != nil {
				return nil, err
			}
			files[path.Join(dir, entry.Name())] = File{Data: data}
		}
	}
	image, err := Append(base, files)
	if err != nil {
		return nil, err
	}
	settings := *config.Config.DeepCopy()
	settings.Entrypoint, settings.Cmd = []string{Entrypoint}, nil
	return mutate.Config(image, settings)
}

// fits refuses a program that could not run on an image of the given architecture.
func fits(binary []byte, architecture string) error {
	program, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return fmt.Errorf("it is not a Linux program: %w", err)
	}
	machines := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64, "ppc64le": elf.EM_PPC64, "s390x": elf.EM_S390}
	if want, known := machines[architecture]; known && program.Machine != want {
		return fmt.Errorf("it is built for %s, but the base image is for %s", program.Machine, architecture)
	}
	return nil
}

// Append adds a layer of files, keyed by absolute path, to base.
func Append(base v1.Image, files map[string]File) (v1.Image, error) {
	archive, err := pack(files)
	if err != nil {
		return nil, err
	}
	mediaType := types.DockerLayer
	if manifestType, err := base.MediaType(); err != nil {
		return nil, fmt.Errorf("reading the base image: %w", err)
	} else if manifestType == types.OCIManifestSchema1 {
		mediaType = types.OCILayer
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil }, tarball.WithMediaType(mediaType))
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

// pack returns a compressed archive with no times or owners in it.
func pack(files map[string]File) ([]byte, error) {
	entries := map[string]File{}
	for name, file := range files {
		entries[strings.TrimPrefix(name, "/")] = file
		for dir := path.Dir(name); len(dir) > 1; dir = path.Dir(dir) {
			entries[strings.TrimPrefix(dir, "/")+"/"] = File{}
		}
	}
	var archive bytes.Buffer
	compressed, err := gzip.NewWriterLevel(&archive, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	w := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		file := entries[name]
		header := &tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o644, Size: int64(len(file.Data))}
		if strings.HasSuffix(name, "/") {
			header.Typeflag, header.Mode = tar.TypeDir, 0o755
		} else if file.Executable {
			header.Mode = 0o755
		}
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := w.Write(file.Data); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	if err := compressed.Close(); err != nil {
		return nil, err
	}
	return archive.Bytes(), nil
}
