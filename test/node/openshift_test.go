package node

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// keptOperator is the one ClusterOperator in the trimmed payload. The test reports for it, and so
// decides when an update can end.
const keptOperator = "dns"

// openShift is a node that stands in for an OpenShift cluster.
type openShift struct {
	*platform
	oc string
}

// version reads the ClusterVersion. No journal can follow it, since each operator changes its CRD.
func (o *openShift) version(t *testing.T) *configv1.ClusterVersion {
	t.Helper()
	cv, err := o.config.ConfigV1().ClusterVersions().Get(t.Context(), "version", metav1.GetOptions{})
	testenv.Must(t, err)
	return cv
}

func loadStock(t *testing.T, image string) *payload.Release {
	t.Helper()
	loaded, err := payload.Load(os.DirFS(testenv.Release(t, "openshift-4.20")), payload.Options{Image: image, Profile: payload.DefaultProfile})
	testenv.Must(t, err)
	return loaded
}

// runsHere reports whether a component's object can exist on the node. Those that cannot need OpenShift's
// images, its own API servers, or its signature stores.
func runsHere(m *payload.Manifest) bool {
	_, keys := m.Annotation(signature.PolicyAnnotation)
	return !keys && (m.ID.Kind != "ClusterOperator" || m.ID.Name == keptOperator) && !slices.Contains([]string{
		"Deployment", "DaemonSet", "Job", "CronJob", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "ImageStream", "OAuthClient",
	}, m.ID.Kind)
}

// stock pushes a release with upstream's program, its manifests/ untouched, and what runs here of the rest.
func (o *openShift) stock(t *testing.T, program, version string) *release {
	t.Helper()
	dir, loaded := testenv.Release(t, "openshift-4.20"), loadStock(t, "")
	read := func(name string) []byte {
		content, err := os.ReadFile(name)
		testenv.Must(t, err)
		return content
	}
	files := map[string]operatorimage.File{operatorimage.Entrypoint: {Data: read(program), Executable: true}}
	for _, name := range []string{"/release-manifests/release-metadata", "/release-manifests/image-references"} {
		files[name] = operatorimage.File{Data: bytes.ReplaceAll(read(dir+name), []byte(`"`+loaded.Version+`"`), []byte(`"`+version+`"`))}
	}
	for _, m := range loaded.Manifests {
		name, content := "/"+m.File, m.JSON()
		if m.ID.Kind == "ClusterOperator" {
			content = fmt.Appendf(nil, `{apiVersion: config.openshift.io/v1, kind: ClusterOperator, status: {versions: [{name: operator, version: %s}]},
				metadata: {name: %s, annotations: {include.release.openshift.io/%s: "true"}}}`, version, m.ID.Name, payload.DefaultProfile)
		}
		if path.Dir(m.File) == "manifests" {
			files[name] = operatorimage.File{Data: read(dir + name)}
		} else if runsHere(m) {
			document, err := yaml.JSONToYAML(content)
			testenv.Must(t, err)
			files[name] = operatorimage.File{Data: slices.Concat(files[name].Data, []byte("---\n"), document)}
		}
	}
	image, err := operatorimage.Append(o.base(t, program), files)
	testenv.Must(t, err)
	config, err := image.ConfigFile()
	testenv.Must(t, err)
	config.Config.Entrypoint = []string{operatorimage.Entrypoint}
	image, err = mutate.Config(image, config.Config)
	testenv.Must(t, err)
	return &release{version: version, image: o.push(t, image, "stock/release")}
}

func (o *openShift) apply(t *testing.T, manifests ...string) {
	t.Helper()
	testenv.Eventually(t, func() error { // A CRD is not served at once.
		cmd := o.command("kubectl", "apply", "--server-side", "--field-manager=installer", "--filename=-")
		cmd.Stdin = strings.NewReader("# YAML, although the first object may be JSON\n" + strings.Join(manifests, "\n---\n"))
		if out, err := cmd.CombinedOutput(); err != nil {
			return errors.Join(err, errors.New(string(out)))
		}
		return nil
	})
}

// assignUsers does the one thing of OpenShift's security context constraints that our pod counts on.
const assignUsers = `
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: users}
spec:
  reinvocationPolicy: Never
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  matchConditions: [{name: constraint, expression: "object.metadata.?annotations[?'openshift.io/required-scc'].orValue('') == 'hostnetwork-v2'"}]
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/securityContext/runAsUser', value: 1000650000}]"}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: users}
spec: {policyName: users}`

// bootstrap does what OpenShift's installer and the components that cannot run here would, and starts
// the operator of a stock release from its own Deployment.
func (o *openShift) bootstrap(t *testing.T, r *release) {
	t.Helper()
	r.requested = time.Now()
	o.pods = keepJournal[*corev1.Pod](o.lifetime, t, o.kube.CoreV1().Pods(metav1.NamespaceAll).Watch)
	o.run(t, "kubectl", "label", "node/node", "node-role.kubernetes.io/master=")
	o.run(t, "kubectl", "taint", "node", "node", "node-role.kubernetes.io/master:NoSchedule")
	keys := filepath.Join(o.keys, "serving")
	testenv.NewCertificate(t, "server", nil).Save(t, keys)
	o.run(t, "kubectl", "create", "secret", "tls", operatorName+"-serving-cert", "--namespace", operatorNamespace, "--cert", keys+".crt", "--key", keys+".key")
	o.run(t, "kubectl", "create", "configmap", "openshift-service-ca.crt", "--namespace", operatorNamespace, "--from-file=service-ca.crt="+keys+".crt")

	first, namespaces := []string{assignUsers}, sets.New[string]()
	var operator []string
	for _, m := range loadStock(t, r.image).Select(payload.Filter{Profile: payload.DefaultProfile}) {
		level, _ := m.RunLevel()
		switch removal, _ := m.Removal(); {
		case removal:
		case m.ID.Kind == "CustomResourceDefinition" && strings.HasSuffix(m.ID.Name, "."+configv1.GroupName):
			first = append(first, string(m.JSON()))
		case path.Dir(m.File) == "manifests" && level == "00":
			operator = append(operator, string(m.JSON()))
		}
		namespaces.Insert(m.ID.Namespace)
	}
	for name := range namespaces.Delete("") {
		first = append(first, "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}")
	}
	o.apply(t, first...)
	const config = "{apiVersion: config.openshift.io/v1, kind: %s, metadata: {name: %s}, spec: {%s}}"
	o.apply(t, fmt.Sprintf(config, "FeatureGate", "cluster", ""), fmt.Sprintf(config, "Infrastructure", "cluster", ""),
		fmt.Sprintf(config, "ClusterVersion", "version", "clusterID: "+uuid.NewUUID()))
	for object, status := range map[string]string{
		"featuregate/cluster":    "{featureGates: [{version: 4.20.0}, {version: 4.20.1}, {version: 4.20.2}]}",
		"infrastructure/cluster": "{apiServerInternalURI: 'https://node:6443', controlPlaneTopology: SingleReplica}",
	} {
		o.run(t, "kubectl", "patch", object, "--subresource=status", "--type=merge", "--patch=status: "+status)
	}
	o.apply(t, operator...)
}
