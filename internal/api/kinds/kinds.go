// Package kinds holds the rules about particular kinds of object. To treat another kind specially,
// name it below and give it a row in table.go. Code elsewhere asks Of for a rule, and compares a kind
// by name only where it goes on to read that kind's own fields.
package kinds

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The kinds that have a rule, or that code refers to.
var (
	ConfigMap             = schema.GroupKind{Kind: "ConfigMap"}
	Endpoints             = schema.GroupKind{Kind: "Endpoints"}
	Namespace             = schema.GroupKind{Kind: "Namespace"}
	PersistentVolume      = schema.GroupKind{Kind: "PersistentVolume"}
	PersistentVolumeClaim = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	Secret                = schema.GroupKind{Kind: "Secret"}
	Service               = schema.GroupKind{Kind: "Service"}
	ServiceAccount        = schema.GroupKind{Kind: "ServiceAccount"}

	DaemonSet   = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	Deployment  = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	StatefulSet = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	CronJob     = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	Job         = schema.GroupKind{Group: "batch", Kind: "Job"}

	ClusterRole        = schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "ClusterRole"}
	ClusterRoleBinding = schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "ClusterRoleBinding"}
	Role               = schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "Role"}
	RoleBinding        = schema.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"}

	APIService        = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
	CRD               = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	EndpointSlice     = schema.GroupKind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
	MutatingWebhook   = schema.GroupKind{Group: "admissionregistration.k8s.io", Kind: "MutatingWebhookConfiguration"}
	ValidatingWebhook = schema.GroupKind{Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"}

	ClusterOperator = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterOperator"}
	OAuthClient     = schema.GroupKind{Group: "oauth.openshift.io", Kind: "OAuthClient"}
	Route           = schema.GroupKind{Group: "route.openshift.io", Kind: "Route"}
	SCC             = schema.GroupKind{Group: "security.openshift.io", Kind: "SecurityContextConstraints"}
)

// Path leads to a field. Where a rule allows it, "*" stands for every key of a map or item of a list.
type Path = []string

// Rules say how the objects of one kind are treated. The slices are shared: do not modify them.
type Rules struct {
	// PodTemplate is where a kind that runs pods keeps their template.
	PodTemplate Path
	// WorkloadResource is set for a kind that keeps pods running, and so can stand behind a reported
	// ClusterOperator. It is the kind's resource in v1 of its group.
	WorkloadResource string
	// Awaited is set for a kind that runs pods and has a status that a rollout waits on.
	Awaited bool
	// InjectProxy is set if the annotation config.openshift.io/inject-proxy applies.
	InjectProxy bool
	// Webhooks is set for a kind that lists admission webhooks.
	Webhooks bool

	// Replace says when a refused change deletes the object and creates it again.
	Replace Replace
	// AlwaysEnforced is set if the delete and create-only annotations do not apply.
	AlwaysEnforced bool
	// NeverPruned is set if an orphan may hold data.
	NeverPruned bool
	// DeletesContents is set if deleting the object deletes what it holds, which a plan warns of.
	DeletesContents bool

	// Confidential names the fields that are never shown. Package redact has stricter rules for a Secret.
	Confidential []Path
	// CABundles are left to their injector where the manifest has only a placeholder. "*" is allowed.
	CABundles []Path
	// Fields says which fields others may change.
	Fields Fields
}

// Replace is a reason to delete an object and create it again.
type Replace int

const (
	// Never keeps the object, and reports the refusal.
	Never Replace = iota
	// OnImmutableField replaces the object when any immutable field changes.
	OnImmutableField
	// OnMarkedImmutable replaces an object that is marked immutable, though not by its manifest.
	OnMarkedImmutable
	// OnRoleRef replaces a binding whose roleRef changes. A temporary copy keeps its subjects' access.
	OnRoleRef
)

// Fields holds the exceptions to server-side apply, which by itself keeps whatever others add.
type Fields struct {
	// Exact names subtrees that hold only what the manifest gives.
	Exact []Path
	// ExactItems names lists that hold only the manifest's items. Others may add fields to an item.
	ExactItems []Path
	// Fillable names what others may fill where the manifest has it empty. "*" is allowed.
	Fillable []Path
	// NotAdopted names what is not taken over from upstream's operator, which never removed anything
	// there. Labels, annotations, finalizers and status are not taken over for any kind.
	NotAdopted []Path
	// AdoptedUntracked names what is taken over from an object that has no managed fields. These are
	// the places that upstream's operator kept exact.
	AdoptedUntracked []Path
}

// Of returns the rules for a kind.
func Of(kind schema.GroupKind) Rules {
	rules, listed := table[kind]
	if !listed && IsCustom(kind) {
		rules.Fields = customFields
	}
	return rules
}

// IsCustom reports whether a kind's API group is outside those that Kubernetes keeps for itself.
func IsCustom(kind schema.GroupKind) bool {
	return strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io")
}

// Matching returns the kinds whose rules pass a test, sorted by name.
func Matching(test func(Rules) bool) []schema.GroupKind {
	var found []schema.GroupKind
	for kind, rules := range table {
		if test(rules) {
			found = append(found, kind)
		}
	}
	slices.SortFunc(found, func(a, b schema.GroupKind) int { return cmp.Compare(a.String(), b.String()) })
	return found
}
