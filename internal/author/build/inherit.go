package build

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// inherit takes over another release's manifests byte for byte, except those of its operator.
func (b *builder) inherit() error {
	if b.From == nil {
		return nil
	}
	if err := b.inheritFrom(b.From); err != nil {
		return fmt.Errorf("the release to build on: %w", err)
	}
	return nil
}

func (b *builder) inheritFrom(from fs.FS) (err error) {
	options := payload.Options{Image: "release.invalid/release", Profile: payload.DefaultProfile}
	if b.base, err = payload.Load(from, options); err != nil {
		return err
	}
	if err := b.checkArchitectures(); err != nil {
		return err
	}
	if unknown := capability.Unknown(b.base.Manifests); len(unknown) > 0 {
		return fmt.Errorf("it has capabilities that this version does not know, whose objects would never be applied: %s; use a newer plugin and operator", capability.Join(unknown))
	}
	var references imagev1.ImageStream
	if err := readJSON(from, referencesFile, &references); err != nil {
		return err
	}
	if err := readJSON(from, metadataFile, &b.metadata); err != nil {
		return err
	}
	b.tags, b.Output.Created = references.Spec.Tags, b.base.Created
	ours := map[string][]*payload.Manifest{}
	for _, name := range b.names() {
		if manifestfile.IsManifest(name) {
			if ours[name], err = b.base.LoadFile(b.FS(), name, options); err != nil {
				return err
			}
		}
	}
	files, err := readDir(from, releaseDir)
	if err != nil {
		return err
	}
	for name, content := range files {
		b.keep(path.Join(releaseDir, name), content)
	}
	theirs := map[string][]*payload.Manifest{}
	for _, m := range b.base.Manifests {
		theirs[m.File] = append(theirs[m.File], m)
	}
	for _, m := range b.base.Manifests {
		switch _, isPolicy := m.Annotation(signature.PolicyAnnotation); {
		case isPolicy && b.Spec.Verification == nil:
			b.note("The release keeps the signing keys of %s. If you sign its successors yourself, give your key under verification in a release file.", m.File)
		case isPolicy && len(theirs[m.File]) > 1:
			return fmt.Errorf("%s holds other objects besides the signing keys, so these cannot be replaced", m.File)
		case isPolicy:
			delete(b.files, m.File)
			delete(b.inherited, m.File)
		case path.Dir(m.File) == ownDir && theirs[m.File][0] == m:
			if err := b.inheritOperatorFile(from, theirs[m.File], ours); err != nil {
				return err
			}
		}
	}
	return nil
}

// inheritOperatorFile decides on one file of the old operator's manifests/. Files that run that operator
// are dropped. Files that the rest of the release may need are kept: the admin gates, which belong to the
// release, and APIs that this operator's manifests lack.
func (b *builder) inheritOperatorFile(from fs.FS, file []*payload.Manifest, ours map[string][]*payload.Manifest) error {
	var ourCopies []string
	for name, manifests := range ours {
		if slices.ContainsFunc(manifests, func(m *payload.Manifest) bool { return m.ID == file[0].ID }) {
			ourCopies = append(ourCopies, name)
		}
	}
	id := file[0].ID
	gates := id.GroupKind() == kinds.ConfigMap && strings.HasPrefix(id.Namespace, names.ConfigNamespace)
	api := len(ourCopies) == 0 && (id.GroupKind() == kinds.CRD || strings.HasSuffix(id.Group, ".openshift.io") && id.Namespace == "")
	if len(file) > 1 || !gates && !api || slices.ContainsFunc(ourCopies, func(name string) bool { return len(ours[name]) > 1 }) {
		return nil
	}
	content, err := fs.ReadFile(from, file[0].File)
	if err != nil {
		return err
	}
	for _, name := range ourCopies {
		delete(b.files, name)
		delete(ours, name)
	}
	name := file[0].File
	for b.files[name] != nil {
		name = strings.TrimSuffix(name, path.Ext(name)) + "_inherited" + path.Ext(name)
	}
	b.keep(name, content)
	return nil
}

func (b *builder) inheritsNamespace(name string) bool {
	return b.base != nil && slices.ContainsFunc(b.base.Manifests, func(m *payload.Manifest) bool {
		return m.ID == payload.ID{Kind: kinds.Namespace.Kind, Name: name}
	})
}

// readJSON reads a file that payload.Load has found to hold one document.
func readJSON(fsys fs.FS, name string, into any) error {
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return err
	}
	docs, err := manifestfile.Decode(data)
	if err == nil {
		err = json.Unmarshal(docs[0].JSON, into)
	}
	if err != nil {
		return manifestfile.InFile(name, err)
	}
	return nil
}
