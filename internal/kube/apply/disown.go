package apply

import (
	"context"
	"encoding/json"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
)

// disown gives up our claim to the ignored fields of an object that we have just written. The patch
// holds while our entry of the managed fields is as it was, whatever a controller does to status.
func (w Writer) disown(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	entry, index, err := ownership.Disown(object)
	if index < 0 || w.DryRun {
		return object, err
	}
	type operation struct {
		Op    string                    `json:"op"`
		Path  string                    `json:"path"`
		Value metav1.ManagedFieldsEntry `json:"value"`
	}
	path := fmt.Sprintf("/metadata/managedFields/%d", index)
	patch, err := json.Marshal([]operation{{"test", path, object.GetManagedFields()[index]}, {"replace", path, entry}})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, kube.RequestTimeout)
	defer cancel()
	patched, err := w.Client.Patch(ctx, object.GetName(), types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: names.FieldManager})
	if apierrors.IsInvalid(err) {
		return object, nil // Someone has changed the object, which brings another write.
	}
	return patched, err
}
