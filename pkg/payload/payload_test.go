package payload_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const references = `{"kind":"ImageStream","apiVersion":"image.openshift.io/v1","metadata":{"name":"4.1.0"},"spec":{"tags":[
{"name":"db","annotations":{"io.openshift.build.versions":"postgres=16.1.0"},"from":{"kind":"DockerImage","name":"r.test/db@sha256:aa"}},
{"name":"both","annotations":{"io.openshift.build.versions":"a=1.0.0, b=2.0.0"},"from":{"kind":"DockerImage","name":"r.test/both:v1"}}]}}`

// load reads a small payload with the given files added, replaced, or removed if empty.
func load(files map[string]string) (*payload.Release, error) {
	fsys := fstest.MapFS{
		"manifests/README":                   {},
		"release-manifests/image-references": {Data: []byte(references)},
		"release-manifests/release-metadata": {Data: []byte("\ufeff" + `{"kind":"cincinnati-metadata-v0","version":"4.1.0",
			"metadata":{"url":7,"io.openshift.upgrades.graph.release.channels":"stable, fast,"}}`)},
	}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
		if content == "" {
			delete(fsys, name)
		}
	}
	return payload.Load(fsys, payload.Options{Image: "r.test/release:1", Profile: "p"})
}

func object(kind, name, annotations string) string {
	version := map[bool]string{true: "apiextensions.k8s.io/v1", false: "v1"}[kind == "CustomResourceDefinition"]
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n  annotations: {%s}\n", version, kind, name, annotations)
}

