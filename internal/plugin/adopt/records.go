package adopt

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// maxRecordBytes bounds a record once it is unpacked.
const maxRecordBytes = 64 << 20

// record is the Secret or ConfigMap in which Helm keeps one revision of a release.
type record struct {
	payload.ID
	uid             types.UID
	resourceVersion string
	revision        int
	status          string
}

func (r record) resource() schema.GroupVersionResource {
	return corev1.SchemeGroupVersion.WithResource(strings.ToLower(r.Kind) + "s")
}

func (r record) read(ctx context.Context, cluster *kube.Client) (*unstructured.Unstructured, error) {
	object, err := cluster.Dynamic.Resource(r.resource()).Namespace(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", r.ID, err)
	}
	return object, nil
}

// listRecords returns the records of each Helm release in a cluster, oldest first. It reads only their metadata.
func listRecords(ctx context.Context, cluster *kube.Client) ([][]record, error) {
	releases := map[string][]record{}
	for _, kind := range []string{kinds.Secret.Kind, kinds.ConfigMap.Kind} {
		list, err := cluster.Metadata.Resource(record{ID: payload.ID{Kind: kind}}.resource()).List(ctx, metav1.ListOptions{LabelSelector: "owner=helm"})
		if err != nil {
			return nil, fmt.Errorf("looking for Helm's records: %w", err)
		}
		for _, item := range list.Items {
			revision, err := strconv.Atoi(item.Labels["version"])
			if err != nil || !strings.HasPrefix(item.Name, "sh.helm.release.v1.") {
				continue
			}
			key := item.Namespace + "/" + item.Labels["name"] + "/" + kind
			releases[key] = append(releases[key], record{
				ID: payload.ID{Kind: kind, Namespace: item.Namespace, Name: item.Name}, uid: item.UID, resourceVersion: item.ResourceVersion,
				revision: revision, status: item.Labels["status"],
			})
		}
	}
	var all [][]record
	for _, key := range slices.Sorted(maps.Keys(releases)) {
		all = append(all, slices.SortedFunc(slices.Values(releases[key]), func(a, b record) int { return a.revision - b.revision }))
	}
	return all, nil
}

// inForce returns the records whose objects may exist: the last that was deployed, and those that have failed since.
func inForce(records []record) []record {
	for i, r := range slices.Backward(records) {
		if r.status == "deployed" || r.status == "uninstalled" {
			return records[i:]
		}
	}
	return records
}

// revision is the content of a record.
type revision struct {
	// name is NAMESPACE/NAME. The namespace need not be the record's.
	name string
	// objects are those that helm uninstall deletes, and hooks those that it leaves.
	objects, hooks []reference
}

// reference names an object. If the chart gives it no namespace it has the release's, whatever its kind.
type reference struct {
	payload.ID
	version string
}

// decodeRevision reads a record. Its errors quote nothing, as a record may hold secrets.
func decodeRevision(object *unstructured.Unstructured) (revision, error) {
	encoded, _, _ := unstructured.NestedString(object.Object, "data", "release")
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil && object.GetKind() == kinds.Secret.Kind {
		data, err = base64.StdEncoding.DecodeString(string(data))
	}
	if err != nil {
		return revision{}, errors.New("it is not base64")
	}
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = io.ReadAll(io.LimitReader(reader, maxRecordBytes)); err != nil {
			return revision{}, errors.New("it cannot be unpacked")
		}
	}
	var stored struct {
		Name, Namespace, Manifest string
		Hooks                     []struct{ Manifest string }
	}
	if json.Unmarshal(data, &stored) != nil || stored.Name == "" {
		return revision{}, errors.New("it holds no Helm release")
	}
	namespace := cmp.Or(stored.Namespace, object.GetNamespace())
	r := revision{name: namespace + "/" + stored.Name}
	for _, hook := range stored.Hooks {
		found, _ := references(hook.Manifest, namespace) // Helm deletes none of them, so they are only reported.
		r.hooks = append(r.hooks, found...)
	}
	r.objects, err = references(stored.Manifest, namespace)
	return r, err
}

// head is what names an object, or the objects of a List.
type head struct {
	APIVersion, Kind string
	Metadata         struct{ Namespace, Name string }
	Items            json.RawMessage
}

func references(manifest, namespace string) (found []reference, err error) {
	documents, err := manifestfile.Decode([]byte(manifest))
	heads := make([]head, len(documents))
	for i, document := range documents {
		err = cmp.Or(err, json.Unmarshal(document.JSON, &heads[i]))
	}
	for ; len(heads) > 0 && err == nil; heads = heads[1:] {
		if h := heads[0]; h.Metadata.Name != "" {
			gvk := schema.FromAPIVersionAndKind(h.APIVersion, h.Kind)
			found = append(found, reference{payload.ID{Group: gvk.Group, Kind: gvk.Kind, Namespace: cmp.Or(h.Metadata.Namespace, namespace), Name: h.Metadata.Name}, gvk.Version})
		} else if h.Items != nil {
			var items []head
			err = json.Unmarshal(h.Items, &items)
			heads = append(heads, items...)
		}
	}
	if err != nil {
		return nil, errors.New("its manifest is not valid YAML")
	}
	return found, nil
}
