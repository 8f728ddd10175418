package payload

import (
	"maps"
	"slices"
	"strings"
)

// Image is one tag of image-references.
type Image struct {
	Name     string
	PullSpec string
	// Versions holds the io.openshift.build.versions annotation: component name to version.
	Versions map[string]string
}

// Images is a release's image list.
type Images []Image

// Named returns the image with the given tag name.
func (images Images) Named(name string) (Image, bool) {
	for _, image := range images {
		if image.Name == name {
			return image, true
		}
	}
	return Image{}, false
}

// Find returns the image that a pull spec names. A digest matches in any repository, so that a
// mirrored image is found.
func (images Images) Find(pullSpec string) (Image, bool) {
	_, digest, pinned := strings.Cut(pullSpec, "@")
	var found Image
	ok := false
	for _, image := range images {
		if image.PullSpec == pullSpec || pinned && strings.HasSuffix(image.PullSpec, "@"+digest) {
			if len(image.Versions) > 0 {
				return image, true
			}
			if !ok {
				found, ok = image, true
			}
		}
	}
	return found, ok
}

// Version returns the version that the image stands for: the one under the given operand's name,
// else under the tag's name, else the only one. It is empty if there is none or several to choose from.
func (image Image) Version(operand string) string {
	for _, name := range []string{operand, image.Name} {
		if version, ok := image.Versions[name]; ok {
			return version
		}
	}
	if len(image.Versions) == 1 {
		return slices.Collect(maps.Values(image.Versions))[0]
	}
	return ""
}

func parseVersions(annotation string) map[string]string {
	var versions map[string]string
	for pair := range strings.SplitSeq(annotation, ",") {
		name, version, _ := strings.Cut(pair, "=")
		if name, version = strings.TrimSpace(name), strings.TrimSpace(version); name != "" && version != "" {
			if versions == nil {
				versions = map[string]string{}
			}
			versions[name] = version
		}
	}
	return versions
}
