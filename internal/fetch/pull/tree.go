package pull

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

const (
	whiteoutPrefix = ".wh."
	opaqueMarker   = ".wh..wh..opq"
	maxLinkDepth   = 8
	// entryCost is charged against the size limit for each entry, so that empty files count too.
	entryCost = 512
)

// tree is the payload directories as the layers read so far leave them. It
// lives in memory, compressed: no name in a layer ever becomes a path on disk.
type tree struct {
	entries     map[string]entry
	layer       int
	size, limit int64
	deflate     *flate.Writer
	buffer      []byte
}

type entry struct {
	layer    int
	dir      bool
	link     string
	deflated []byte
	size     uint64
	crc      uint32
}

func newTree(limit int64) *tree {
	deflate, _ := flate.NewWriter(io.Discard, flate.BestSpeed) // Fails only for an unknown level.
	return &tree{entries: map[string]entry{}, limit: limit, deflate: deflate, buffer: make([]byte, 32<<10)}
}

// inPayload reports whether name is a payload directory or directly inside one.
func inPayload(name string) bool {
	dir, rest, _ := strings.Cut(name, "/")
	return (dir == "manifests" || dir == "release-manifests") && !strings.Contains(rest, "/")
}

// addLayer lays one tar stream over the tree.
func (t *tree) addLayer(r io.Reader) error {
	t.layer++
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name := path.Clean(strings.TrimLeft(header.Name, "/"))
		if name == ".." || strings.HasPrefix(name, "../") {
			return fmt.Errorf("the path %q leads outside the image", header.Name)
		}
		switch dir, base := path.Split(name); {
		case base == opaqueMarker:
			t.hide(dir, "")
		case strings.HasPrefix(base, whiteoutPrefix):
			hidden := dir + strings.TrimPrefix(base, whiteoutPrefix)
			t.hide(hidden+"/", hidden)
		case inPayload(name):
			if err := t.add(name, header, archive); err != nil {
				return err
			}
		}
	}
}

// hide removes what lower layers put under prefix or at name.
func (t *tree) hide(prefix, name string) {
	if prefix != "" && !inPayload(strings.TrimSuffix(prefix, "/")) {
		return
	}
	maps.DeleteFunc(t.entries, func(key string, e entry) bool {
		return e.layer < t.layer && (key == name || strings.HasPrefix(key, prefix))
	})
}

func (t *tree) add(name string, header *tar.Header, content io.Reader) error {
	cost := entryCost + int64(len(name)+len(header.Linkname))
	if header.Size > t.limit-t.size-cost {
		return fmt.Errorf("the release's manifests are %w", &egress.TooLargeError{Limit: t.limit})
	}
	t.size += cost + header.Size

	var e entry
	switch header.Typeflag {
	case tar.TypeDir:
		e.dir = true
	case tar.TypeReg, tar.TypeGNUSparse:
		var deflated bytes.Buffer
		crc := crc32.NewIEEE()
		t.deflate.Reset(&deflated)
		size, err := io.CopyBuffer(io.MultiWriter(t.deflate, crc), content, t.buffer)
		if err = errors.Join(err, t.deflate.Close()); err != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}
		e = entry{deflated: bytes.Clone(deflated.Bytes()), size: uint64(size), crc: crc.Sum32()}
	case tar.TypeLink:
		target := path.Clean("/" + header.Linkname)[1:]
		var known bool
		if e, known = t.entries[target]; !known {
			e.link = "/" + target
		}
	case tar.TypeSymlink:
		e.link = path.Clean(header.Linkname)
		if !path.IsAbs(e.link) {
			e.link = path.Join("/", path.Dir(name), e.link)
		}
	default:
		return fmt.Errorf("%s is not a file, directory or link", name)
	}
	e.layer = t.layer
	if dir := path.Dir(name); dir != "." {
		t.entries[dir] = entry{dir: true, layer: t.layer}
	} else if !e.dir {
		t.hide(name+"/", "")
	}
	t.entries[name] = e
	return nil
}

// archive returns the tree as a zip file, with links replaced by their targets.
func (t *tree) archive(architecture string) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	var total uint64
	for _, name := range slices.Sorted(maps.Keys(t.entries)) {
		e, err := t.follow(name)
		if err != nil {
			return nil, err
		}
		if total += e.size; total > uint64(t.limit) {
			return nil, fmt.Errorf("the release's manifests are %w", &egress.TooLargeError{Limit: t.limit})
		}
		header := &zip.FileHeader{Name: name + "/"}
		if !e.dir {
			header = &zip.FileHeader{
				Name: name, Method: zip.Deflate, CRC32: e.crc,
				CompressedSize64: uint64(len(e.deflated)), UncompressedSize64: e.size,
			}
		}
		file, err := w.CreateRaw(header)
		if err == nil && !e.dir {
			_, err = file.Write(e.deflated)
		}
		if err != nil {
			return nil, fmt.Errorf("storing %s: %w", name, err)
		}
	}
	err := errors.Join(w.SetComment(architecture), w.Close())
	return out.Bytes(), err
}

func (t *tree) follow(name string) (entry, error) {
	e := t.entries[name]
	for depth := 0; e.link != ""; depth++ {
		target, ok := t.entries[e.link[1:]]
		if !ok || target.dir || depth == maxLinkDepth {
			return e, fmt.Errorf("%s is a link to %s, which is not a file of the release", name, e.link)
		}
		e = target
	}
	return e, nil
}
