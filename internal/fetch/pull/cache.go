package pull

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/klog/v2"
)

const (
	// cachePrefix starts the name of every file in the cache, and holds the
	// version of their format: a zip file followed by its SHA-256.
	cachePrefix  = "release-v1-"
	tempSuffix   = ".partial"
	keptOnDisk   = 8
	keptInMemory = 3
)

// cache keeps the most recently used releases, on disk if it can.
type cache struct {
	dir string

	mu     sync.Mutex
	memory []cached // The most recently used is last.
}

type cached struct {
	key   string
	files fs.FS
}

func cacheKey(digest, architecture string) string {
	return cachePrefix + strings.ReplaceAll(digest, ":", "-") + "-" + architecture
}

// get returns a release, or nil if it is absent or damaged.
func (c *cache) get(digest, architecture string) fs.FS {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cacheKey(digest, architecture)
	if i := slices.IndexFunc(c.memory, func(e cached) bool { return e.key == key }); i >= 0 {
		hit := c.memory[i]
		c.memory = append(slices.Delete(c.memory, i, i+1), hit)
		return hit.files
	}
	if c.dir == "" {
		return nil
	}
	file := filepath.Join(c.dir, key)
	data, err := os.ReadFile(file)
	if err != nil || len(data) < sha256.Size {
		return nil
	}
	archive, want := data[:len(data)-sha256.Size], data[len(data)-sha256.Size:]
	if sum := sha256.Sum256(archive); !bytes.Equal(sum[:], want) {
		return nil
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil
	}
	_ = os.Chtimes(file, time.Time{}, time.Now()) // Only the order of eviction depends on it.
	return files
}

// put stores a release and returns its files.
func (c *cache) put(ctx context.Context, digest, architecture string, archive []byte) (fs.FS, error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := cacheKey(digest, architecture)
	if c.dir != "" {
		err := c.write(key, archive)
		if err == nil {
			return files, nil
		}
		klog.FromContext(ctx).Info("Holding the release in memory, as the cache cannot be written", "directory", c.dir, "err", err)
	}
	c.memory = append(c.memory, cached{key: key, files: files})
	c.memory = slices.Delete(c.memory, 0, max(0, len(c.memory)-keptInMemory))
	return files, nil
}

func (c *cache) write(key string, archive []byte) error {
	if err := os.MkdirAll(c.dir, 0o750); err != nil {
		return err
	}
	c.evict()
	temp, err := os.CreateTemp(c.dir, cachePrefix+"*"+tempSuffix)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	sum := sha256.Sum256(archive)
	_, archiveErr := temp.Write(archive)
	_, sumErr := temp.Write(sum[:])
	if err := errors.Join(archiveErr, sumErr, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), filepath.Join(c.dir, key))
}

// evict makes room for one release, and removes what an interrupted write left.
// It touches no file that the cache did not make.
func (c *cache) evict() {
	entries, _ := os.ReadDir(c.dir)
	var releases []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil || !strings.HasPrefix(entry.Name(), cachePrefix):
		case strings.HasSuffix(entry.Name(), tempSuffix):
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		default:
			releases = append(releases, info)
		}
	}
	slices.SortFunc(releases, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range releases[min(len(releases), keptOnDisk-1):] {
		_ = os.Remove(filepath.Join(c.dir, info.Name()))
	}
}
