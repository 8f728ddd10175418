// Package e2e runs the real programs against a real API server, registry and oc.
package e2e

import (
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const (
	yes, no, unknown = configv1.ConditionTrue, configv1.ConditionFalse, configv1.ConditionUnknown

	failing, accepted = cvstatus.Failing, cvstatus.ReleaseAccepted
	progressing       = configv1.OperatorProgressing

	// platform is the samples' namespace, and the default one of objects here.
	platform = "sample-platform"
	// gone is what a field of an absent object reads as.
	gone = "<gone>"
)

// world is a sandbox whose objects are named and written as YAML.
type world struct {
	*sandboxtest.Cluster
	client *kube.Client
	saved  controlplane.Snapshot
}

func newWorld(t *testing.T, options sandbox.Options) *world {
	t.Helper()
	return worldOf(t, sandboxtest.New(t, options))
}

func worldOf(t *testing.T, c *sandboxtest.Cluster) *world {
	t.Helper()
	w := &world{Cluster: c}
	var err error
	w.client, err = kube.New(w.Plane.Config(controlplane.Admin))
	testenv.Must(t, err)
	return w
}

// installedWorld has the first release installed, and is ready for scenarios.
func installedWorld(t *testing.T, options sandbox.Options) *world {
	t.Helper()
	w := newWorld(t, options)
	w.Start(t, sandbox.OperatorOptions{})
	w.Complete(t, w.Releases[0])
	w.saved = w.Save(t)
	return w
}

// scenario runs a subtest on the saved cluster, with no operator running.
func (w *world) scenario(t *testing.T, name string, run func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		w.Reset(t, w.saved)
		run(t)
	})
}

// resume starts an operator, and waits until it is repairing.
func (w *world) resume(t *testing.T, options sandbox.OperatorOptions) {
	t.Helper()
	w.Start(t, options)
	w.repairs(t)
}

// repairs shows that the operator is reconciling.
func (w *world) repairs(t *testing.T) {
	t.Helper()
	w.remove(t, dashboard)
	w.await(t, dashboard, ".metadata.name", "dashboard")
}

// doc is an object in YAML. Its apiVersion, kind and name are enough to refer to it.
type doc string

const (
	dashboard   doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: dashboard}}"
	releaseNote doc = "{apiVersion: v1, kind: ConfigMap, metadata: {name: release}}"
	dnsOperator doc = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: dns-operator}}"
	version     doc = "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}}"
)

func docf(format string, args ...any) doc { return doc(fmt.Sprintf(format, args...)) }

func (d doc) parse(t *testing.T) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	testenv.Must(t, yaml.Unmarshal([]byte(d), object))
	return object
}

func (w *world) locate(t *testing.T, d doc) (dynamic.ResourceInterface, *unstructured.Unstructured) {
	t.Helper()
	object := d.parse(t)
	var resource kube.Resource
	testenv.Eventually(t, func() (err error) {
		resource, err = w.client.Resource(t.Context(), object.GroupVersionKind())
		return err
	})
	return w.client.In(resource, cmp.Or(object.GetNamespace(), platform)), object
}

// create creates an object as a manager that does not use server-side apply, with its status.
func (w *world) create(t *testing.T, manager string, d doc) {
	t.Helper()
	client, object := w.locate(t, d)
	var created *unstructured.Unstructured
	testenv.Eventually(t, func() (err error) {
		created, err = client.Create(t.Context(), object, metav1.CreateOptions{FieldManager: manager})
		return err
	})
	if status := object.Object["status"]; status != nil {
		created.Object["status"] = status
		_, err := client.UpdateStatus(t.Context(), created, metav1.UpdateOptions{})
		testenv.Must(t, err)
	}
}

// patch edits an object as the manager "someone". A YAML list is a JSON patch, and a map a merge patch.
func (w *world) patch(t *testing.T, d doc, patch string, subresource ...string) {
	t.Helper()
	client, object := w.locate(t, d)
	body, err := yaml.YAMLToJSON([]byte(patch))
	testenv.Must(t, err)
	kind := types.MergePatchType
	if body[0] == '[' {
		kind = types.JSONPatchType
	}
	_, err = client.Patch(t.Context(), object.GetName(), kind, body, metav1.PatchOptions{FieldManager: "someone"}, subresource...)
	testenv.Must(t, err)
}

func (w *world) remove(t *testing.T, d doc) {
	t.Helper()
	if !w.removeIfPresent(t, d) {
		t.Fatalf("%s does not exist", d.parse(t).GetName())
	}
}

func (w *world) removeIfPresent(t *testing.T, d doc) (was bool) {
	t.Helper()
	client, object := w.locate(t, d)
	err := client.Delete(t.Context(), object.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)})
	if !apierrors.IsNotFound(err) {
		testenv.Must(t, err)
	}
	return err == nil
}

