package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/restmapper"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/operatorimage"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestOtherPeoplesManifests(t *testing.T) {
	t.Parallel()
	sources := projectSources(t, "packet-0.3.11", "packet")
	file := filepath.Join(sources, "packet", "all.yaml")
	original, err := os.ReadFile(file)
	testenv.Must(t, err)
	mended := strings.NewReplacer("rbac.authorization.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1", "${PACKET_API_KEY}", "made-up").Replace(string(original))
	var dirs []string
	for i, version := range []string{"0.3.11", "0.3.12"} {
		// The second release changes the PacketMachine CRD and the Deployment, so that the update writes both.
		if i > 0 {
			mended = strings.NewReplacer("\n              ipxeURL:\n", "\n              added: {type: string}\n              ipxeURL:\n", "sha256:8468", "sha256:0000").Replace(mended)
		}
		testenv.Must(t, os.WriteFile(file, []byte(mended), 0o644))
		dirs = append(dirs, buildRelease(t, sources, fmt.Sprintf(
			"{apiVersion: cvo.openshift.io/v1, kind: Release, version: %s, components: [{name: packet, operands: [{name: packet, version: %[1]s, container: manager}]}]}", version)))
	}
	c := sandboxtest.Installed(t, sandbox.Options{Releases: dirs})

	t.Run("a PacketMachine stays whole through an update", func(t *testing.T) {
		const reservations = "0f1e2d3c-0000-4000-8000-000000000001,0f1e2d3c-0000-4000-8000-000000000002,next-available"
		machine := filepath.Join(t.TempDir(), "machine.yaml")
		testenv.Must(t, os.WriteFile(machine, []byte(`---
{apiVersion: infrastructure.cluster.x-k8s.io/v1alpha3, kind: PacketMachine, metadata: {name: a, namespace: default},
  spec: {OS: ubuntu_18_04, billingCycle: hourly, machineType: c3.small.x86, hardwareReservationID: "`+reservations+`"}}`), 0o644))
		const state = "jsonpath={.metadata.uid} {.metadata.resourceVersion} {.spec}"
		before := c.OC(t, "create", "-f", machine, "--validate=false", "-o", state)
		c.Force(t, c.Releases[1].Image)
		c.Complete(t, c.Releases[1])
		awaitReported(t, c, "packet", "operator=0.3.12 packet=0.3.12 Available")
		if after := c.OC(t, "get", "-f", machine, "-o", state); after != before || !strings.Contains(after, `"`+reservations+`"`) {
			t.Errorf("before: %s\nafter:  %s", before, after)
		}
		if generation := c.OC(t, "get", "crd", "packetmachines.infrastructure.cluster.x-k8s.io", "-o", "jsonpath={.metadata.generation}"); generation != "2" {
			t.Errorf("the CRD's generation is %s, so the update did not write it once", generation)
		}
	})

	t.Run("an image made by oc adm release new is applied", func(t *testing.T) {
		// The operator's image, as far as oc cares: a base that has /manifests.
		own := t.TempDir()
		testenv.Must(t, os.CopyFS(filepath.Join(own, "manifests"), os.DirFS(filepath.Join(dirs[0], "manifests"))))
		base, err := c.Registry.Push(t.Context(), own)
		testenv.Must(t, err)
		component, err := registry.Image(t.TempDir())
		testenv.Must(t, err)
		component, err = operatorimage.Append(component, map[string]operatorimage.File{
			"/manifests/image-references": {Data: []byte("kind: ImageStream\napiVersion: image.openshift.io/v1\n" +
				`spec: {tags: [{name: greeter, from: {kind: DockerImage, name: "example.com/greeter:latest"}}]}`)},
			"/manifests/01_greeting.yaml": {Data: []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: greeting\n  namespace: default\n  annotations:\n" +
				"    include.release.openshift.io/self-managed-high-availability: \"true\"\ndata:\n  text: 0.0.1-snapshot\n  image: example.com/greeter:latest\n")},
		})
		testenv.Must(t, err)
		component, err = mutate.Config(component, v1.Config{Labels: map[string]string{"io.openshift.release.operator": "true"}})
		testenv.Must(t, err)
		greeter, err := c.Registry.PushImage(t.Context(), component)
		testenv.Must(t, err)

		tag, err := name.NewTag(c.Registry.Host + "/by-oc:0.4.0")
		testenv.Must(t, err)
		c.OC(t, "adm", "release", "new", "--insecure", "--name=0.4.0", "--to-image-base="+base, "--to-image="+tag.String(), "greeter="+greeter)
		pushed, err := remote.Head(tag)
		testenv.Must(t, err)
		image := tag.Context().Digest(pushed.Digest.String()).String()
		c.Force(t, image)
		c.Complete(t, &release.Release{Image: image, Version: "0.4.0"})
		if got := c.OC(t, "get", "-n", "default", "configmap", "greeting", "-o", "jsonpath={.data.text} {.data.image}"); got != "0.4.0 "+greeter {
			t.Errorf("the ConfigMap has %q", got)
		}
		if out := c.CVO(t, "release", "lint", image); !strings.HasPrefix(out, "0 errors") {
			t.Error(out)
		}
	})

	t.Run("the API server confirms lint's errors about OpenShift's fields", func(t *testing.T) {
		testenv.Must(t, c.StopOperator())
		for _, name := range []string{"openshift-4.19", "openshift-4.20"} {
			confirmLint(t, c, name)
		}
	})
}

