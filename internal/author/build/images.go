package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/google/go-containerregistry/pkg/name"
	imagev1 "github.com/openshift/api/image/v1"
	"golang.org/x/sync/errgroup"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

// reference is a pull spec in its parts. Tag and digest are empty where it gives none.
type reference struct {
	repository, tag, digest string
	// chosen is set if it has a placeholder. All of it is in repository then.
	chosen bool
}

func parseImage(written string) (reference, bool) {
	ref, err := name.ParseReference(written)
	if err != nil {
		return parseChosenImage(written)
	}
	r := reference{repository: registryclient.Repository(ref)}
	written, r.digest, _ = strings.Cut(written, "@")
	_, r.tag, _ = strings.Cut(path.Base(written), ":")
	return r, true
}

// covers reports whether r, as a pattern, matches another.
func (r reference) covers(other reference) bool {
	return r.repository == other.repository && (r.tag == "" || r.tag == other.tag) && (r.digest == "" || r.digest == other.digest)
}

// use is one place where a manifest names an image.
type use struct {
	reference
	written   string
	component *component
	object    *object
	path      yamlpath.Path
	// container is empty for an image that is only mentioned, as in an argument or a variable.
	container string
}

// runs reports whether a workload whose status can be reported runs the image.
func (b *builder) runs(u use) bool { return u.container != "" && b.reportable(u.component, u.object) }

// image is one entry of image-references.
type image struct {
	Image
	// uses holds where the manifests name it. They all agree on the reference.
	uses   []use
	pinned string
}

// mention matches what may be a pull spec within other text: it has a path, and a tag or digest.
var mention = regexp.MustCompile(`[A-Za-z0-9][\w.:-]*(?:/[\w.-]+)+(?::\w(?:[\w.-]*\w)?(?:@sha256:[0-9a-f]{64})?|@sha256:[0-9a-f]{64})`)

func (b *builder) findUses() (uses []use) {
	for _, c := range b.components {
		for _, o := range c.objects {
			if o.kind() == kinds.CRD || o.removal() {
				continue
			}
			inContainer := map[string]bool{}
			yamlpath.Containers(o.Object, func(at yamlpath.Path, container map[string]any) {
				written, _ := container["image"].(string)
				// Lint reports one that cannot be read.
				if ref, ok := parseImage(written); ok {
					containerName, _ := container["name"].(string)
					uses = append(uses, use{ref, written, c, o, at.Key("image"), cmp.Or(containerName, "unnamed")})
					inContainer[at.Key("image").String()] = true
				}
			})
			yamlpath.Strings(o.Object, func(at yamlpath.Path, value string) string {
				return replaceMentions(value, func(written string) string {
					if ref, ok := parseImage(written); ok && !inContainer[at.String()] {
						uses = append(uses, use{ref, written, c, o, at, ""})
					}
					return written
				})
			})
		}
	}
	return uses
}

// picks reports whether the release file's entry means the image of a use.
func (i Image) picks(u use) bool {
	switch {
	case i.Container != "":
		return u.container != "" && (i.Container == u.container || i.Container == u.object.GetName()+"/"+u.container)
	case i.Image != "":
		pattern, _ := parseImage(i.Image)
		return pattern.covers(u.reference)
	}
	return u.lastName() == i.Name
}

// lastName returns the last element of the repository.
func (r reference) lastName() string {
	last, _, _ := strings.Cut(path.Base(r.repository), ":")
	return last
}

// declare returns the image that an entry of the release file picks among candidates.
func (b *builder) declare(entry Image, candidates, all []use) (*image, error) {
	var picked []use
	var choices []string
	for _, u := range candidates {
		if entry.picks(u) && !slices.ContainsFunc(picked, func(p use) bool { return p.reference == u.reference }) {
			picked = append(picked, u)
		}
		if u.container != "" {
			choices = append(choices, fmt.Sprintf("%s/%s runs %s", u.object.GetName(), u.container, u.written))
		}
	}
	switch {
	case len(picked) == 0 && entry.Use != "" && entry.Image == "" && entry.Container == "":
		return &image{Image: entry}, nil // Listed only to be mirrored with the release.
	case len(picked) == 0:
		return nil, b.Spec.errorAt(entry.at, "no image in the manifests matches %s; pick one with image or container (%s)", entry.Name, cmp.Or(strings.Join(choices, "; "), "no container has one"))
	case len(picked) > 1:
		return nil, b.Spec.errorAt(entry.at, "%s matches both %s and %s; pick one with image or container", entry.Name, picked[0].written, picked[1].written)
	}
	return &image{Image: entry, uses: filter(all, func(u use) bool { return u.reference == picked[0].reference })}, nil
}

func filter(uses []use, keep func(use) bool) []use {
	return slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return !keep(u) })
}

