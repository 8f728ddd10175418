package build

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// ExemptOperatorNamespace keeps the operator's namespace out of each webhook that fails closed. Otherwise a
// webhook that is down would stop the pod that could bring it back. What is malformed is left for lint.
func ExemptOperatorNamespace(object map[string]any) {
	if !kinds.Of((&unstructured.Unstructured{Object: object}).GroupVersionKind().GroupKind()).Webhooks {
		return
	}
	hooks, _ := object["webhooks"].([]any)
	for _, item := range hooks {
		hook, ok := item.(map[string]any)
		if !ok || hook["failurePolicy"] == "Ignore" {
			continue
		}
		if hook["namespaceSelector"] == nil {
			hook["namespaceSelector"] = map[string]any{}
		}
		found, _, err := unstructured.NestedFieldNoCopy(hook, "namespaceSelector", "matchExpressions")
		if expressions, isList := found.([]any); err == nil && (isList || found == nil) {
			hook["namespaceSelector"].(map[string]any)["matchExpressions"] = excluding(expressions)
		}
	}
}

func excluding(expressions []any) []any {
	for _, item := range expressions {
		e, _ := item.(map[string]any)
		if values, ok := e["values"].([]any); ok && e["key"] == corev1.LabelMetadataName && e["operator"] == "NotIn" {
			if !slices.ContainsFunc(values, func(v any) bool { return v == names.Namespace }) {
				e["values"] = append(values, names.Namespace)
			}
			return expressions
		}
	}
	return append(expressions, map[string]any{"key": corev1.LabelMetadataName, "operator": "NotIn", "values": []any{names.Namespace}})
}