func TestLoadOrdersAndExpands(t *testing.T) {
	release, err := load(map[string]string{
		"manifests/0000_90_own_a.yaml":         object("ConfigMap", `"{{.ReleaseImage}} {{.ClusterProfile}} {{.Images.db}}"`, ""),
		"release-manifests/0000_10_b-c_x.yml":  object("ConfigMap", `"{{.ReleaseImage}}"`, "") + "---\n---\n" + object("Secret", "s", ""),
		"release-manifests/0000_01_loose.json": `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"s"}}`,
		"release-manifests/notes.txt":          "not: [a manifest",
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, m := range release.Manifests {
		level, component := m.RunLevel()
		got = append(got, fmt.Sprintf("%s/%s:%d %s", level, component, m.Line, m.ID.Name))
	}
	want := []string{"90/own:1 r.test/release:1 p r.test/db@sha256:aa", "/:1 s", "10/b-c:1 {{.ReleaseImage}}", "10/b-c:8 s"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Equal(release.Channels, []string{"fast", "stable"}) || len(release.Warnings) != 1 {
		t.Errorf("channels %q, warnings %q", release.Channels, release.Warnings)
	}
}

func TestLoadRefusals(t *testing.T) {
	const file = "release-manifests/a.yaml"
	ok := object("Secret", "s", "")
	for _, c := range []struct{ file, content, want string }{
		{"manifests/README", "", "manifests/: file does not exist"},
		{"release-manifests/release-metadata", "", "release-metadata: file does not exist"},
		{"release-manifests/release-metadata", `{"kind":"x"}`, `release-metadata: kind is "x"`},
		{"release-manifests/release-metadata", `{"kind":"cincinnati-metadata-v0","version":"4.1"}`, `version "4.1" is not`},
		{"release-manifests/release-metadata", `{"kind":"cincinnati-metadata-v0","version":"4.2.0"}`, `image-references: metadata.name is "4.1.0"`},
		{file, ok + "---\na: b: c\n", file + ":7: mapping values"},
		{file, ok + "---\n" + ok, file + `:7: secret "s" is already defined at line 1`},
		{file, "\napiVersion: v1\nkind: Secret\n", file + ":2: the Secret has no metadata.name"},
		{file, "kind: Secret\nmetadata: {name: s}\n", "no valid apiVersion"},
		{file, "apiVersion: v1\nkind: List\nitems: []\n", "a List is not expanded"},
		{file, "- 1\n", "not an object"},
		{file, object("Secret", "s", "a: true"), "metadata.annotations has a value of the wrong type (bool)"},
		{"manifests/a.yaml", ok + "x: {{.Nope}}\n", "manifests/a.yaml:6:"},
		{"manifests/a.yaml", ok + "x: {{.Images.nope}}\n", `no entry for key "nope"`},
	} {
		if _, err := load(map[string]string{c.file: c.content}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
	}
}

func only(t *testing.T, kind, annotations string) *payload.Release {
	t.Helper()
	release, err := load(map[string]string{"release-manifests/a.yaml": object(kind, "x", annotations)})
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func TestSelect(t *testing.T) {
	const in, crd = `include.release.openshift.io/p: "true", `, "CustomResourceDefinition"
	for _, c := range []struct {
		kind, annotations string
		want              bool
	}{
		{"Secret", "", false},
		{"Secret", in, true},
		{"Secret", `include.release.openshift.io/p: "True"`, false},
		{"Secret", `include.release.openshift.io/q: "true"`, false},
		{"Secret", in + `exclude.release.openshift.io/hosted: "true"`, false},
		{"Secret", in + `release.openshift.io/feature-set: "OKD,Default"`, true},
		{"Secret", in + `release.openshift.io/feature-set: TechPreviewNoUpgrade`, false},
		{"Secret", in + `release.openshift.io/feature-set: "Default,Nope"`, false},
		{"Secret", in + `release.openshift.io/feature-gate: "On,-Off"`, true},
		{"Secret", in + `release.openshift.io/feature-gate: "Off"`, false},
		{"Secret", in + `release.openshift.io/feature-gate: "On", release.openshift.io/feature-set: Default`, false},
		{"Secret", in + `release.openshift.io/major-version: "4"`, false},
		{crd, in + `release.openshift.io/major-version: "4"`, true},
		{crd, in + `release.openshift.io/major-version: "-4"`, false},
	} {
		got := only(t, c.kind, c.annotations).Select(payload.Filter{Profile: "p", Exclude: "hosted", Gates: []string{"On"}})
		if (len(got) == 1) != c.want {
			t.Errorf("%s with %s: selected %d", c.kind, c.annotations, len(got))
		}
	}
}

func TestCapabilitiesAndOverrides(t *testing.T) {
	m := only(t, "Namespace", "capability.openshift.io/name: Console+Build").Manifests[0]
	if m.Enabled([]configv1.ClusterVersionCapability{"Console"}) || !m.Enabled([]configv1.ClusterVersionCapability{"Build", "Console"}) {
		t.Error("the object needs both capabilities")
	}
	off := configv1.ComponentOverride{Kind: "Namespace", Namespace: "ignored", Name: "x", Unmanaged: true}
	on := configv1.ComponentOverride{Kind: "Namespace", Name: "x"}
	if !m.Unmanaged([]configv1.ComponentOverride{off, on}) || m.Unmanaged([]configv1.ComponentOverride{on, off}) {
		t.Error("the first matching override decides")
	}
}

func TestImageVersions(t *testing.T) {
	images := only(t, "Secret", "").Images
	for _, c := range []struct{ pullSpec, operand, want string }{
		{"r.test/db@sha256:aa", "any", "16.1.0"},
		{"mirror.test/x@sha256:aa", "any", "16.1.0"},
		{"r.test/db@sha256:a", "any", ""},
		{"r.test/both:v1", "b", "2.0.0"},
		{"r.test/both:v1", "c", ""},
	} {
		if image, _ := images.Find(c.pullSpec); image.Version(c.operand) != c.want {
			t.Errorf("%s for %s: got %q, want %q", c.pullSpec, c.operand, image.Version(c.operand), c.want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(object("Secret", "'{{.ReleaseImage}}'", `include.release.openshift.io/p: "true"`), references)
	f.Fuzz(func(t *testing.T, manifest, references string) {
		release, err := load(map[string]string{"manifests/a.yaml": manifest, "release-manifests/image-references": references})
		if err != nil {
			if !strings.Contains(err.Error(), "manifests/") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, m := range release.Select(payload.Filter{Profile: "p"}) {
			if m.ID.Name == "" || m.ID.Kind == "" || len(m.JSON()) == 0 {
				t.Fatalf("incomplete manifest %s", m)
			}
		}
	})
}