// field reads a JSONPath, which is empty if the object lacks it.
func (w *world) field(t *testing.T, d doc, path string) string {
	t.Helper()
	client, object := w.locate(t, d)
	live, err := client.Get(t.Context(), object.GetName(), metav1.GetOptions{})
	if err != nil {
		return gone
	}
	var out strings.Builder
	query := jsonpath.New(path).AllowMissingKeys(true)
	testenv.Must(t, query.Parse("{"+path+"}"))
	testenv.Must(t, query.Execute(&out, live.Object))
	return out.String()
}

func (w *world) is(t *testing.T, d doc, path, want string) error {
	t.Helper()
	if got := w.field(t, d, path); got != want {
		return fmt.Errorf("%s of %s is %q, want %q", path, d.parse(t).GetName(), got, want)
	}
	return nil
}

func (w *world) expect(t *testing.T, d doc, path, want string) {
	t.Helper()
	if err := w.is(t, d, path, want); err != nil {
		t.Error(err)
	}
}

func (w *world) await(t *testing.T, d doc, path, want string) {
	t.Helper()
	testenv.Eventually(t, func() error { return w.is(t, d, path, want) })
}

// event waits for an Event whose reason and message hold every text.
func (w *world) event(t *testing.T, texts ...string) {
	t.Helper()
	testenv.Eventually(t, func() error {
		events, err := w.Kube.CoreV1().Events(sandbox.Namespace).List(t.Context(), metav1.ListOptions{})
		testenv.Must(t, err)
		var all []string
		for _, e := range events.Items {
			line := e.Reason + ": " + e.Message
			if all = append(all, line); lacking(line, texts...) == "" {
				return nil
			}
		}
		return fmt.Errorf("no event has %q among:\n%s", texts, strings.Join(all, "\n"))
	})
}

func lacking(text string, parts ...string) string {
	if i := slices.IndexFunc(parts, func(part string) bool { return !strings.Contains(text, part) }); i >= 0 {
		return parts[i]
	}
	return ""
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	if part := lacking(text, parts...); part != "" {
		t.Errorf("%q is missing from:\n%s", part, text)
	}
}

// manifests returns a file of objects that the sandbox's profile includes.
func (w *world) manifests(t *testing.T, docs ...doc) string {
	t.Helper()
	var file string
	for _, d := range docs {
		object := d.parse(t)
		testenv.Must(t, unstructured.SetNestedField(object.Object, "true", "metadata", "annotations", "include.release.openshift.io/"+release.Profile))
		resource, err := w.client.Resource(t.Context(), object.GroupVersionKind())
		if object.GetNamespace() == "" && (resource.Namespaced || meta.IsNoMatchError(err)) {
			object.SetNamespace(platform)
		}
		content, err := manifestfile.ToYAML(object)
		testenv.Must(t, err)
		file += "---\n" + string(content)
	}
	return file
}

// variant pushes a sample with more files. Each key is a run level and component, such as 40_extra.
func (w *world) variant(t *testing.T, sample string, groups map[string][]doc) *release.Release {
	t.Helper()
	files := map[string]string{}
	for group, docs := range groups {
		files["0000_"+group+"_objects.yaml"] = w.manifests(t, docs...)
	}
	r, err := w.AddRelease(t.Context(), w.Variant(t, sample, files))
	testenv.Must(t, err)
	return r
}

// moveTo replaces the operator with one that has a release on its disk, and waits until that is complete.
func (w *world) moveTo(t *testing.T, r *release.Release) {
	t.Helper()
	if w.Operator != nil && !w.Operator.Exited() {
		testenv.Must(t, w.StopOperator())
	}
	w.Start(t, sandbox.OperatorOptions{Release: r})
	w.Complete(t, r)
}

// writesTo returns the operator's writes since a mark to the objects with a name.
func (w *world) writesTo(t *testing.T, since controlplane.Mark, name string) controlplane.Requests {
	t.Helper()
	return w.Audit(t, since).By(controlplane.Operator).Writes().Where(func(r controlplane.Request) bool { return r.Name == name })
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func configMapDoc(name, annotations, data string) doc {
	return docf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {%s}}, data: {%s}}", name, annotations, data)
}

// deploymentDoc has one container, app. Each argument is fields of a map, with a comma after each.
func deploymentDoc(name, spec, pod, container string) doc {
	return docf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {%s selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {%[3]s containers: [{%s name: app, image: registry.example.com/app}]}}}}`, name, spec, pod, container)
}

// crdDoc defines a kind in test.example.com. The last version is the stored one.
func crdDoc(kind, spec string, versions ...string) doc {
	var list []string
	for i, v := range versions {
		list = append(list, fmt.Sprintf(`{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {
  spec: {type: object, properties: {size: {type: integer}}}}}}}`, v, i == len(versions)-1))
	}
	return docf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %ss.test.example.com},
  spec: {%s group: test.example.com, scope: Namespaced, names: {kind: %s, plural: %[1]ss}, versions: [%[4]s]}}`, strings.ToLower(kind), spec, kind, strings.Join(list, ", "))
}

func customDoc(kind, version, spec string) doc {
	return docf("{apiVersion: test.example.com/%s, kind: %s, metadata: {name: thing}, spec: {%s}}", version, kind, spec)
}

func certificateOf(server *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}
