// Package pinning tells an image that a release only pins to its digest from one that really changes.
package pinning

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/registryclient"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

// lookupTimeout bounds the wait for a registry, which may be out of this machine's reach.
const lookupTimeout = 10 * time.Second

// word matches what may be a pull spec, also within an argument or a file.
var word = regexp.MustCompile(`[\w./:@-]+`)

// Lookup returns the digests that a tag is known to stand for, which may be none.
type Lookup func(tag string) (digests []string)

// Outcome lists, of the images that a release has by digest, those that were not simply replaced.
type Outcome struct {
	// Assumed are tags whose digest is not known, and that were replaced all the same.
	Assumed []string
	// Different are tags that stand for another digest.
	Different []string
}

// Pin returns a copy of a live value in which each image is spelled as in the release's value, if it is the same image.
func Pin(live, release any, lookup Lookup) (any, Outcome) {
	var outcome Outcome
	given := wordsOf(release)
	pinned := map[string][]string{}
	for _, w := range given {
		if digest, err := name.NewDigest(w); err == nil {
			pinned[registryclient.Repository(digest)] = append(pinned[registryclient.Repository(digest)], w)
		}
	}
	wrapped := map[string]any{"": runtime.DeepCopyJSONValue(live)}
	yamlpath.Strings(wrapped, func(path yamlpath.Path, value string) string {
		return word.ReplaceAllStringFunc(value, func(w string) string {
			ref, err := name.ParseReference(w)
			isImage := strings.ContainsAny(w, "/:") || path[len(path)-1] == "image"
			if err != nil || !isImage || slices.Contains(given, w) {
				return w
			}
			return outcome.choose(w, ref, pinned[registryclient.Repository(ref)], lookup)
		})
	})
	return wrapped[""], outcome
}

// choose returns the one of some pull specs by digest that an image stands for, or else the image.
func (o *Outcome) choose(image string, ref name.Reference, pinned []string, lookup Lookup) string {
	if len(pinned) == 0 {
		return image
	}
	digests := []string{ref.Identifier()}
	_, isTag := ref.(name.Tag)
	if isTag {
		digests = lookup(image)
	}
	if i := slices.IndexFunc(pinned, func(spec string) bool { return slices.Contains(digests, digestOf(spec)) }); i >= 0 {
		return pinned[i]
	}
	if len(digests) == 0 && len(pinned) == 1 {
		o.Assumed = append(o.Assumed, image)
		return pinned[0]
	} else if isTag && len(digests) > 0 {
		o.Different = append(o.Different, image)
	}
	return image
}

func digestOf(spec string) string {
	_, digest, _ := strings.Cut(spec, "@")
	return digest
}

// wordsOf returns the distinct words of all the strings in a value.
func wordsOf(value any) (words []string) {
	yamlpath.Strings(map[string]any{"": runtime.DeepCopyJSONValue(value)}, func(_ yamlpath.Path, text string) string {
		words = append(words, word.FindAllString(text, -1)...)
		return text
	})
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// Resolver looks tags up. It is safe for concurrent use.
type Resolver struct {
	Cluster  *kube.Client
	Registry registryclient.Client

	// asked has a func() string for each tag, which gives the registry's digest.
	asked sync.Map
}

// For returns the lookup for a live object's images: what its pods run, and what the registry has now. Pods may
// know an image by the digest of one architecture, so neither answer rules the other out.
func (r *Resolver) For(ctx context.Context, live *unstructured.Unstructured) Lookup {
	running := sync.OnceValue(func() map[string][]string { return r.running(ctx, live) })
	return func(tag string) []string {
		ask, _ := r.asked.LoadOrStore(tag, sync.OnceValue(func() string {
			ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
			defer cancel()
			pinned, _ := r.Registry.Pin(ctx, tag) // With no answer, the digest is not known.
			return digestOf(pinned)
		}))
		return slices.DeleteFunc(append(slices.Clone(running()[tag]), ask.(func() string)()), func(digest string) bool { return digest == "" })
	}
}

// running returns the digests that a workload's pods run for each of their images.
func (r *Resolver) running(ctx context.Context, live *unstructured.Unstructured) map[string][]string {
	var selector metav1.LabelSelector
	fields, _, _ := unstructured.NestedMap(live.Object, "spec", "selector")
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &selector) != nil || selector.Size() == 0 {
		return nil
	}
	pods, err := r.Cluster.Core.Pods(live.GetNamespace()).List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(&selector)})
	if err != nil {
		return nil // The registry may still tell.
	}
	digests := map[string][]string{}
	for _, pod := range pods.Items {
		statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
		for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == c.Name }); i >= 0 {
				digests[c.Image] = append(digests[c.Image], digestOf(statuses[i].ImageID))
			}
		}
	}
	return digests
}
