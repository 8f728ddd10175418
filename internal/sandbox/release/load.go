package release

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/openshift/library-go/pkg/manifest"
	"k8s.io/apimachinery/pkg/util/sets"
)

var fileName = regexp.MustCompile(`^0000_(\d+)_([a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*)_`)

// Load reads the payload in dir, which stands for image, and selects for a feature set.
func Load(dir, image, featureSet string) (*Release, error) {
	text, err := os.ReadFile(filepath.Join(dir, "release-manifests", "release-metadata"))
	if err != nil {
		return nil, err
	}
	var metadata struct{ Version string }
	if err := json.Unmarshal(text, &metadata); err != nil {
		return nil, err
	}
	r := &Release{Dir: dir, Image: image, Version: metadata.Version}
	profile := "self-managed-high-availability"
	for _, sub := range []string{"manifests", "release-manifests"} {
		entries, err := os.ReadDir(filepath.Join(dir, sub))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, sub, entry.Name()))
			if err != nil {
				return nil, err
			}
			if sub == "manifests" {
				t, err := template.New(entry.Name()).Parse(string(text))
				if err != nil {
					return nil, err
				}
				var out bytes.Buffer
				if err := t.Execute(&out, map[string]any{"ReleaseImage": image, "ClusterProfile": profile}); err != nil {
					return nil, err
				}
				text = out.Bytes()
			}
			manifests, err := manifest.ParseManifests(bytes.NewReader(text))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name(), err)
			}
			for _, m := range manifests {
				if m.Include(nil, &featureSet, &profile, nil, nil, sets.New[string](), nil) != nil {
					continue
				}
				o := Object{
					ID:         ID{Group: m.GVK.Group, Kind: m.GVK.Kind, Namespace: m.Obj.GetNamespace(), Name: m.Obj.GetName()},
					APIVersion: m.GVK.Version, File: entry.Name(), JSON: m.Raw,
					Delete:     m.Obj.GetAnnotations()["release.openshift.io/delete"] == "true",
					CreateOnly: strings.EqualFold(m.Obj.GetAnnotations()["release.openshift.io/create-only"], "true"),
				}
				if match := fileName.FindStringSubmatch(o.File); match != nil {
					o.Level, o.Component = match[1], match[2]
				}
				r.Objects = append(r.Objects, o)
			}
		}
	}
	return r, nil
}
