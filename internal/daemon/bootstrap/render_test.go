package bootstrap_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/bootstrap"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func image() fstest.MapFS {
	object := func(apiVersion, kind, name, annotations string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: '" + name + "', annotations: {" + annotations + "}}}\n---\n"
	}
	const ours, config = "include.release.openshift.io/p: 'true', ", "config.openshift.io/v1"
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"release-manifests/release-metadata": `{"kind": "cincinnati-metadata-v0", "version": "4.1.0"}`,
		"release-manifests/image-references": `{"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": "4.1.0"}}`,
		"release-manifests/policy.yaml":      object(config, "ClusterImagePolicy", "{{.ReleaseImage}}", ours) + object("v1", "ConfigMap", "late", ours),
		"manifests/own.yaml":                 object("v1", "Namespace", "{{.ClusterProfile}}", ours) + object("v1", "Namespace", "second", ours+"capability.openshift.io/name: Console"),
		"manifests/own_2.yaml":               object("v1", "Namespace", "namesake", ours),
		"manifests/other.yaml":               object("v1", "Namespace", "other", "include.release.openshift.io/q: 'true'"),
		"manifests/removed.yaml":             object("v1", "Namespace", "removed", ours+"release.openshift.io/delete: 'true'"),
		"manifests/preview.yaml":             object("v1", "Namespace", "preview", ours+"release.openshift.io/feature-set: TechPreviewNoUpgrade"),
		"manifests/gated.yaml":               object("v1", "Namespace", "gated", ours+"release.openshift.io/feature-gate: G"),
		"bootstrap/pod.yaml":                 object("v1", "Pod", "{{.ReleaseImage}}", ""),

		"manifests/0000_90_cluster-version-operator_00_prometheusrole.yaml": object("v1", "Role", "monitoring", ours),
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "input.yaml")
	testenv.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

const gate = "apiVersion: config.openshift.io/v1\nkind: FeatureGate\n"

func TestFiles(t *testing.T) {
	options := bootstrap.Options{ReleaseImage: "r.test/r", Profile: "p"}
	check := func(want ...string) map[string][]byte {
		t.Helper()
		files, err := bootstrap.Files(image(), options)
		testenv.Must(t, err)
		if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
			t.Fatalf("rendered %v, want %v", got, want)
		}
		return files
	}
	files := check("bootstrap/pod.yaml", "manifests/own.yaml", "manifests/own_2.yaml", "manifests/own_3.yaml", "manifests/policy.yaml")
	for name, want := range map[string]string{
		"bootstrap/pod.yaml": "r.test/r", "manifests/policy.yaml": "{{.ReleaseImage}}",
		"manifests/own.yaml": `"p"`, "manifests/own_2.yaml": `"namesake"`, "manifests/own_3.yaml": `"second"`,
	} {
		if got := string(files[name]); !json.Valid(files[name]) || !strings.Contains(got, want) || strings.Contains(got, "late") {
			t.Errorf("%s is %s, want %s in it", name, got, want)
		}
	}

	options.FeatureGateFile = file(t, "\ufeff---\r\n"+gate+"spec: {featureSet: TechPreviewNoUpgrade}\r\nstatus: {featureGates: [{enabled: [{name: G}]}]}")
	options.ClusterVersionFile = file(t, `{apiVersion: config.openshift.io/v1, kind: ClusterVersion, spec: {overrides: [
		{group: config.openshift.io, kind: ClusterImagePolicy, name: "{{.ReleaseImage}}", unmanaged: true}]}}`)
	check("bootstrap/pod.yaml", "manifests/gated.yaml", "manifests/own.yaml", "manifests/own_2.yaml", "manifests/own_3.yaml", "manifests/preview.yaml")
}

func TestBadInput(t *testing.T) {
	badTemplate := image()
	badTemplate["bootstrap/pod.yaml"].Data = []byte("{{.Nothing}}")
	for want, c := range map[string]struct {
		root    fs.FS
		options bootstrap.Options
	}{
		"input.yaml: found 2 objects":            {image(), bootstrap.Options{FeatureGateFile: file(t, gate+"---\n"+gate)}},
		"input.yaml: found 0 objects":            {image(), bootstrap.Options{FeatureGateFile: file(t, "")}},
		"input.yaml: status.featureGates has 2":  {image(), bootstrap.Options{FeatureGateFile: file(t, gate+"status: {featureGates: [{}, {}]}")}},
		"input.yaml: found kind \"FeatureGate\"": {image(), bootstrap.Options{ClusterVersionFile: file(t, gate)}},
		"bootstrap/pod.yaml:1":                   {badTemplate, bootstrap.Options{Profile: "p"}},
	} {
		if _, err := bootstrap.Files(c.root, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}
