package ownership

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
)

func isWebhookConfiguration(object *unstructured.Unstructured) bool {
	return kinds.Of(object.GroupVersionKind().GroupKind()).Webhooks
}

func webhooks(object *unstructured.Unstructured) []map[string]any {
	if !isWebhookConfiguration(object) {
		return nil
	}
	return workload.Maps(object.Object, "webhooks")
}

func expressions(webhook map[string]any) []map[string]any {
	return workload.Maps(webhook, "namespaceSelector", "matchExpressions")
}

func expressionDigest(webhook, expression map[string]any) string {
	values, _ := expression["values"].([]any)
	content, _ := json.Marshal(append([]any{webhook["name"], expression["key"], expression["operator"]}, values...)) // It was decoded from JSON.
	return fmt.Sprintf("%.4x", sha256.Sum256(content))
}

// noteSelectors sets the annotation on a manifest that has expressions, and returns their digests.
func noteSelectors(desired *unstructured.Unstructured) (given []string) {
	for _, webhook := range webhooks(desired) {
		for _, expression := range expressions(webhook) {
			given = append(given, expressionDigest(webhook, expression))
		}
	}
	if len(given) > 0 {
		annotateSelectors(desired, given)
	}
	return given
}

func annotateSelectors(desired *unstructured.Unstructured, given []string) {
	_ = unstructured.SetNestedField(desired.Object, strings.Join(given, ","), "metadata", "annotations", names.SelectorsAnnotation) // The server reports annotations that are no map.
}

// shareSelectors keeps others' expressions beside the manifest's, and reports whether we write any selector.
func shareSelectors(desired, live *unstructured.Unstructured, given []string, ours *fieldpath.Set) (writes bool) {
	earlier, noted := live.GetAnnotations()[names.SelectorsAnnotation]
	for _, webhook := range webhooks(desired) {
		path := fieldpath.MakePathOrDie("webhooks", fieldpath.KeyByFields("name", fmt.Sprint(webhook["name"])), "namespaceSelector")
		if webhook["namespaceSelector"] == nil && !ours.Has(path) {
			continue
		}
		writes = true
		if !noted && ours.Has(path) {
			continue // Nobody has added to it since we wrote it.
		}
		found, _ := valueAt(live.Object, path[:2])
		liveWebhook, _ := found.(map[string]any)
		// The live order is kept, so that a selector which has all that it should does not change.
		var merged []any
		present, foreign := map[string]bool{}, false
		for _, expression := range expressions(liveWebhook) {
			digest := expressionDigest(webhook, expression)
			if wanted := slices.Contains(given, digest); wanted || !strings.Contains(earlier, digest) {
				merged, present[digest], foreign = append(merged, expression), true, foreign || !wanted
			}
		}
		if !foreign {
			continue
		}
		for _, expression := range expressions(webhook) {
			if !present[expressionDigest(webhook, expression)] {
				merged = append(merged, expression)
			}
		}
		_ = unstructured.SetNestedSlice(webhook, merged, "namespaceSelector", "matchExpressions") // The server reports a selector that is no map.
		annotateSelectors(desired, given)
	}
	return writes
}
