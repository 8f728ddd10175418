package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// helmCluster is a cluster in which Helm installs the chart, and the releases that are built from that chart.
type helmCluster struct {
	*world
	// dir is where the plugin runs, and so writes its files.
	dir string
	// webTag and webDigest name one image, and workerDigest another.
	webTag, webDigest, workerDigest string
}

func newHelmCluster(t *testing.T) *helmCluster {
	testenv.Helm(t)
	c := newBareCluster(t)
	s := &helmCluster{world: worldOf(t, c.Cluster), dir: t.TempDir(), webTag: c.Registry.Host + "/shop/web:v1.0.0"}
	s.webDigest, s.workerDigest = pushStandIn(t, s.webTag), pushStandIn(t, c.Registry.Host+"/shop/worker:v1.0.0")
	return s
}

// helm runs the real helm, and returns all that it prints. env has further variables.
func (s *helmCluster) helm(t *testing.T, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), testenv.Helm(t), args...)
	cmd.Env = append(append(testenv.HelmEnv(s.Path("helm")), "KUBECONFIG="+s.Kubeconfig()), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// chart runs a command of helm's on the chart, with values in YAML. It must succeed.
func (s *helmCluster) chart(t *testing.T, env []string, command, namespace, values string, flags ...string) string {
	t.Helper()
	out, err := s.helm(t, env, append([]string{command, "shop", testenv.Chart(t), "--namespace", namespace,
		"--values", s.file(t, "images.yaml", "{webImage: '"+s.webTag+"', workerImage: '"+s.workerDigest+"'}"), "--values", s.file(t, "values.yaml", values)}, flags...)...)
	if err != nil {
		t.Fatalf("helm %s: %v\n%s", command, err, out)
	}
	return out
}

// file writes a file in the plugin's directory, and returns its path.
func (s *helmCluster) file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(s.dir, name)
	testenv.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (s *helmCluster) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(s.dir, name))
	testenv.Must(t, err)
	return string(content)
}

func settingsText(spec string) string {
	return "apiVersion: cvo.openshift.io/v1alpha1\nkind: UpdateSettings\nmetadata: {name: cluster}\nspec: " + spec + "\n"
}

// build makes a release of the chart as it renders in two namespaces, and of an optional component. edit changes the manifests.
func (s *helmCluster) build(t *testing.T, version string, edit func(string) string) *release.Release {
	t.Helper()
	const placeholders = `{replicas: '${cvo.replicas}', resources: '${cvo.resources}', domain: '${cvo.domain}', greeting: '${cvo.greeting}', autoscale: true}`
	sources := t.TempDir()
	for component, manifests := range map[string]string{
		"shop":    s.chart(t, nil, "template", "shop", placeholders, "--no-hooks") + fmt.Sprintf("\n---\n%s\n---\n%s", runDoc("seed", "install", "", s.workerDigest), runDoc("migrate", "update", "", s.workerDigest)),
		"outlet":  s.chart(t, nil, "template", "outlet", "{}", "--no-hooks"),
		"reports": "{apiVersion: v1, kind: ConfigMap, metadata: {name: reports}}",
	} {
		testenv.Must(t, os.Mkdir(filepath.Join(sources, component), 0o755))
		testenv.Must(t, os.WriteFile(filepath.Join(sources, component, "all.yaml"), []byte(edit(manifests)), 0o644))
	}
	r, err := s.AddRelease(t.Context(), buildRelease(t, sources, `
apiVersion: cvo.openshift.io/v1
kind: Release
version: `+version+`
parameters:
- {name: domain, type: string}
- {name: replicas, type: integer, default: 1}
- {name: greeting, type: string, default: hello}
- {name: resources, type: object, default: {limits: {memory: 32Mi}}}
components:
- {name: shop, namespace: shop}
- {name: outlet, namespace: outlet, operands: []}
- {name: reports, namespace: shop, optional: true, enabled: false}
`))
	testenv.Must(t, err)
	return r
}

// cvo runs the plugin with an answer on its input. It returns all that it prints, and whether it succeeded.
func (s *helmCluster) cvo(t *testing.T, answer string, args ...string) (string, bool) {
	cmd := s.CVOCommand(t, args...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(answer)
	out, err := cmd.CombinedOutput()
	if strings.Contains(string(out), shopPassword) || strings.Contains(string(out), encoded(shopPassword)) {
		t.Errorf("kubectl cvo %v shows the password:\n%s", args, out)
	}
	return string(out), err == nil
}

// does runs the plugin, which must succeed and say every text.
func (s *helmCluster) does(t *testing.T, args []string, texts ...string) string {
	t.Helper()
	out, ok := s.cvo(t, "", args...)
	if !ok {
		t.Fatalf("kubectl cvo %v failed:\n%s", args, out)
	}
	contains(t, out, texts...)
	return out
}

// looks runs the plugin, which must end as wanted, say every text and write nothing to the cluster.
func (s *helmCluster) looks(t *testing.T, succeeds bool, args []string, texts ...string) string {
	t.Helper()
	mark := s.Plane.Mark()
	out, ok := s.cvo(t, "no\n", args...)
	if ok != succeeds {
		t.Errorf("kubectl cvo %v succeeded: %t\n%s", args, ok, out)
	}
	contains(t, out, texts...)
	if writes := s.Audit(t, mark).By(controlplane.Admin).Writes(); len(writes) > 0 {
		t.Errorf("kubectl cvo %v wrote:\n%s", args, writes)
	}
	return out
}

// shopDoc refers to an object of the chart.
func shopDoc(kind, namespace, name string) doc {
	apiVersion := "v1"
	if kind == "Deployment" {
		apiVersion = "apps/v1"
	}
	return docf("{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: %s}}", apiVersion, kind, namespace, name)
}
