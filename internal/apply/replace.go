package apply

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/workload"
)

// IsBinding reports whether a kind is RoleBinding or ClusterRoleBinding.
func IsBinding(kind schema.GroupKind) bool {
	return kind.Group == rbacv1.GroupName && strings.HasSuffix(kind.Kind, "RoleBinding")
}

// TwinName names the copy that keeps a binding's subjects authorized while it is replaced. One
// that outlives the replacement was left by a crash.
func TwinName(binding string) string {
	sum := sha256.Sum256([]byte(binding))
	return fmt.Sprintf("cvo-twin-%x", sum[:10])
}

// needsReplacing reports whether a refusal is about an immutable field of a kind that holds no data.
func needsReplacing(live *unstructured.Unstructured, refusal error) bool {
	kind := live.GroupVersionKind().GroupKind()
	return slices.ContainsFunc(causes(refusal), func(cause metav1.StatusCause) bool {
		return IsBinding(kind) && cause.Field == "roleRef" ||
			kind == workload.Job && strings.Contains(cause.Message, validation.FieldImmutableErrorMsg)
	})
}

// replace deletes live and creates desired, once the server has validated the latter.
func (w Writer) replace(ctx context.Context, desired, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	rehearsal := w
	rehearsal.DryRun = true
	// The server finds that the name is taken only after validation and admission have passed.
	if _, err := rehearsal.Create(ctx, desired); err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, err
	}
	if w.DryRun {
		return desired, nil
	}
	binding := IsBinding(live.GroupVersionKind().GroupKind())
	if binding {
		if _, err := w.Create(ctx, twin(live)); err != nil && !apierrors.IsAlreadyExists(err) {
			return nil, fmt.Errorf("creating a temporary copy: %w", err)
		}
	}
	if _, err := w.Delete(ctx, live.GetName(), live.GetUID()); err != nil {
		return nil, err
	}
	created, err := w.apply(ctx, desired)
	if hasDuplicateKeys(err) {
		created, err = w.overwrite(ctx, desired, nil)
	}
	if err == nil && binding {
		_, err = w.Delete(ctx, TwinName(live.GetName()), "")
	}
	return created, err
}

func twin(binding *unstructured.Unstructured) *unstructured.Unstructured {
	copied := &unstructured.Unstructured{Object: map[string]any{"roleRef": binding.Object["roleRef"], "subjects": binding.Object["subjects"]}}
	copied.SetGroupVersionKind(binding.GroupVersionKind())
	copied.SetNamespace(binding.GetNamespace())
	copied.SetName(TwinName(binding.GetName()))
	copied.SetLabels(map[string]string{ownership.Label: "true"})
	copied.SetAnnotations(map[string]string{"kubernetes.io/description": "Keeps access while " + binding.GetName() + " is replaced."})
	return copied
}
