package build

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
)

// exemptOperatorNamespace keeps the operator's namespace out of each webhook that fails closed. Otherwise a
// webhook that is down would stop the pod that could bring it back. What is malformed is left for lint.
func exemptOperatorNamespace(o *object) {
	if !kinds.Of(o.kind()).Webhooks {
		return
	}
	hooks, _ := o.Object["webhooks"].([]any)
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
