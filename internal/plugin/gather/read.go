package gather

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

const (
	// maxUnpacked leaves room for the index and tar's headers.
	maxUnpacked = 2 * maxTotal
	// maxItems bounds the objects in one file, since each takes far more memory than its text.
	maxItems = 100_000
	// maxHistory is far more entries than any operator keeps.
	maxHistory = 1000
)

var (
	errForeign = errors.New("it was not written by kubectl cvo gather")
	errHuge    = fmt.Errorf("it is larger than any that kubectl cvo gather writes: a file in it may have %d MiB, and all together %d MiB", maxFile>>20, maxTotal>>20)
)

// Load returns the state of a cluster as of when a file was gathered. The record is also returned by
// itself, since a state has none while upstream's operator runs the cluster.
func Load(file string) (state client.State, record progress.Record, err error) {
	in, err := os.Open(file)
	if err != nil {
		return state, record, err
	}
	defer in.Close()
	contents, err := unpack(in)
	if err == nil {
		state, record, err = restore(contents)
	}
	if err != nil {
		return state, record, fmt.Errorf("%s: %w", file, err)
	}
	return state, record, nil
}

// unpack returns the files that a state is made of. It reads to the end, so that gzip's checksum counts.
func unpack(file io.Reader) (map[string][]byte, error) {
	damaged := func(err error) error { return fmt.Errorf("it is damaged or cut short: %w", err) }
	unzipped, err := gzip.NewReader(io.LimitReader(file, maxUnpacked))
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) {
		return nil, errForeign
	} else if err != nil {
		return nil, damaged(err)
	}
	in := &io.LimitedReader{R: unzipped, N: maxUnpacked}
	contents, files := map[string][]byte{}, tar.NewReader(in)
	for first := true; ; first = false {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			if _, err = io.Copy(io.Discard, in); err == nil && in.N > 0 {
				return contents, nil
			}
		}
		if err == nil {
			if header.Size > maxFile {
				return nil, errHuge
			}
			if name := strings.TrimPrefix(path.Clean(header.Name), folder); slices.Contains([]string{indexFile, versionFile, operatorsFile, settingsFile, recordFile}, name) {
				contents[name], err = io.ReadAll(files)
			}
		}
		switch {
		case in.N == 0:
			return nil, errHuge
		case first && errors.Is(err, tar.ErrHeader):
			return nil, errForeign
		case err != nil:
			return nil, damaged(err)
		}
	}
}

func restore(contents map[string][]byte) (s client.State, record progress.Record, err error) {
	var marks struct {
		APIVersion, Kind string
		Format           int
	}
	if content, present := contents[indexFile]; !present {
		return s, record, fmt.Errorf("%w, as it has no %s", errForeign, folder+indexFile)
	} else if err := json.Unmarshal(content, &marks); err != nil {
		return s, record, fmt.Errorf("%s in it is damaged: %w", indexFile, err)
	} else if !strings.HasPrefix(marks.APIVersion, names.Group+"/") || marks.Kind != indexKind || marks.Format < 1 {
		return s, record, fmt.Errorf("%w, as its %s has another apiVersion or kind, or no format", errForeign, indexFile)
	} else if marks.Format > Format {
		return s, record, fmt.Errorf("it has format %d, and this program reads up to %d; use a newer kubectl cvo", marks.Format, Format)
	}
	var index Index
	var stored settings.UpdateSettings
	for _, part := range []struct {
		name string
		into any
	}{{indexFile, &index}, {versionFile, &s.Version}, {operatorsFile, &s.Operators}, {settingsFile, &stored}, {recordFile, &record}} {
		content, present := contents[part.name]
		switch {
		case !present && slices.Contains(index.Files, part.name):
			return s, record, fmt.Errorf("it is damaged or cut short: %s is missing", part.name)
		case bytes.Count(content, []byte("{")) > maxItems || bytes.Count(content, []byte(",")) > 5*maxItems:
			return s, record, errHuge
		case present:
			if err := json.Unmarshal(content, part.into); err != nil {
				return s, record, fmt.Errorf("%s in it is damaged: %w", part.name, err)
			}
		}
	}
	if index.Time.IsZero() {
		return s, record, fmt.Errorf("%s in it is damaged: it has no time", indexFile)
	} else if s.Version == nil {
		return s, record, fmt.Errorf("it holds no ClusterVersion; %s in it says why, and what else it holds", readmeFile)
	} else if len(s.Version.Status.History) > maxHistory {
		return s, record, errHuge
	} else if err := record.Check(); err != nil {
		return s, record, fmt.Errorf("%s in it is damaged: %w", recordFile, err)
	}
	s.Time, s.Runner, s.IgnoredSettings, s.Lease.Vacant = index.Time, index.RunBy, index.IgnoredSettings, index.NoOperator
	if s.Runner != client.Upstream {
		s.Record, s.Settings = record, stored.Spec
	}
	if index.Withheld {
		index.Warnings = append(index.Warnings, index.Cautions()[0])
	}
	for _, warning := range index.Warnings {
		s.Missing = append(s.Missing, errors.New(warning))
	}
	return s, record, nil
}
