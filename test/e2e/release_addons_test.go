package e2e

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/registry"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

// addonsRegistry starts every image name in the add-ons' sources.
const addonsRegistry = "127.0.0.1:5000"

var soak = flag.Bool("soak", false, "also run the long tests, as `make soak` does")

var workloadKind = regexp.MustCompile(`(?m)^kind: (Deployment|DaemonSet|StatefulSet)$`)

// addons is one release of the add-ons.
type addons struct {
	*release.Release
	// versions gives, for each component with workloads, the version in the tag of each image that
	// they run. An image is named by its digest.
	versions map[string]map[string]string
}

// withParameters makes the ingress's size and domain parameters, and two of the components optional.
var withParameters = strings.NewReplacer(
	"  replicas: 1\n  revisionHistoryLimit: 10\n  minReadySeconds: 0\n", "  replicas: ${cvo.replicas}\n  revisionHistoryLimit: 10\n  minReadySeconds: 0\n",
	"--publish-service=$(POD_NAMESPACE)/ingress-nginx-controller", "--publish-status-address=ingress.${cvo.domain}",
	"{name: keda,", "{name: keda, optional: true,", "{name: argocd,", "{name: argocd, optional: true,",
	"\ncomponents:\n", "\nparameters: [{name: domain, type: string}, {name: replicas, type: integer, default: 2}]\ncomponents:\n",
)

// addAddons builds a copy of the sources whose images are stand-ins in a registry, and pushes and signs the release.
func (c bareCluster) addAddons(t *testing.T, images *registry.Registry, sources string) addons {
	t.Helper()
	original, dir := testenv.Release(t, sources), t.TempDir()
	files, err := filepath.Glob(filepath.Join(original, "*", "all.yaml"))
	testenv.Must(t, err)
	built := addons{versions: map[string]map[string]string{}}
	mention := regexp.MustCompile(regexp.QuoteMeta(images.Host) + `/[\w./-]+:[\w.-]+`)
	for _, file := range files {
		content, err := os.ReadFile(file)
		testenv.Must(t, err)
		component, text := filepath.Base(filepath.Dir(file)), strings.ReplaceAll(string(content), addonsRegistry, images.Host)
		testenv.Must(t, os.Mkdir(filepath.Join(dir, component), 0o755))
		testenv.Must(t, os.WriteFile(filepath.Join(dir, component, "all.yaml"), []byte(withParameters.Replace(text)), 0o644))

		pinned := map[string]string{}
		for _, image := range mention.FindAllString(text, -1) {
			pinned[image] = pushStandIn(t, image)
		}
		for _, image := range workloadImages(t, text) {
			if built.versions[component] == nil {
				built.versions[component] = map[string]string{}
			}
			built.versions[component][pinned[image]] = strings.TrimPrefix(image[strings.LastIndex(image, ":")+1:], "v")
		}
	}
	releaseFile, err := os.ReadFile(filepath.Join(original, "release.yaml"))
	testenv.Must(t, err)
	testenv.Must(t, os.WriteFile(filepath.Join(dir, "key.asc"), []byte(c.Updates.Signer.PublicKey()), 0o644))
	verification := fmt.Sprintf("verification: {keys: [key.asc], stores: [%q]}\n", c.Updates.StoreURL())
	built.Release, err = c.AddRelease(t.Context(), buildRelease(t, dir, withParameters.Replace(string(releaseFile))+verification))
	testenv.Must(t, err)
	testenv.Must(t, c.Updates.Sign(built.Image))
	return built
}

// pushStandIn pushes an empty image with a digest of its own to a tag, and returns it by that digest.
func pushStandIn(t *testing.T, image string) string {
	t.Helper()
	tag, err := name.NewTag(image)
	testenv.Must(t, err)
	standIn, err := mutate.Config(empty.Image, v1.Config{Labels: map[string]string{"stands-in-for": image}})
	testenv.Must(t, err)
	digest, err := standIn.Digest()
	testenv.Must(t, errors.Join(err, remote.Write(tag, standIn, remote.WithContext(t.Context()))))
	return tag.Context().Digest(digest.String()).String()
}

// workloadImages returns the images of the Deployments, DaemonSets and StatefulSets in a file.
func workloadImages(t *testing.T, file string) (images []string) {
	t.Helper()
	for document := range strings.SplitSeq(file, "\n---\n") {
		if !workloadKind.MatchString(document) {
			continue
		}
		var workload struct {
			Spec struct{ Template corev1.PodTemplateSpec }
		}
		testenv.Must(t, yaml.Unmarshal([]byte(document), &workload))
		for _, container := range slices.Concat(workload.Spec.Template.Spec.InitContainers, workload.Spec.Template.Spec.Containers) {
			images = append(images, container.Image)
		}
	}
	return images
}

// runsAddons checks that the ClusterOperators are healthy, and report the version of each image.
func (c bareCluster) runsAddons(t *testing.T, want addons) {
	t.Helper()
	operators, err := c.Config.ConfigV1().ClusterOperators().List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	if len(operators.Items) != len(want.versions) || len(want.versions) == 0 {
		t.Errorf("there are %d ClusterOperators for %d components with workloads", len(operators.Items), len(want.versions))
	}
	for _, co := range operators.Items {
		if state := reportedState(&co); !strings.Contains(state, "operator="+want.Version+" ") || !strings.HasSuffix(state, " Available") {
			t.Errorf("%s is %q, want it available at %s", co.Name, state, want.Version)
		}
		got, images := map[string]string{}, operand.Images(co.Status)
		for _, v := range co.Status.Versions {
			if v.Name != operand.Operator {
				got[images[v.Name]] = v.Version
			}
		}
		if !maps.Equal(got, want.versions[co.Name]) {
			t.Errorf("%s reports %v, want %v", co.Name, got, want.versions[co.Name])
		}
	}
}

