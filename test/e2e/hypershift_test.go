package e2e

import (
	"crypto/tls"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

const hostedProfile = "ibm-cloud-managed"

// hyperShift is how a version of HyperShift decides whether a file of manifests/ stays for a feature set.
type hyperShift struct {
	versions    string
	featureSets []string
	keeps       func(name, content, featureSet string) bool
}

func hyperShifts() []hyperShift {
	named := []string{"Default", "CustomNoUpgrade", "DevPreviewNoUpgrade", "TechPreviewNoUpgrade"}
	annotation := regexp.MustCompile(`(?m)^.*release\.openshift\.io/feature-set:.*$`)
	return []hyperShift{
		{"4.19 to 4.21", named, func(name, _, featureSet string) bool {
			return !slices.ContainsFunc(named, func(other string) bool { return other != featureSet && strings.Contains(name, "-"+other) })
		}},
		// It searches the text, and takes the second word of the first line that it finds.
		{"4.22", append(named, "OKD"), func(_, content, featureSet string) bool {
			words := strings.Fields(annotation.FindString(content))
			return len(words) < 2 || strings.Contains(words[1], featureSet)
		}},
	}
}

// prepare copies a payload as HyperShift's first init container does.
func (p hyperShift) prepare(t *testing.T, from, featureSet string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.Must(t, os.CopyFS(dir, os.DirFS(from)))
	files, err := filepath.Glob(dir + "/manifests/*")
	testenv.Must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		testenv.Must(t, err)
		if strings.HasSuffix(file, "_deployment.yaml") || strings.HasSuffix(file, "_servicemonitor.yaml") || !p.keeps(filepath.Base(file), string(content), featureSet) {
			testenv.Must(t, os.Remove(file))
		}
	}
	return dir
}

// checkPruned checks that all which is left of manifests/ is meant for an OpenShift cluster with the feature set.
func checkPruned(t *testing.T, dir, featureSet string) {
	t.Helper()
	release, err := payload.Load(os.DirFS(dir), payload.Options{Image: "never.test/expanded", Profile: "never-expanded"})
	testenv.Must(t, err)
	meant := release.Select(payload.Filter{Profile: payload.DefaultProfile, FeatureSet: strings.TrimPrefix(featureSet, "Default")})
	seen := map[payload.ID]bool{}
	for _, m := range release.Manifests {
		if !strings.HasPrefix(m.File, "manifests/") {
			continue
		}
		if seen[m.ID] || !slices.Contains(meant, m) || strings.Contains(string(m.JSON()), "expanded") {
			t.Errorf("%s is repeated, is not for this cluster, or is a template", m)
		}
		seen[m.ID] = true
	}
}

// bootstrapHosted does what HyperShift's second init container does.
func (c bareCluster) bootstrapHosted(t *testing.T, dir string) {
	t.Helper()
	crds, err := filepath.Glob(dir + "/manifests/0000_00_cluster-version-operator_01_clusterversions*")
	testenv.Must(t, err)
	c.OC(t, "create", "namespace", "openshift-config")
	c.OC(t, "create", "namespace", "openshift-config-managed")
	c.OC(t, append([]string{"apply", "-f"}, crds...)...)
	version := filepath.Join(t.TempDir(), "version.json")
	testenv.Must(t, os.WriteFile(version, fmt.Appendf(nil, `{"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "metadata": {"name": "version"},
		"spec": {"clusterID": "8b6fb5a4-4a41-4f4e-9d3e-1d1d1d1d1d1d", "upstream": %q, "capabilities": {"baselineCapabilitySet": "None"}}}`, c.UpdateService), 0o600))
	for _, files := range []string{version, dir + "/manifests"} {
		testenv.Eventually(t, func() error { // A CRD is not served at once.
			if out, err := c.OCCommand(t, "apply", "-f", files).CombinedOutput(); err != nil {
				return fmt.Errorf("%w\n%s", err, out)
			}
			return nil
		})
	}
}

