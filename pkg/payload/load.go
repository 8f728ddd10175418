// Package payload loads a release, selects the manifests that a cluster gets, and maps the
// release's image pull specs to versions.
package payload

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"text/template"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

const (
	ownDir     = "manifests"
	releaseDir = "release-manifests"
)

// Release is a loaded payload. It is immutable.
type Release struct {
	Metadata
	// Image is the pull spec that the payload stands for.
	Image string
	// Created is when the release was built, or zero.
	Created time.Time
	Images  Images
	// Manifests holds every object in order, for all profiles and feature sets.
	Manifests []*Manifest
	// Extensions holds the entries of release-metadata whose keys start with cvo.openshift.io/.
	Extensions map[string]string
	// Warnings lists flaws that do not stop the release from being applied.
	Warnings []string
}

// Options gives the values for the templates in manifests/.
type Options struct {
	Image   string
	Profile string
}

// Load reads the payload at the root of fsys. Any flaw refuses it whole, naming the file and line.
func Load(fsys fs.FS, options Options) (*Release, error) {
	files, err := manifestFiles(fsys)
	if err != nil {
		return nil, err
	}
	release, err := LoadMetadata(fsys)
	if err != nil {
		return nil, err
	}
	release.Image = options.Image
	values := release.templateValues(options)

	results := make([]loadedFile, len(files))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4))
	for i, name := range files {
		group.Go(func() error {
			results[i] = loadFile(fsys, name, values)
			return nil
		})
	}
	_ = group.Wait() // Errors are in results, so that the first file's is the one reported.
	for _, result := range results {
		if result.err != nil {
			return nil, result.err
		}
		release.Manifests = append(release.Manifests, result.manifests...)
		release.Warnings = append(release.Warnings, result.warnings...)
	}
	return release, nil
}

// LoadFile reads one file of the payload at the root of fsys, for a caller that wants to go on
// past a flawed one. r need only come from LoadMetadata, and is not changed.
func (r *Release) LoadFile(fsys fs.FS, name string, options Options) ([]*Manifest, error) {
	loaded := loadFile(fsys, name, r.templateValues(options))
	return loaded.manifests, loaded.err
}

func (r *Release) templateValues(options Options) templateValues {
	values := templateValues{ReleaseImage: options.Image, ClusterProfile: options.Profile, Images: map[string]string{}}
	for _, image := range r.Images {
		values.Images[image.Name] = image.PullSpec
	}
	return values
}

func manifestFiles(fsys fs.FS) ([]string, error) {
	var files []string
	for _, dir := range []string{ownDir, releaseDir} {
		entries, err := fs.ReadDir(fsys, dir)
		if err != nil {
			return nil, fileError(dir+"/", err)
		}
		for _, entry := range entries {
			if !entry.IsDir() && manifestfile.IsManifest(entry.Name()) {
				files = append(files, path.Join(dir, entry.Name()))
			}
		}
	}
	return files, nil
}

type loadedFile struct {
	manifests []*Manifest
	warnings  []string
	err       error
}

func loadFile(fsys fs.FS, name string, values templateValues) loadedFile {
	data, err := readFile(fsys, name)
	if err == nil && path.Dir(name) == ownDir {
		data, err = expand(name, data, values)
	}
	if err != nil {
		return loadedFile{err: err}
	}
	docs, err := manifestfile.Decode(data)
	if err != nil {
		return loadedFile{err: fileError(name, err)}
	}
	var loaded loadedFile
	seen := map[ID]int{}
	for _, doc := range docs {
		m, err := newManifest(doc.JSON, name, doc.Line)
		if err != nil {
			return loadedFile{err: manifestfile.Errorf(name, doc.Line, "%w", err)}
		}
		if first, ok := seen[m.ID]; ok {
			return loadedFile{err: manifestfile.Errorf(name, doc.Line, "%s is %w at line %d", m.ID, manifestfile.ErrDuplicate, first)}
		}
		seen[m.ID] = doc.Line
		loaded.manifests = append(loaded.manifests, m)
		for _, repeat := range doc.Repeated {
			loaded.warnings = append(loaded.warnings, fmt.Sprintf("%s:%d: %s; the last value counts", name, repeat.Line, repeat.Message))
		}
	}
	return loaded
}

func readFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, fileError(name, err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, manifestfile.MaxFileBytes+1))
	if err == nil && len(data) > manifestfile.MaxFileBytes {
		err = manifestfile.ErrTooLarge
	}
	if err != nil {
		return nil, fileError(name, err)
	}
	return text.Decode(data), nil
}

func fileError(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		err = fs.ErrNotExist // It reads the same for a directory and for an image.
	}
	return manifestfile.InFile(name, err)
}

// templateValues is shared with every other cluster-version operator, because the outgoing one
// expands the incoming release's templates. Do not add to it.
type templateValues struct {
	ReleaseImage   string
	ClusterProfile string
	Images         map[string]string
}

func expand(name string, data []byte, values templateValues) ([]byte, error) {
	if !bytes.Contains(data, []byte("{{")) {
		return data, nil
	}
	var out limitedBuffer
	parsed, err := template.New(name).Option("missingkey=error").Parse(string(data))
	if err == nil {
		err = parsed.Execute(&out, values)
	}
	switch {
	case errors.Is(err, manifestfile.ErrTooLarge):
		return nil, fileError(name, err)
	case err != nil:
		return nil, templateError(name, data, err)
	}
	return out.data, nil
}

var (
	// text/template gives the place of an error only in its text, after the template's name.
	templatePlace = regexp.MustCompile(`(?s)^:(\d+)(?::\d+)?: (.*)`)
	secretKind    = regexp.MustCompile(`(?i)kind["']?:\s*["']?secret\b`)
)

func templateError(name string, source []byte, err error) error {
	line, cause := 0, strings.TrimPrefix(err.Error(), "template: "+name)
	if match := templatePlace.FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(match[1])
		cause = match[2]
	}
	if !errors.As(err, new(template.ExecError)) && secretKind.Match(source) {
		cause = "what follows {{ cannot be parsed" // The library's words quote it, and it may be part of a value.
	}
	return manifestfile.Errorf(name, line, "%s (in a Go template)", strings.TrimPrefix(cause, ": "))
}

type limitedBuffer struct{ data []byte }

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > manifestfile.MaxFileBytes {
		return 0, manifestfile.ErrTooLarge
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
