package lint

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/builtin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// component returns the name of the optional component that an object belongs to, if any.
func (o *object) component() string {
	name, _ := o.manifest.Annotation(names.ComponentAnnotation)
	return name
}

// checkComponent finds annotations about settings that would not do what they say.
func (l *linter) checkComponent(o *object) {
	at := yamlpath.Path{"metadata", "annotations"}
	if _, set := o.manifest.Annotation(names.IgnoredFieldsAnnotation); set {
		l.report(Error, "annotation", o, at.Key(names.IgnoredFieldsAnnotation), "only the operator sets %s, from a cluster's settings", names.IgnoredFieldsAnnotation)
	}
	switch _, declared := l.declared.Component(o.component()); {
	case o.component() == "":
	case !declared:
		l.report(Error, "optional-component", o, at.Key(names.ComponentAnnotation), "the release declares no optional component %q", o.component())
	case o.precedesHandover():
		l.report(Error, "optional-component", o, nil, "it is in the optional component %s, but the previous release's operator applies run level 00 and manifests/, and may know no such components; move it to a later run level", o.component())
	}
}

// checkWithout finds what goes wrong in a cluster that switches one optional component off. Combinations
// are not tried: an object has one component, unless it is given twice, which is a finding too.
func (l *linter) checkWithout(all cluster, off parameter.Component) {
	c := newCluster(slices.DeleteFunc(slices.Clone(all.objects), func(o *object) bool { return o.component() == off.Name }))
	known := len(l.findings)
	l.checkOrder(c)
	l.checkWebhooks(c)
	for i := known; i < len(l.findings); i++ {
		l.findings[i].Message = "with the optional component " + off.Name + " off, " + l.findings[i].Message
	}
	allDefinitions, definitions := all.definitions(), c.definitions()
	for _, o := range c.objects {
		// The operator's own ServiceMonitor is applied only on OpenShift, which has its CRD anyway.
		if o.removal || path.Dir(o.file) == ownDir {
			continue
		}
		// Among optional components, a cluster can avoid the combination, unless the defaults lead to it.
		severity, remedy := Error, "move one of them, or make both optional"
		if own, optional := l.declared.Component(o.component()); optional && (off.Enabled || !own.Enabled) {
			severity, remedy = Warning, "a cluster that has "+own.Name+" on must keep "+off.Name+" on"
		} else if optional {
			remedy = "by default that is off, and " + own.Name + " is on"
		}
		needs := func(at yamlpath.Path, what string, provider *object) {
			l.report(severity, "optional-component", o, at, "%s, %s, goes with the optional component %s; %s", what, provider.id, off.Name, remedy)
		}
		lost := func(id payload.ID) bool { return all.first[id] != nil && c.first[id] == nil }
		if kind := o.id.GroupKind(); allDefinitions[kind] != nil && definitions[kind] == nil {
			needs(yamlpath.Path{"kind"}, "its CRD", allDefinitions[kind])
		}
		if id := (payload.ID{Kind: kinds.Namespace.Kind, Name: o.id.Namespace}); lost(id) && !builtin.AlwaysExists(id.Name) {
			needs(yamlpath.Path{"metadata", "namespace"}, "its namespace", all.first[id])
		}
		for _, backend := range o.backends() {
			if lost(backend.service) {
				needs(backend.path, "its backend", all.first[backend.service])
			}
		}
		if co, ok := o.clusterOperator(); ok && operand.Reported(co.Annotations) {
			for _, id := range operand.Workloads(co.Status.RelatedObjects) {
				if lost(id) {
					needs(yamlpath.Path{"status", "relatedObjects"}, "its workload", all.first[id])
				}
			}
			for _, ruled := range ruledBy(all.objects, co.Name) {
				if lost(ruled.id) && len(ruled.operands()) > 0 {
					needs(yamlpath.Path{"status", "versions"}, "what reports its operand", ruled)
				}
			}
		}
	}
}

// backend is a Service without which the API server refuses some requests.
type backend struct {
	path    yamlpath.Path
	service payload.ID
}

// backends returns the Services of a webhook that fails closed, of a CRD's conversion webhook, or of an APIService.
func (o *object) backends() (found []backend) {
	add := func(at yamlpath.Path, config any) {
		fields, _ := config.(map[string]any)
		service, _ := fields["service"].(map[string]any)
		namespace, _ := service["namespace"].(string)
		if name, ok := service["name"].(string); ok {
			found = append(found, backend{at.Key("service"), payload.ID{Kind: "Service", Namespace: namespace, Name: name}})
		}
	}
	switch kind := o.id.GroupKind(); {
	case kinds.Of(kind).Webhooks:
		hooks, _ := o.withStrictestWebhooks()["webhooks"].([]any)
		for i, item := range hooks {
			if hook, _ := item.(map[string]any); hook["failurePolicy"] != "Ignore" {
				add(yamlpath.Path{"webhooks"}.Index(i).Key("clientConfig"), hook["clientConfig"])
			}
		}
	case kind == kinds.CRD:
		at := yamlpath.Path{"spec", "conversion", "webhook", "clientConfig"}
		config, _, _ := unstructured.NestedFieldNoCopy(o.Object, at...)
		add(at, config)
	case kind.Kind == "APIService" && builtin.BuiltIn(kind.Group):
		add(yamlpath.Path{"spec"}, o.Object["spec"])
	}
	return found
}