// listImages returns the release's images: those that the release file names, then the other containers'.
func (b *builder) listImages(uses []use) ([]*image, error) {
	var images []*image
	var errs []error
	declare := func(entry Image, candidates []use) *image {
		i, err := b.declare(entry, candidates, uses)
		if errs = append(errs, err); err == nil {
			images = append(images, i)
		}
		return i
	}
	for _, c := range b.components {
		for _, entry := range c.Operands {
			c.operands = append(c.operands, declare(entry, filter(uses, func(u use) bool { return u.component == c })))
		}
	}
	for _, entry := range b.Spec.Images {
		declare(entry, uses)
	}
	for _, u := range uses {
		n := slices.IndexFunc(images, func(i *image) bool { return len(i.uses) > 0 && i.uses[0].reference == u.reference })
		if n < 0 && u.container != "" {
			n = len(images)
			images = append(images, &image{
				Image: Image{Name: b.uniqueName(u, images)},
				uses:  filter(uses, func(other use) bool { return other.reference == u.reference }),
			})
		}
		if c := u.component; b.runs(u) && c.Operands == nil && !images[n].Unpinned && !slices.Contains(c.operands, images[n]) {
			c.operands = append(c.operands, images[n])
		}
	}
	return images, errors.Join(errs...)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// uniqueName names an image after its repository, or else its component and container.
func (b *builder) uniqueName(u use, images []*image) string {
	candidates := []string{u.lastName(), u.component.Name + "-" + u.container}
	if u.chosen || slices.ContainsFunc(images, func(i *image) bool { return len(i.uses) > 0 && i.uses[0].repository == u.repository }) {
		candidates = candidates[1:] // The repository's name would not tell them apart.
	}
	for n := 2; ; n++ {
		for _, candidate := range candidates {
			candidate = strings.Trim(notInName.ReplaceAllString(strings.ToLower(candidate), "-"), "-")
			if candidate != operand.Operator && candidate != names.Operator &&
				!slices.ContainsFunc(images, func(i *image) bool { return i.Name == candidate }) &&
				!slices.ContainsFunc(b.tags, func(tag imagev1.TagReference) bool { return tag.Name == candidate }) {
				return candidate
			}
		}
		candidates = []string{fmt.Sprintf("%s-%s-%d", u.component.Name, u.container, n)}
	}
}

// versionInTag reads v1.2.3, 1.2.3-rc.1 and 1.2. A lone number may be a date or a build.
func versionInTag(tag string) string {
	if version, err := semver.ParseTolerant(tag); err == nil && strings.Contains(tag, ".") {
		return version.String()
	}
	return ""
}

// pin finds the digest and version of an image.
func (b *builder) pin(ctx context.Context, i *image) (err error) {
	written := i.Use
	if written == "" {
		written = i.uses[0].written
	}
	ref, _ := parseImage(written)
	if i.Version == "" {
		i.Version = versionInTag(ref.tag)
	}
	switch {
	case i.Unpinned:
		i.pinned = written
	case ref.digest != "":
		i.pinned = ref.repository + "@" + ref.digest
	default:
		if i.pinned, err = b.Pin(ctx, written); err != nil && i.Use != "" {
			return b.Spec.errorAt(i.at.Key("use"), "%w", err)
		} else if err != nil {
			return i.uses[0].object.errorAt(i.uses[0].path, "%w", err)
		}
	}
	return nil
}

// resolveImages pins every image, lists it in image-references, and fills in the placeholders.
func (b *builder) resolveImages(ctx context.Context) error {
	images, err := b.listImages(b.findUses())
	if err != nil {
		return err
	}
	if err := b.checkChosenImages(images); err != nil {
		return err
	}
	errs := make([]error, len(images))
	var group errgroup.Group
	group.SetLimit(8)
	for n, i := range images {
		group.Go(func() error {
			errs[n] = b.pin(ctx, i)
			return nil
		})
	}
	_ = group.Wait() // Errors are in errs, so that all are reported, in a fixed order.
	if err := errors.Join(errs...); err != nil {
		return err
	}

	replacements := map[reference]*image{}
	for _, i := range images {
		if len(i.uses) == 0 {
			continue
		}
		if other := replacements[i.uses[0].reference]; other != nil && other.pinned != i.pinned {
			return b.Spec.errorAt(i.at, "%s and %s both pick %s, but give different images for it", other.Name, i.Name, i.uses[0].written)
		}
		replacements[i.uses[0].reference] = i
	}
	versions := map[string]string{}
	for _, i := range images {
		if versions[i.Name] = i.Version; !i.Unpinned {
			b.setTag(i.Name, i.pinned, i.Version)
		}
	}
	for _, o := range b.all() {
		b.substitute(o, replacements, versions)
	}
	return nil
}

var versionPlaceholder = regexp.MustCompile(`0\.0\.1-snapshot(-[a-z0-9]+)*`)

// substitute writes the pinned images into an object, and the versions for which OpenShift's
// placeholders stand. One that names no known version is left for lint.
func (b *builder) substitute(o *object, replacements map[reference]*image, versions map[string]string) {
	replace := func(written string) string {
		if ref, ok := parseImage(written); ok && replacements[ref] != nil {
			return replacements[ref].pinned
		}
		return written
	}
	if o.kind() == kinds.CRD {
		return
	}
	isImage := map[string]bool{}
	yamlpath.Containers(o.Object, func(at yamlpath.Path, _ map[string]any) { isImage[at.Key("image").String()] = true })
	yamlpath.Strings(o.Object, func(at yamlpath.Path, value string) string {
		if isImage[at.String()] {
			return replace(value)
		}
		return versionPlaceholder.ReplaceAllStringFunc(replaceMentions(value, replace), func(placeholder string) string {
			if name, named := strings.CutPrefix(placeholder, "0.0.1-snapshot-"); named {
				return cmp.Or(versions[name], placeholder)
			}
			return b.Version
		})
	})
}
