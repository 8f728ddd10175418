package build

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteDir writes the payload to a directory that is absent, empty or holds only an earlier
// payload, which it replaces. A failure leaves the directory as it was.
func (r *Output) WriteDir(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, notPayload := os.Stat(filepath.Join(dir, metadataFile))
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && (notPayload != nil || name != ownDir && name != releaseDir) {
			return fmt.Errorf("%s holds %s, which is no part of a built release; give a new or empty directory", dir, name)
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".release-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	if err := os.CopyFS(filepath.Join(staging, "new"), r.FS()); err != nil {
		return err
	}
	var done [][2]string
	for _, sub := range []string{ownDir, releaseDir} {
		target := filepath.Join(dir, sub)
		for i, move := range [][2]string{{target, filepath.Join(staging, sub)}, {filepath.Join(staging, "new", sub), target}} {
			if err := os.Rename(move[0], move[1]); err == nil {
				done = append([][2]string{move}, done...)
			} else if i > 0 || !errors.Is(err, fs.ErrNotExist) {
				for _, undo := range done {
					err = errors.Join(err, os.Rename(undo[1], undo[0]))
				}
				return err
			}
		}
	}
	return nil
}
