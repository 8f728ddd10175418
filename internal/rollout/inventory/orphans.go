package inventory

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
)

// ForgetDeletedOrphans removes the entries of objects that a release has dropped, and that someone has
// deleted since. Nothing watches those, so it asks for each. One that cannot be read keeps its entry.
func (inv *Inventory) ForgetDeletedOrphans(ctx context.Context, client *kube.Client) (failures error) {
	for _, entry := range inv.All() {
		if entry.DroppedIn == "" || ctx.Err() != nil {
			continue
		}
		gone, err := isGone(ctx, client, entry)
		if failures = errors.Join(failures, err); gone {
			inv.removeIf(entry.ID(), func(now Entry) bool { return now == entry }) // A release may have brought it back.
		}
	}
	return failures
}

func isGone(ctx context.Context, client *kube.Client, entry Entry) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	resource, err := client.AnyVersion(ctx, schema.GroupVersionKind{Group: entry.Group, Version: entry.Version, Kind: entry.Kind})
	if meta.IsNoMatchError(err) {
		return false, nil // The API may be back, with its objects.
	} else if err != nil {
		return false, err
	}
	_, err = client.Metadata.Resource(resource.GroupVersionResource).Namespace(entry.Namespace).Get(ctx, entry.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return true, nil
	}
	return false, err
}
