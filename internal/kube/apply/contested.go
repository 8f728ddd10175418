package apply

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
)

// applyUncontested writes a manifest without the fields that someone has changed in a way that the server does
// not let anyone undo, such as the size of a volume that has grown. It is only for an object that is
// ours already, and a manifest that is valid alone. Otherwise the refusal stands.
func (w Writer) applyUncontested(ctx context.Context, desired, live *unstructured.Unstructured, refusal error) (*unstructured.Unstructured, error) {
	theirs := slices.DeleteFunc(ownership.Contested(live, desired), func(path fieldpath.Path) bool {
		return !slices.ContainsFunc(causes(refusal), func(cause metav1.StatusCause) bool { return blames(cause, path) })
	})
	if live.GetLabels()[names.ManagedLabel] != "true" || len(theirs) == 0 || len(theirs) > maxDryRuns {
		return nil, refusal
	}
	if err := w.Validate(ctx, desired); err != nil && !IsOverQuota(err) {
		return nil, refusal
	}
	leaving := func(paths []fieldpath.Path) *unstructured.Unstructured {
		object := desired.DeepCopy()
		for _, path := range paths {
			ownership.Remove(object, path)
		}
		return object
	}
	if _, err := w.asDryRun().apply(ctx, leaving(theirs)); err != nil {
		return nil, refusal
	}
	// Each field that the server lets us put back, we do.
	for i := len(theirs) - 1; i >= 0; i-- {
		fewer := slices.Delete(slices.Clone(theirs), i, i+1)
		if _, err := w.asDryRun().apply(ctx, leaving(fewer)); err == nil {
			theirs = fewer
		} else if !apierrors.IsInvalid(err) {
			return nil, err
		}
	}
	return w.apply(ctx, leaving(theirs))
}

// blames reports whether a cause is about a field, or about one above or below it. List items are not told apart.
func blames(cause metav1.StatusCause, path fieldpath.Path) bool {
	blamed := splitField(cause.Field)
	for i, name := range blamed[:min(len(blamed), len(path))] {
		if path[i].FieldName != nil && *path[i].FieldName != name {
			return false
		}
	}
	return len(blamed) > 0
}
