package payload

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
)

const (
	metadataFile    = releaseDir + "/release-metadata"
	referencesFile  = releaseDir + "/image-references"
	extensionPrefix = "cvo.openshift.io/"
)

// Metadata is what release-metadata says.
type Metadata struct {
	Version string
	// Previous lists the versions that may update to this one.
	Previous []string
	URL      string
	// Channels is sorted.
	Channels []string
	// MultiArch is set for a release that serves several architectures.
	MultiArch bool
}

// LoadMetadata reads release-metadata and image-references, and no manifests.
func LoadMetadata(fsys fs.FS) (*Release, error) {
	release := &Release{}
	if err := release.readMetadata(fsys); err != nil {
		return nil, err
	}
	if err := release.readReferences(fsys); err != nil {
		return nil, err
	}
	return release, nil
}

func (r *Release) readMetadata(fsys fs.FS) error {
	var file struct {
		Kind     string                     `json:"kind"`
		Version  string                     `json:"version"`
		Previous []string                   `json:"previous"`
		Metadata map[string]json.RawMessage `json:"metadata"`
	}
	if err := readDocument(fsys, metadataFile, &file); err != nil {
		return err
	}
	if want := "cincinnati-metadata-v0"; file.Kind != want {
		return manifestfile.Errorf(metadataFile, 0, "kind is %q, not %q", file.Kind, want)
	}
	if _, err := semver.Parse(file.Version); err != nil {
		return manifestfile.Errorf(metadataFile, 0, "version %q is not a semantic version: %w", file.Version, err)
	}
	text := func(key string) (value string) {
		if raw, ok := file.Metadata[key]; ok && json.Unmarshal(raw, &value) != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: metadata %q is not text and is ignored", metadataFile, key))
		}
		return value
	}
	r.Version, r.Previous, r.URL = file.Version, file.Previous, text("url")
	r.MultiArch = text("release.openshift.io/architecture") == "multi"
	for channel := range strings.SplitSeq(text("io.openshift.upgrades.graph.release.channels"), ",") {
		if channel = strings.TrimSpace(channel); channel != "" {
			r.Channels = append(r.Channels, channel)
		}
	}
	for key, raw := range file.Metadata {
		if strings.HasPrefix(key, extensionPrefix) {
			var value string
			if json.Unmarshal(raw, &value) != nil {
				return manifestfile.Errorf(metadataFile, 0, "metadata %q is not text", key)
			}
			if r.Extensions == nil {
				r.Extensions = map[string]string{}
			}
			r.Extensions[key] = value
		}
	}
	slices.Sort(r.Channels)
	r.Channels = slices.Compact(r.Channels)
	return nil
}

func (r *Release) readReferences(fsys fs.FS) error {
	var file struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Tags []struct {
				Name        string                      `json:"name"`
				Annotations map[string]string           `json:"annotations"`
				From        struct{ Kind, Name string } `json:"from"`
			} `json:"tags"`
		} `json:"spec"`
	}
	if err := readDocument(fsys, referencesFile, &file); err != nil {
		return err
	}
	if file.Kind != "ImageStream" || file.APIVersion != "image.openshift.io/v1" {
		return manifestfile.Errorf(referencesFile, 0, "found kind %q of %q, not an ImageStream of image.openshift.io/v1", file.Kind, file.APIVersion)
	}
	if file.Metadata.Name != r.Version {
		return manifestfile.Errorf(referencesFile, 0, "metadata.name is %q, but release-metadata gives version %q", file.Metadata.Name, r.Version)
	}
	r.Created = file.Metadata.CreationTimestamp.Time
	for _, tag := range file.Spec.Tags {
		if tag.From.Kind == "DockerImage" {
			versions := parseVersions(tag.Annotations["io.openshift.build.versions"])
			r.Images = append(r.Images, Image{Name: tag.Name, PullSpec: tag.From.Name, Versions: versions})
		}
	}
	return nil
}

func readDocument(fsys fs.FS, name string, into any) error {
	data, err := readFile(fsys, name)
	if err != nil {
		return err
	}
	docs, err := manifestfile.Decode(data)
	if err != nil {
		return fileError(name, err)
	}
	if len(docs) != 1 {
		return manifestfile.Errorf(name, 0, "found %d documents, not one", len(docs))
	}
	if err := json.Unmarshal(docs[0].JSON, into); err != nil {
		return fileError(name, err)
	}
	return nil
}