func TestUnderHyperShift(t *testing.T) {
	t.Parallel()
	c := newBareCluster(t)
	rebuilt := filepath.Join(t.TempDir(), "rebuilt")
	c.CVO(t, "release", "new", "--from-release", testenv.Release(t, "openshift-4.20"), "--to-dir", rebuilt)
	// Only manifests/ is pruned by rule, and the rest is slow to copy and load.
	others, err := filepath.Glob(rebuilt + "/release-manifests/*.*")
	testenv.Must(t, err)
	for _, file := range others {
		testenv.Must(t, os.Remove(file))
	}
	empty, applied := c.Save(t), map[string]bool{}
	for _, p := range hyperShifts() {
		for _, featureSet := range p.featureSets {
			t.Run(p.versions+"/"+featureSet, func(t *testing.T) {
				dir := p.prepare(t, rebuilt, featureSet)
				checkPruned(t, dir, featureSet)
				left, err := fs.Glob(os.DirFS(dir), "manifests/*")
				testenv.Must(t, err)
				if files := strings.Join(left, " "); !applied[files] {
					applied[files] = true
					c.bootstrapHosted(t, dir)
					c.Reset(t, empty)
				}
			})
		}
	}
	t.Run("an install and an update", func(t *testing.T) { c.runHosted(t, hyperShifts()[0].prepare(t, rebuilt, "Default")) })
}

// runHosted runs the operator with HyperShift's flags. An update there is a new pod with another release.
func (c bareCluster) runHosted(t *testing.T, dir string) {
	c.bootstrapHosted(t, dir)
	c.OC(t, "create", "configmap", "unwanted", "--namespace=default")
	keys, address := t.TempDir()+"/tls", freeAddress(t)
	testenv.NewCertificate(t, "server", nil).Save(t, keys)
	const configMap = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: default, annotations: {include.release.openshift.io/" + hostedProfile + ": 'true', %s}}}\n"
	for _, version := range []string{"4.20.0", "4.20.1"} {
		for name, content := range map[string]string{
			"release-metadata": fmt.Sprintf(`{"kind": "cincinnati-metadata-v0", "version": %q}`, version),
			"image-references": fmt.Sprintf(`{"kind": "ImageStream", "apiVersion": "image.openshift.io/v1", "metadata": {"name": %q}}`, version),
			// HyperShift adds a file of this name, which gives no component.
			"0000_01_cleanup.yaml": fmt.Sprintf(configMap, "unwanted", "release.openshift.io/delete: 'true'"),
			"0000_50_app_00.yaml":  fmt.Sprintf(configMap, "app", "version: "+version),
		} {
			testenv.Must(t, os.WriteFile(filepath.Join(dir, "release-manifests", name), []byte(content), 0o600))
		}
		r, err := c.AdoptRelease(dir, c.Registry.Host+"/hosted:"+version)
		testenv.Must(t, err)
		testenv.Must(t, c.StartOperator(sandbox.OperatorOptions{Release: r, Env: []string{"CLUSTER_PROFILE=" + hostedProfile}, Args: []string{
			"--enable-auto-update=false", "--listen=" + address, "--serving-cert-file=" + keys + ".crt", "--serving-key-file=" + keys + ".key", "--hypershift=true", "--v=4",
			"--use-dns-for-services=true", "--metrics-ca-bundle-file=" + keys + ".crt", "--metrics-url=https://" + freeAddress(t) + "?namespace=hosted",
		}}))
		c.Complete(t, r)
		if status, _, err := getMetrics(address, "", &tls.Config{}); status != http.StatusOK {
			t.Errorf("metrics: status %d, %v", status, err)
		}
		testenv.Must(t, c.StopOperator())
	}
	if left := c.OC(t, "get", "configmaps", "app", "unwanted", "--ignore-not-found", "--namespace=default", "-o", "jsonpath={range .items[*]}{.metadata.name} {.metadata.annotations.version}{end}"); left != "app 4.20.1" {
		t.Errorf("the ConfigMaps are %q", left)
	}
}