// confirmLint has the API server try each object in which lint finds an unknown or missing field,
// and checks that one which lint says no profile includes names none.
func confirmLint(t *testing.T, c *sandboxtest.Cluster, name string) {
	files := os.DirFS(testenv.Release(t, name))
	loaded, err := payload.Load(files, payload.Options{Image: "example.com/release:1", Profile: payload.DefaultProfile})
	testenv.Must(t, err)
	for _, m := range loaded.Select(payload.Filter{Profile: payload.DefaultProfile}) {
		if m.ID == release.CRD("securitycontextconstraints.security.openshift.io") {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			testenv.Must(t, json.Unmarshal(m.JSON(), crd))
			testenv.Must(t, c.CreateCRDs(t.Context(), crd))
		}
	}
	groups, err := restmapper.GetAPIGroupResources(c.Kube.Discovery())
	testenv.Must(t, err)
	mapper, confirmed := restmapper.NewDiscoveryRESTMapper(groups), 0
	for _, f := range lint.Run(files, lint.Options{}).Findings {
		if f.Severity != lint.Error || f.Check == "duplicate" {
			continue
		}
		m := loaded.Manifests[slices.IndexFunc(loaded.Manifests, func(m *payload.Manifest) bool { return m.File == f.File && m.ID == f.ID })]
		object, err := m.Object()
		testenv.Must(t, err)
		if f.Check == "no-profile" {
			if strings.Contains(fmt.Sprint(object.GetAnnotations()), "include.release.openshift.io/") {
				t.Errorf("it does name a profile: %s", f)
			}
			continue
		}
		mapping, err := mapper.RESTMapping(m.GVK().GroupKind(), m.Version)
		testenv.Must(t, err)
		object.SetNamespace("")
		if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
			object.SetNamespace("default")
		}
		_, err = c.Dynamic.Resource(mapping.Resource).Namespace(object.GetNamespace()).Create(t.Context(), object,
			metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
		words := strings.Fields(f.Message)
		if !apierrors.IsBadRequest(err) && !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), words[len(words)-1]) {
			t.Errorf("lint says: %s\nthe server says: %v", f, err)
		}
		confirmed++
	}
	if confirmed < 10 {
		t.Errorf("only %d errors in %s were about fields", confirmed, name)
	}
}