// idles waits until the operator has settled, and shows that it then sends nothing but lease renewals and watches.
func (c bareCluster) idles(t *testing.T) {
	t.Helper()
	// For a while after a CRD appears, the operator asks for the other kinds of its group, up to 12 seconds apart.
	const settle, period = 13 * time.Second, 5 * time.Second
	mark, since := c.Plane.Mark(), time.Now()
	quiet := func() error {
		if work := c.Audit(t, mark).By(controlplane.OperatorAccount).Work(); len(work) > 0 {
			mark, since = c.Plane.Mark(), time.Now()
			return fmt.Errorf("the operator is not idle:\n%s", work)
		}
		return nil
	}
	testenv.Eventually(t, func() error {
		if err := quiet(); err != nil || time.Since(since) >= settle {
			return err
		}
		return fmt.Errorf("the operator was never idle for %s", settle)
	})
	testenv.Consistently(t, period, quiet)
}

// on returns the part of the release that a cluster gets with some components off, and a number of replicas.
func (a addons) on(t *testing.T, c bareCluster, off []string, replicas string) addons {
	known, err := c.AdoptRelease(a.Dir, a.Image)
	testenv.Must(t, err)
	part := addons{new(*known), maps.Clone(a.versions)}
	part.Objects = slices.DeleteFunc(slices.Clone(part.Objects), func(o release.Object) bool { return slices.Contains(off, o.Component) })
	for i, o := range part.Objects {
		part.Objects[i].JSON = bytes.ReplaceAll(o.JSON, []byte(`"${cvo.replicas}"`), []byte(replicas))
	}
	maps.DeleteFunc(part.versions, func(component string, _ map[string]string) bool { return slices.Contains(off, component) })
	return part
}

// One signed build serves each cluster. All but the first are for the soak.
func TestNineAddonsAsOneRelease(t *testing.T) {
	t.Parallel()
	images, err := registry.Start()
	testenv.Must(t, err)
	defer images.Close()
	first := newBareCluster(t)
	from, to := first.addAddons(t, images, "addons-1.0.0"), first.addAddons(t, images, "addons-1.1.0")
	for i, cluster := range []struct {
		domain, replicas, settings string
		off                        []string
	}{
		{"eu1", "3", "parameters: {domain: eu1.example.com, replicas: 3}", nil},
		{"us1", "2", "parameters: {domain: us1.example.com}, components: {argocd: false}", []string{"argocd"}},
		{"edge", "1", `parameters: {domain: edge.example.com, replicas: 1}, components: {argocd: false, keda: false},
  patches: [{name: place, target: {labelSelector: {}}, patch: {spec: {template: {spec: {nodeSelector: {pool: edge}}}}}}]`, []string{"argocd", "keda"}},
	} {
		t.Run(cluster.domain, func(t *testing.T) {
			c := first
			if i > 0 && !*soak {
				t.Skip("it needs -soak")
			} else if i > 0 {
				c = newBareCluster(t)
			}
			c.Timeout = 4 * time.Minute
			from, to := from.on(t, c, cluster.off, cluster.replicas), to.on(t, c, cluster.off, cluster.replicas)
			runs := func(want addons) {
				c.Condition(t, settingsApplied, yes)
				c.Condition(t, failing, no)
				c.runsAddons(t, want)
				ingress, err := c.Kube.AppsV1().Deployments("ingress-nginx").Get(t.Context(), "ingress-nginx-controller", metav1.GetOptions{})
				testenv.Must(t, err)
				pod := ingress.Spec.Template.Spec
				if fmt.Sprint(*ingress.Spec.Replicas) != cluster.replicas || (pod.NodeSelector["pool"] == "edge") != (cluster.domain == "edge") ||
					!slices.Contains(pod.Containers[0].Args, "--publish-status-address=ingress."+cluster.domain+".example.com") {
					t.Errorf("the ingress has %d replicas on %v, with %q", *ingress.Spec.Replicas, pod.NodeSelector, pod.Containers[0].Args)
				}
				c.idles(t)
			}

			c.CVO(t, "install", from.Image, "--settings", settingsFile(t, cluster.settings), "--timeout", c.Timeout.String())
			runs(from)

			mark := c.Plane.Mark()
			c.CVO(t, "update", "--allow-explicit-upgrade", "--to-image", to.Image)
			cv := c.Complete(t, to.Release)
			runs(to)
			update, err := check.Record(c.Sandbox, from.Release, to.Release, mark)
			testenv.Must(t, errors.Join(err, update.All(), check.History(cv, from.Release, to.Release)))
			if !cv.Status.History[0].Verified {
				t.Error("the update was not verified")
			}
			if len(update.Log.By(controlplane.OperatorAccount).Writes()) == 0 {
				t.Error("the audit log shows no write by the operator's account, so its silence proves nothing")
			}
		})
	}
}
