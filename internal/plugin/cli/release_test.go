package cli_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/match"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/clusterversionoperator/cluster-version-operator/install"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// runRelease runs `kubectl cvo release` in this process.
func runRelease(t *testing.T, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	return run(t, append([]string{"release"}, args...)...)
}

func mustRelease(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, err := runRelease(t, args...)
	if err != nil {
		t.Fatalf("release %s: %v\n%s", strings.Join(args, " "), err, stderr)
	}
	return strings.TrimSpace(stdout)
}

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	testenv.Must(t, os.CopyFS(dir, tree))
	return dir
}

func readTree(t *testing.T, fsys fs.FS, pattern string) map[string]string {
	t.Helper()
	names, err := fs.Glob(fsys, pattern)
	testenv.Must(t, err)
	files := map[string]string{}
	for _, name := range names {
		data, err := fs.ReadFile(fsys, name)
		testenv.Must(t, err)
		files[filepath.Base(name)] = string(data)
	}
	return files
}

// operatorFor returns an operator's image, without the program, that has one manifest more than install/.
func operatorFor(t *testing.T, architecture string, mediaType types.MediaType) v1.Image {
	t.Helper()
	base := mutate.MediaType(empty.Image, mediaType)
	if mediaType == types.OCIManifestSchema1 {
		base = mutate.ConfigMediaType(base, types.OCIConfigJSON)
	}
	base, err := mutate.ConfigFile(base, &v1.ConfigFile{OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"}})
	testenv.Must(t, err)
	files := map[string]operatorimage.File{
		"/manifests/0000_00_newer_00.yaml":      {Data: []byte("# Only in the image.\n")},
		"/release-manifests/0000_10_stale.yaml": {Data: []byte("# From an earlier release.\n")},
	}
	for name, content := range readTree(t, install.FS(), "*") {
		files["/manifests/"+name] = operatorimage.File{Data: []byte(content)}
	}
	image, err := operatorimage.Append(base, files)
	testenv.Must(t, err)
	return image
}

func TestReleaseImages(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server, err := registry.Start()
	testenv.Must(t, err)
	defer server.Close()
	push := func(repository string, content remote.Taggable) string {
		ref, err := name.ParseReference(server.Host + "/" + repository)
		testenv.Must(t, err)
		testenv.Must(t, remote.Push(ref, content))
		return ref.String()
	}
	app, err := random.Image(16, 1)
	testenv.Must(t, err)
	appDigest, err := app.Digest()
	testenv.Must(t, err)
	operator := push("cvo:1", operatorFor(t, "amd64", types.DockerManifestSchema2))
	files := map[string]string{
		"release.yaml": "apiVersion: cvo.openshift.io/v1\nkind: Release\nversion: 1.1.0+build.7\nprevious: [1.0.0]\nurl: https://example.com/notes\ncomponents: [{name: shop, namespace: shop}]\n",
		"shop/app.yaml": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {spec: {containers: [{name: app, readinessProbe: {tcpSocket: {port: 80}}, image: '" +
			push("shop/app:v2.3.4", app) + "'}]}}}}",
	}
	sources, out := writeTree(t, files), t.TempDir()
	image := mustRelease(t, "new", sources, "--operator-image", operator, "--to-image", server.Host+"/release", "--to-dir", out)
	oc := func(t *testing.T, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), testenv.OC(t), append([]string{"adm", "release", args[0], "--insecure"}, args[1:]...)...)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdout, err := cmd.Output()
		if err != nil || strings.Contains(strings.ToLower(stderr.String()), "error") {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		return stdout
	}

	t.Run("the same sources give the same digest", func(t *testing.T) {
		if again := mustRelease(t, "new", writeTree(t, files), "--operator-image", operator, "--to-image", server.Host+"/release:again"); again != image {
			t.Errorf("%s, then %s", image, again)
		}
	})
	t.Run("a tag that moves gets a warning", func(t *testing.T) {
		push("release:moved", app)
		for _, want := range []bool{true, false} {
			_, stderr, err := runRelease(t, "new", sources, "--operator-image", operator, "--to-image", server.Host+"/release:moved")
			if err != nil || strings.Contains(stderr, "has moved") != want {
				t.Errorf("got %q, %v; want a warning: %t", stderr, err, want)
			}
		}
	})
	t.Run("the image holds the directory, with the base's own manifests", func(t *testing.T) {
		pulled, pinned, err := registryclient.Client{}.Pull(t.Context(), server.Host+"/release:1.1.0_build.7", "")
		testenv.Must(t, err)
		got := readTree(t, pulled, "*/*")
		if pinned != image || !maps.Equal(got, readTree(t, os.DirFS(out), "*/*")) || got["0000_00_newer_00.yaml"] == "" {
			t.Errorf("pulled %s, with %d files", pinned, len(got))
		}
		if report := mustRelease(t, "lint", image); !strings.HasPrefix(report, "0 errors and 0 warnings") {
			t.Error(report)
		}
	})
	t.Run("oc adm release info", func(t *testing.T) {
		info := string(oc(t, "info", "--pullspecs", image))
		for _, want := range []string{"1.1.0+build.7", "Upgrades: 1.0.0", "https://example.com/notes", "app 2.3.4", server.Host + "/shop/app@" + appDigest.String(), "cluster-version-operator"} {
			if !strings.Contains(info, want) || strings.Contains(info, "Warning") {
				t.Fatalf("want %q and no warning in:\n%s", want, info)
			}
		}
	})
	t.Run("oc adm release extract", func(t *testing.T) {
		dir := t.TempDir()
		oc(t, "extract", "--to", dir, image)
		got, want := readTree(t, os.DirFS(dir), "*"), readTree(t, os.DirFS(out), "release-manifests/*")
		// oc writes image-references anew, with notes of its own.
		if !strings.Contains(got["image-references"], appDigest.String()) {
			t.Errorf("image-references: %s", got["image-references"])
		}
		for name := range got {
			got[name] = strings.TrimPrefix(got[name], "---\n")
		}
		if got["image-references"] = want["image-references"]; !maps.Equal(got, want) {
			t.Errorf("extracted %q\nwant %q", got, want)
		}
	})
	t.Run("a manifest list gives a release for each architecture", func(t *testing.T) {
		var list v1.ImageIndex = empty.Index
		for _, architecture := range []string{"amd64", "arm64"} {
			list = mutate.AppendManifests(list, mutate.IndexAddendum{
				Add: operatorFor(t, architecture, types.OCIManifestSchema1), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}},
			})
		}
		base := push("cvo:multi", list)
		multi := mustRelease(t, "new", sources, "--operator-image", base, "--to-image", server.Host+"/multi")
		for _, c := range []struct {
			args         []string
			architecture string
			multi        bool
		}{
			{[]string{sources, "--arch=arm64"}, "arm64", false},
			{[]string{"--from-release", multi}, "arm64", true},
			{[]string{"--from-release", multi, "--arch=arm64"}, "arm64", false},
			{[]string{"--from-release", image}, "amd64", false},
		} {
			built := mustRelease(t, append([]string{"new", "--operator-image", base, "--to-image", server.Host + "/rebuilt"}, c.args...)...)
			pulled, _, err := registryclient.Client{}.Pull(t.Context(), built, c.architecture)
			testenv.Must(t, err)
			release, err := payload.Load(pulled, payload.Options{Image: built})
			testenv.Must(t, err)
			if own, _ := release.Images.Named("cluster-version-operator"); release.MultiArch != c.multi || len(release.Images) != 2 || !strings.Contains(own.PullSpec, "/cvo@") {
				t.Errorf("%s: %+v with %v", c.args, release.Metadata, release.Images)
			}
			if info := string(oc(t, "info", "--filter-by-os=linux/"+c.architecture, built)); !strings.Contains(info, "linux/"+c.architecture) {
				t.Errorf("%s: %s", c.args, info)
			}
		}
		fewer := push("cvo:fewer", mutate.AppendManifests(mutate.RemoveManifests(list, match.Platforms(v1.Platform{OS: "linux", Architecture: "arm64"})), mutate.IndexAddendum{
			Add: operatorFor(t, "s390x", types.OCIManifestSchema1), Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: "s390x"}},
		}))
		for _, c := range []struct {
			operator, arch, want string
			fails                bool
		}{
			{operator, "", "ask for that with --arch", true},
			{operator, "amd64", "will be for amd64 alone", false},
			{fewer, "", "will not be for arm64", false},
			{fewer, "s390x", "it is for amd64, arm64, but --arch is s390x", true},
		} {
			_, stderr, err := runRelease(t, "new", "--from-release", multi, "--operator-image", c.operator, "--arch="+c.arch, "--dry-run")
			if (err != nil) != c.fails || !strings.Contains(stderr, c.want) {
				t.Errorf("%+v: got %v and %s", c, err, stderr)
			}
		}
		if _, stderr, err := runRelease(t, "new", "--from-release", out, "--operator-image", base, "--dry-run"); err == nil || !strings.Contains(stderr, "pick one with --arch") {
			t.Errorf("a release for one architecture became one for several: %s", stderr)
		}
	})
	t.Run("refusals write nothing", func(t *testing.T) {
		broken := maps.Clone(files)
		broken["shop/secret.yaml"] = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  key: ${KEY}\n"
		dir, target := writeTree(t, broken), filepath.Join(t.TempDir(), "out")
		for want, args := range map[string][]string{
			filepath.Join(dir, "shop/secret.yaml") + ":5: error": {dir},
			"needs --operator-image":                             {sources, "--to-image", server.Host + "/refused"},
			"has no /manifests":                                  {sources, "--operator-image", push("other:1", withPlatform(t, app))},
			"no image for linux/s390x":                           {sources, "--operator-image", operator, "--arch", "s390x"},
			"it is for amd64":                                    {"--from-release", image, "--arch", "arm64"},
			"neither a directory nor a pull spec":                {"--from-release", "releases/mistyped"},
		} {
			_, stderr, err := runRelease(t, append([]string{"new", "--to-dir", target}, args...)...)
			if _, absent := os.Stat(target); err == nil || !strings.Contains(stderr, want) || absent == nil {
				t.Errorf("%v: want %q in: %s", args, want, stderr)
			}
		}
	})
}

func withPlatform(t *testing.T, image v1.Image) v1.Image {
	t.Helper()
	config, err := image.ConfigFile()
	testenv.Must(t, err)
	config.OS, config.Architecture = "linux", "amd64"
	image, err = mutate.ConfigFile(image, config)
	testenv.Must(t, err)
	return image
}

func TestLintNamesPacketsTwoMistakes(t *testing.T) {
	stdout, _, err := runRelease(t, "lint", testenv.Release(t, "packet-0.3.11"), "-o", "json")
	var result struct {
		Findings []struct {
			Severity, Check, File, Message string
			Line                           int
		}
	}
	testenv.Must(t, json.Unmarshal([]byte(stdout), &result))
	if err == nil || len(result.Findings) != 2 {
		t.Fatalf("got %v and %s", err, stdout)
	}
	api, variable := result.Findings[0], result.Findings[1]
	if api.Check != "unserved-api" || !strings.Contains(api.File, "metrics-reader") || api.Line != 1 ||
		!strings.Contains(api.Message, "rbac.authorization.k8s.io/v1beta1 ClusterRole") || !strings.HasSuffix(api.Message, "use rbac.authorization.k8s.io/v1") {
		t.Errorf("got %+v", api)
	}
	if variable.Severity != "error" || variable.Line != 11 || !strings.Contains(variable.Message, "${PACKET_API_KEY}") {
		t.Errorf("got %+v", variable)
	}
}
