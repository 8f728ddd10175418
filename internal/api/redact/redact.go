// Package redact says which parts of an object must never be shown. Of a Secret, only what is known
// to be safe may be, because a typo can put a value anywhere in it.
package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
)

// Placeholder is shown in place of what is hidden.
const Placeholder = "(hidden)"

// Hidden wraps a value that may be compared, but not shown.
type Hidden struct{ value any }

// IsSecret reports whether an object may be meant as a Secret, as a manifest may misspell its kind or group.
func IsSecret(object map[string]any) bool {
	kind, _ := object["kind"].(string)
	apiVersion, _ := object["apiVersion"].(string)
	isCore := kind != "" && apiVersion != "" && !strings.Contains(apiVersion, "/")
	return strings.EqualFold(kind, kinds.Secret.Kind) || hasKey(object, "stringData") ||
		isCore && !scheme.Scheme.Recognizes(corev1.SchemeGroupVersion.WithKind(kind))
}

// isEmbeddedSecret is IsSecret for a part of an object. A reference to a Secret has that kind too, but
// no values, and has a name of its own or lacks an apiVersion.
func isEmbeddedSecret(fields map[string]any) bool {
	return IsSecret(fields) && (hasKey(fields, "data") || hasKey(fields, "stringData") || fields["apiVersion"] != nil && fields["name"] == nil)
}

func hasKey(fields map[string]any, name string) bool {
	for key := range fields {
		if strings.EqualFold(key, name) {
			return true
		}
	}
	return false
}

// Key returns a key of a Secret's data or annotations as it may be shown. One that is not valid may
// hold a value: to YAML, {password:abc} has a single key.
func Key(key string) string {
	if len(validation.IsConfigMapKey(key)) > 0 && len(validation.IsQualifiedName(key)) > 0 {
		return Placeholder
	}
	return key
}

var urlPassword = regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+@`)

// URLs returns a text with the password of each URL in it replaced.
func URLs(text string) string { return urlPassword.ReplaceAllString(text, "${1}"+Placeholder+"@") }

// Mark returns a copy of an object's fields in which each value that must not be shown is a Hidden.
// That includes the values of Secrets that the object embeds.
func Mark(object map[string]any) map[string]any {
	if IsSecret(object) {
		return markSecret(object)
	}
	kind := (&unstructured.Unstructured{Object: object}).GroupVersionKind().GroupKind()
	marked := markEmbedded(object, kind == kinds.CRD).(map[string]any)
	paths := kinds.Of(kind).Confidential
	for _, path := range paths {
		hideAt(marked, path)
	}
	if len(paths) > 0 {
		hideAt(marked, kinds.Path{"metadata", "annotations", corev1.LastAppliedConfigAnnotation})
	}
	return marked
}

func markEmbedded(value any, inCRD bool) any {
	switch v := value.(type) {
	case map[string]any:
		// A CRD's schema may describe a field named stringData, and holds no value for it.
		if _, hasKind := v["kind"].(string); (hasKind || !inCRD) && isEmbeddedSecret(v) {
			return markSecret(v)
		}
		copied := make(map[string]any, len(v))
		for key, child := range v {
			copied[key] = markEmbedded(child, inCRD)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = markEmbedded(item, inCRD)
		}
		return copied
	}
	return value
}

func hideAt(fields map[string]any, path kinds.Path) {
	if child, ok := fields[path[0]].(map[string]any); ok && len(path) > 1 {
		hideAt(child, path[1:])
	} else if value := fields[path[0]]; value != nil && len(path) == 1 {
		fields[path[0]] = Hidden{value}
	}
}

func markSecret(secret map[string]any) map[string]any {
	marked := hideValues(secret)
	for name, value := range secret {
		entries, isMap := value.(map[string]any)
		switch name {
		case "apiVersion", "kind", "type", "immutable":
			if isWord(value) {
				marked[name] = value
			}
		case "data", "stringData":
			if isMap {
				marked[name] = hideData(entries)
			}
		case "metadata":
			if isMap {
				marked[name] = markMetadata(entries)
			}
		}
	}
	return marked
}

// isWord is false for a value into which a wrong indentation may have pulled the next line.
func isWord(value any) bool {
	word, isText := value.(string)
	_, isBool := value.(bool)
	return isBool || isText && !strings.ContainsFunc(word, unicode.IsSpace)
}

func markMetadata(metadata map[string]any) map[string]any {
	marked := hideValues(metadata)
	for name, value := range metadata {
		switch name {
		case "name", "namespace":
			if isWord(value) {
				marked[name] = value
			}
		case "labels":
			if labels, ok := value.(map[string]any); ok {
				shown := hideValues(labels)
				for key := range shown {
					if label, ok := labels[key].(string); ok && len(validation.IsValidLabelValue(label)) == 0 {
						shown[key] = label
					}
				}
				marked[name] = shown
			}
		case "ownerReferences", "finalizers",
			"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields":
			marked[name] = value
		case "annotations": // Some tools copy the values into these.
			if annotations, ok := value.(map[string]any); ok {
				marked[name] = hideValues(annotations)
			}
		}
	}
	return marked
}

// hideValues keeps only the valid keys of a map in view.
func hideValues(entries map[string]any) map[string]any {
	return hideEntries(entries, func(key string, _ any) bool { return Key(key) == Placeholder })
}

// hideData also hides each key that has no value: to YAML, {password: ab,cd} has the key cd.
func hideData(entries map[string]any) map[string]any {
	return hideEntries(entries, func(key string, value any) bool { return Key(key) == Placeholder || value == nil || value == "" })
}

func hideEntries(entries map[string]any, hidesKey func(key string, value any) bool) map[string]any {
	marked, invalid := map[string]any{}, invalidEntries{}
	for key, value := range entries {
		if hidesKey(key, value) {
			invalid[key] = value
		} else if value != nil {
			marked[key] = Hidden{value}
		}
	}
	if len(invalid) > 0 {
		marked[Placeholder] = Hidden{invalid}
	}
	return marked
}

// invalidEntries are those of a map whose keys are hidden as well.
type invalidEntries map[string]any

// Texts returns every string that is hidden in the result of Mark, or in a part of it.
func Texts(marked any) []string { return appendTexts(nil, marked, false) }

func appendTexts(texts []string, value any, isHidden bool) []string {
	switch v := value.(type) {
	case Hidden:
		return appendTexts(texts, v.value, true)
	case invalidEntries:
		return appendTexts(slices.AppendSeq(texts, maps.Keys(v)), map[string]any(v), true)
	case map[string]any:
		for _, child := range v {
			texts = appendTexts(texts, child, isHidden)
		}
	case []any:
		for _, item := range v {
			texts = appendTexts(texts, item, isHidden)
		}
	case string:
		if isHidden {
			texts = append(texts, v)
		}
	}
	return texts
}
