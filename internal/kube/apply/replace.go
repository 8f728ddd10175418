package apply

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
)

// TwinName names the copy that keeps a binding's subjects authorized while it is replaced. One
// that outlives the replacement was left by a crash.
func TwinName(binding string) string {
	sum := sha256.Sum256([]byte(binding))
	return fmt.Sprintf("cvo-twin-%x", sum[:10])
}

// IsTwin reports whether a binding's name is one that TwinName gives.
func IsTwin(name string) bool { return twinName.MatchString(name) }

var twinName = regexp.MustCompile(`^cvo-twin-[0-9a-f]{20}$`)

// needsReplacing reports whether a refusal is about an immutable field of an object that holds
// nothing but what the manifest gives.
func needsReplacing(desired, live *unstructured.Unstructured, refusal error) bool {
	immutable := slices.ContainsFunc(causes(refusal), func(cause metav1.StatusCause) bool {
		return strings.Contains(cause.Message, validation.FieldImmutableErrorMsg)
	})
	switch kinds.Of(live.GroupVersionKind().GroupKind()).Replace {
	case kinds.OnImmutableField:
		return immutable
	case kinds.OnMarkedImmutable:
		// Anyone who may edit a ConfigMap or Secret can make it immutable, and nobody can undo that.
		return immutable && live.Object["immutable"] == true && desired.Object["immutable"] != true && !hasForeignKeys(desired, live)
	case kinds.OnRoleRef:
		return slices.ContainsFunc(causes(refusal), func(cause metav1.StatusCause) bool { return cause.Field == "roleRef" })
	}
	return false
}

// hasForeignKeys reports whether a ConfigMap or Secret holds data of someone else's.
func hasForeignKeys(desired, live *unstructured.Unstructured) bool {
	merged := ownership.Merge(live, desired)
	return slices.ContainsFunc([]string{"data", "binaryData"}, func(section string) bool {
		all, _ := merged.Object[section].(map[string]any)
		ours, _ := desired.Object[section].(map[string]any)
		return len(all) > len(ours)
	})
}

// Replace deletes live and creates desired, once the server has validated the latter.
func (w Writer) Replace(ctx context.Context, desired, live *unstructured.Unstructured) (Written, error) {
	desired.SetResourceVersion("")
	// The old Job still counts against a quota. Other kinds must not be missing while that catches up.
	if err := w.Validate(ctx, desired); err != nil && (!IsOverQuota(err) || live.GroupVersionKind().GroupKind() != kinds.Job) {
		return Written{}, err
	}
	if w.DryRun {
		return Written{Object: desired, Recreated: true}, nil
	}
	created, err := w.recreate(ctx, desired, live)
	return Written{Object: created, Recreated: true}, err
}

func (w Writer) recreate(ctx context.Context, desired, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	binding := kinds.Of(live.GroupVersionKind().GroupKind()).Replace == kinds.OnRoleRef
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
	copied.SetLabels(map[string]string{names.ManagedLabel: "true"})
	copied.SetAnnotations(map[string]string{"kubernetes.io/description": "Keeps access while " + binding.GetName() + " is replaced."})
	return copied
}
