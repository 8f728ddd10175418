package e2e

import (
	"crypto/tls"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/bootstrap"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/node"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestRenderMatchesUpstream(t *testing.T) {
	upstream, payload := testenv.Upstream(t), testenv.Release(t, "openshift-4.20")
	if !node.CanConfine() {
		t.Skip("upstream's render reads fixed paths, so it needs root or user namespaces")
	}
	run := func(program string) (rendered map[string][]string, image string) {
		base, err := node.Base(nil, program)
		testenv.Must(t, err)
		binary, err := os.ReadFile(program)
		testenv.Must(t, err)
		base, err = operatorimage.Append(base, map[string]operatorimage.File{operatorimage.Entrypoint: {Data: binary, Executable: true}})
		testenv.Must(t, err)
		root := t.TempDir()
		testenv.Must(t, errors.Join(node.Unpack(base, root), os.CopyFS(root, os.DirFS(payload)), os.CopyFS(root+"/bootstrap", bootstrap.FS())))
		output := func(args ...string) string {
			cmd := exec.Command(operatorimage.Entrypoint, args...)
			node.Confine(cmd, root, 0)
			out, err := cmd.Output()
			if err != nil {
				t.Fatalf("%s %v: %v", program, args, err)
			}
			return string(out)
		}
		output("render", "--output-dir=/out", "--release-image=registry.example.com/release:4.20")
		return objectsUnder(t, root+"/out"), output("image", "etcd")
	}
	want, wantImage := run(upstream)
	got, gotImage := run(testenv.Daemon(t))
	if len(want) < 10 || !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("our files or their objects differ:\n%v\nupstream's:\n%v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
	if gotImage != wantImage {
		t.Errorf("image etcd is %q, and upstream's %q", gotImage, wantImage)
	}
}

// objectsUnder returns the objects of each file, as JSON.
func objectsUnder(t *testing.T, dir string) map[string][]string {
	objects := map[string][]string{}
	names, err := fs.Glob(os.DirFS(dir), "*/*")
	testenv.Must(t, err)
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		testenv.Must(t, err)
		docs, err := manifestfile.Decode(data)
		testenv.Must(t, err)
		for _, doc := range docs {
			objects[name] = append(objects[name], string(doc.JSON))
		}
	}
	return objects
}

func TestMetricsCoverUpstream(t *testing.T) {
	upstream := testenv.Upstream(t)
	c := sandboxtest.New(t, sandbox.Options{Releases: []string{testenv.Release(t, "openshift-4.20")}})
	c.Timeout = 5 * time.Minute
	keys := t.TempDir() + "/tls"
	testenv.NewCertificate(t, "server", nil).Save(t, keys)
	scrape := func(program string) (body string) {
		address := freeAddress(t)
		c.Start(t, sandbox.OperatorOptions{Upstream: program, Args: []string{
			"--listen=" + address, "--serving-cert-file=" + keys + ".crt", "--serving-key-file=" + keys + ".key",
			"--hypershift", "--use-dns-for-services", "--metrics-url=https://" + freeAddress(t),
		}})
		c.Complete(t, c.Releases[0])
		testenv.EventuallyWithin(t, c.Timeout, func() (err error) {
			if _, body, err = getMetrics(address, "", &tls.Config{}); !strings.Contains(body, "\ncluster_version_payload{") || !strings.Contains(body, `type="completed"`) {
				return errors.Join(errors.New("the release is not in the metrics yet"), err)
			}
			return nil
		})
		testenv.Must(t, c.StopOperator())
		return body
	}
	ours, theirs := scrape(""), scrape(upstream)

	// Series of the cluster must match in every label but the reason; those of the process in label names.
	own := regexp.MustCompile(`reason="[^"]*"| \S+$`)
	values := regexp.MustCompile(`="[^"]*"| \S+$`)
	have := map[string]bool{}
	for line := range strings.SplitSeq(ours, "\n") {
		have[own.ReplaceAllString(line, "")], have[values.ReplaceAllString(line, "")] = true, true
	}
	compared := map[string]bool{}
	for line := range strings.SplitSeq(theirs, "\n") {
		if line == "" || line[0] == '#' || line == "go_memstats_lookups_total 0" { // Newer client libraries lack this constant.
			continue
		}
		shape := values.ReplaceAllString(line, "")
		if compared[shape] = true; !have[shape] || strings.HasPrefix(line, "cluster_") && !have[own.ReplaceAllString(line, "")] {
			t.Errorf("we lack %s", line)
		}
	}
	t.Log("compared:", slices.Sorted(maps.Keys(compared)))
}
