// Package gather collects what support needs of a cluster into one file, and reads that file back.
package gather

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// Format is the version of the file's form. Files and fields may be added within one.
const Format = 1

const (
	indexKind = "SupportFile"
	folder    = "cvo-gather/"

	indexFile     = "index.json"
	readmeFile    = "README.txt"
	versionFile   = "clusterversion.json"
	operatorsFile = "clusteroperators.json"
	settingsFile  = "updatesettings.json"
	recordFile    = "records/progress.json"
)

// The limits on size, before compression.
const (
	maxText  = 32 << 10
	maxFile  = 8 << 20
	maxTotal = 32 << 20
)

// Index says what a file holds, and what it lacks.
type Index struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Format     int       `json:"format"`
	Time       time.Time `json:"time"`
	// Plugin is the version of the program that gathered it.
	Plugin string `json:"plugin"`
	// RunBy, NoOperator, IgnoredSettings and Warnings are what status made of the cluster then.
	RunBy           string   `json:"runBy,omitempty"`
	NoOperator      bool     `json:"noOperator,omitempty"`
	IgnoredSettings bool     `json:"ignoredSettings,omitempty"`
	Warnings        []string `json:"warnings,omitempty"`
	// Withheld is set if messages and logs are left out, and Unchecked if they are kept although not all values were known.
	Withheld  bool `json:"withheld,omitempty"`
	Unchecked bool `json:"unchecked,omitempty"`
	// PodLogs is set if logs of other programs than our operator were asked for.
	PodLogs bool     `json:"podLogs,omitempty"`
	Files   []string `json:"files"`
	// Gaps say what could not be read, or was cut.
	Gaps []string `json:"gaps"`
}

// Archive is what has been gathered, with nothing in it that must not be shown.
type Archive struct {
	Index
	contents map[string][]byte
	size     int
}

// add keeps a file if there is room for it.
func (a *Archive) add(name string, content []byte) {
	switch {
	case a.contents[name] != nil:
	case len(content) > maxFile || a.size+len(content) > maxTotal:
		a.Gaps = append(a.Gaps, fmt.Sprintf("%s is left out: a file may have %d MiB, and all together %d MiB", name, maxFile>>20, maxTotal>>20))
	default:
		a.Files, a.contents[name], a.size = append(a.Files, name), content, a.size+len(content)
	}
}

// Cautions say where the file departs from what is usual.
func (i Index) Cautions() (cautions []string) {
	if i.Withheld {
		cautions = append(cautions, "Messages and logs are withheld, because the parameter and environment values to hide in them could not all be read. Gather with more rights, or with --keep-messages.")
	}
	if i.Unchecked {
		cautions = append(cautions, "Messages are kept although not all parameter and environment values could be read. Read them before you share the file.")
	}
	if i.PodLogs {
		cautions = append(cautions, "Pods' logs are included. They may hold what a pod has read from a Secret. Read them before you share the file.")
	}
	return cautions
}

func (i Index) readme() []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "Gathered at %s by kubectl cvo %s, in format %d.\n\n", i.Time.Format(time.RFC3339), i.Plugin, i.Format)
	b.WriteString("Read it with:\n  kubectl cvo status --from FILE\n  kubectl cvo history --from FILE\n  kubectl cvo timeline --from FILE -o update.svg\n\n" +
		"No Secret was read. Objects have only chosen fields, and (hidden) stands for a parameter or environment value.\n")
	for _, section := range []struct {
		title string
		lines []string
	}{{"Take care", i.Cautions()}, {"Not read, or cut", i.Gaps}, {"Files", i.Files}} {
		if len(section.lines) > 0 {
			fmt.Fprintf(&b, "\n%s:\n", section.title)
		}
		for _, line := range section.lines {
			fmt.Fprintf(&b, "  %s\n", text.Inline(line))
		}
	}
	return []byte(b.String())
}

func (a *Archive) write(out io.Writer) error {
	a.APIVersion, a.Kind, a.Format = names.APIVersion, indexKind, Format
	index, err := json.MarshalIndent(a.Index, "", " ")
	if err != nil {
		return err
	}
	a.contents[indexFile], a.contents[readmeFile] = index, a.readme()
	zipped := gzip.NewWriter(out)
	files := tar.NewWriter(zipped)
	for _, name := range append([]string{indexFile, readmeFile}, a.Files...) {
		if err := files.WriteHeader(&tar.Header{Name: folder + name, Mode: 0o600, Size: int64(len(a.contents[name])), ModTime: a.Time}); err != nil {
			return err
		}
		if _, err := files.Write(a.contents[name]); err != nil {
			return err
		}
	}
	return errors.Join(files.Close(), zipped.Close())
}

// Save writes the whole file, for its owner alone, or nothing.
func (a *Archive) Save(file string, overwrite bool) error {
	temp, err := os.CreateTemp(filepath.Dir(file), ".cvo-gather-")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if err := errors.Join(a.write(temp), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if !overwrite {
		// This claims the name. A hard link would too, but not every file system has those.
		claim, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		_ = claim.Close() // Nothing was written.
	}
	if err = os.Rename(temp.Name(), file); err != nil && !overwrite {
		_ = os.Remove(file) // The first error says more.
	}
	return err
}
