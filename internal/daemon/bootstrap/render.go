// Package bootstrap writes the manifests with which OpenShift's installer starts a cluster.
package bootstrap

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Options say what to render for.
type Options struct {
	ReleaseImage string
	Profile      string
	// FeatureGateFile and ClusterVersionFile are the paths of manifests, or empty.
	FeatureGateFile, ClusterVersionFile string
}

// Files returns the content of each output file, by its path under the output directory.
func Files(root fs.FS, options Options) (map[string][]byte, error) {
	filter, err := readFeatureGate(options.FeatureGateFile)
	if err != nil {
		return nil, err
	}
	filter.Profile = options.Profile
	overrides, err := readOverrides(options.ClusterVersionFile)
	if err != nil {
		return nil, err
	}
	release, err := payload.Load(root, payload.Options{Image: options.ReleaseImage, Profile: options.Profile})
	if err != nil {
		return nil, err
	}
	documents := map[string][][]byte{}
	selected := release.Select(filter)
	for _, m := range release.Manifests {
		if removal, _ := m.Removal(); removal || !neededBeforeOperator(m) || m.Unmanaged(overrides) {
			continue
		}
		if slices.Contains(selected, m) || m.FromOperator() && forAnyProfile(m) {
			name := path.Join("manifests", path.Base(m.File))
			documents[name] = append(documents[name], m.JSON())
		}
	}
	pods, err := staticPods(root, options, release.Images)
	if err != nil {
		return nil, err
	}
	maps.Copy(documents, pods)
	return onePerFile(documents), nil
}

// onePerFile gives each object a file, since the installer's programs read only a file's first. That one
// keeps the file's name, and the others get names that sort after it.
func onePerFile(documents map[string][][]byte) map[string][]byte {
	files := map[string][]byte{}
	for name, objects := range documents {
		files[name] = slices.Concat(objects[0], []byte("\n"))
	}
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		for _, object := range documents[name][1:] {
			free := name
			for n := 2; files[free] != nil; n++ {
				free = fmt.Sprintf("%s_%d%s", strings.TrimSuffix(name, path.Ext(name)), n, path.Ext(name))
			}
			files[free] = slices.Concat(object, []byte("\n"))
		}
	}
	return files
}

// neededBeforeOperator reports whether an object is wanted before the operator runs. Monitoring is not: its
// kinds are not served yet.
func neededBeforeOperator(m *payload.Manifest) bool {
	if m.FromOperator() {
		return !slices.Contains([]string{
			"0000_90_cluster-version-operator_00_prometheusrole.yaml",
			"0000_90_cluster-version-operator_01_prometheusrolebinding.yaml",
			"0000_90_cluster-version-operator_02_servicemonitor.yaml",
		}, path.Base(m.File))
	}
	return m.ID.Group == configv1.GroupName && (m.ID.Kind == "ClusterImagePolicy" || m.ID.Kind == "ImagePolicy")
}

// forAnyProfile reports whether an object has no annotations to select it by. OpenShift 4.20's
// network policy is one, and rendering is the only way by which it reaches a cluster.
func forAnyProfile(m *payload.Manifest) bool {
	object, err := m.Object()
	return err == nil && len(object.GetAnnotations()) == 0
}

func staticPods(root fs.FS, options Options, images payload.Images) (map[string][][]byte, error) {
	entries, err := fs.ReadDir(root, "bootstrap")
	if err != nil {
		return nil, err
	}
	values := struct {
		ReleaseImage, ClusterProfile string
		Images                       map[string]string
	}{options.ReleaseImage, options.Profile, map[string]string{}}
	for _, image := range images {
		values.Images[image.Name] = image.PullSpec
	}
	documents := map[string][][]byte{}
	for _, entry := range entries {
		name := path.Join("bootstrap", entry.Name())
		if entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
			continue
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return nil, err
		}
		var expanded bytes.Buffer
		parsed, err := template.New(name).Option("missingkey=error").Parse(string(source))
		if err == nil {
			err = parsed.Execute(&expanded, values)
		}
		if err != nil {
			return nil, fmt.Errorf("%s (in a Go template)", strings.TrimPrefix(err.Error(), "template: "))
		}
		docs, err := manifestfile.Decode(expanded.Bytes())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, doc := range docs {
			documents[name] = append(documents[name], doc.JSON)
		}
	}
	return documents, nil
}

// Write saves the result of Files under dir.
func Write(dir string, files map[string][]byte) error {
	for _, sub := range []string{"manifests", "bootstrap"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o755); err != nil {
			return err
		}
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
