package lint

import (
	"encoding/json"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// operatorResources lists, by API group, what must be written in the operator's namespace for it to run and update itself.
var operatorResources = map[string][]string{
	"":                          {"pods", "pods/binding", "pods/status", "configmaps", "secrets", "serviceaccounts", "serviceaccounts/token", "services", "namespaces"},
	"apps":                      {"deployments", "replicasets"},
	"coordination.k8s.io":       {"leases"},
	"networking.k8s.io":         {"networkpolicies"},
	"rbac.authorization.k8s.io": {"roles", "rolebindings"},
}

// checkWebhooks finds webhooks that, while down, would keep the operator from mending them.
func (l *linter) checkWebhooks(c cluster) {
	namespaceLabels := labels.Set{corev1.LabelMetadataName: names.Namespace}
	if namespace := c.first[payload.ID{Kind: kinds.Namespace.Kind, Name: names.Namespace}]; namespace != nil {
		namespaceLabels = labels.Merge(namespace.GetLabels(), namespaceLabels)
	}
	objectLabels := []labels.Set{{}}
	for _, o := range c.objects {
		if o.id.Namespace == names.Namespace {
			template, _, _ := unstructured.NestedStringMap(o.Object, "spec", "template", "metadata", "labels")
			objectLabels = append(objectLabels, o.GetLabels(), template)
		}
	}
	for _, o := range c.objects {
		var config admissionv1.ValidatingWebhookConfiguration // The mutating kind has the same fields.
		if !kinds.Of(o.id.GroupKind()).Webhooks || o.removal {
			continue
		}
		if data, err := json.Marshal(o.withStrictestWebhooks()); err != nil || json.Unmarshal(data, &config) != nil {
			continue
		}
		for i, hook := range config.Webhooks {
			covered := operatorResourcesIn(hook.Rules)
			if len(covered) == 0 || hook.FailurePolicy != nil && *hook.FailurePolicy == admissionv1.Ignore ||
				!selects(hook.NamespaceSelector, namespaceLabels) || !selects(hook.ObjectSelector, objectLabels...) {
				continue
			}
			severity, unless := Error, ""
			if len(hook.MatchConditions) > 0 {
				severity, unless = Warning, ", unless its matchConditions prevent that"
			}
			l.report(severity, "webhook", o, yamlpath.Path{"webhooks"}.Index(i).Key("name"),
				"webhook %s fails closed on %s in namespace %s, so it could block its own fix%s; exclude that namespace with a namespaceSelector",
				hook.Name, strings.Join(covered[:min(len(covered), 3)], ", "), names.Namespace, unless)
		}
	}
}

// withStrictestWebhooks returns a webhook configuration without the failure policies and selectors
// that each cluster chooses. A webhook that has none fails closed, on everything.
func (o *object) withStrictestWebhooks() map[string]any {
	config := o.DeepCopy().Object
	hooks, _ := config["webhooks"].([]any)
	for i, item := range hooks {
		hook, _ := item.(map[string]any)
		for _, field := range []string{
			"failurePolicy", "namespaceSelector", "namespaceSelector.matchLabels", "namespaceSelector.matchExpressions",
			"objectSelector", "objectSelector.matchLabels", "objectSelector.matchExpressions",
		} {
			if _, chosen := o.useAt(yamlpath.Path{"webhooks"}.Index(i).Key(yamlpath.Parse(field)...)); chosen {
				unstructured.RemoveNestedField(hook, yamlpath.Parse(field)...)
			}
		}
	}
	return config
}

func selects(selector *metav1.LabelSelector, sets ...labels.Set) bool {
	if selector == nil {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && slices.ContainsFunc(sets, func(set labels.Set) bool { return parsed.Matches(set) })
}

func operatorResourcesIn(rules []admissionv1.RuleWithOperations) []string {
	var covered []string
	for _, rule := range rules {
		if !slices.ContainsFunc(rule.Operations, func(op admissionv1.OperationType) bool { return op != admissionv1.Connect && op != admissionv1.Delete }) {
			continue
		}
		for group, resources := range operatorResources {
			if !slices.Contains(rule.APIGroups, group) && !slices.Contains(rule.APIGroups, "*") {
				continue
			}
			for _, resource := range resources {
				inScope := rule.Scope == nil || *rule.Scope == admissionv1.AllScopes || (*rule.Scope == admissionv1.ClusterScope) == (resource == "namespaces")
				if inScope && slices.ContainsFunc(rule.Resources, func(pattern string) bool { return matchesResource(pattern, resource) }) {
					covered = append(covered, resource)
				}
			}
		}
	}
	slices.Sort(covered)
	return slices.Compact(covered)
}

func matchesResource(pattern, resource string) bool {
	wantName, wantSub, _ := strings.Cut(pattern, "/")
	name, sub, _ := strings.Cut(resource, "/")
	return (wantName == "*" || wantName == name) && (wantSub == "*" || wantSub == sub)
}
