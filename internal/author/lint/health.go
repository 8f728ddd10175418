package lint

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// OperatorIgnoresHealth is what is wrong with a release whose operator is older than health rules.
const OperatorIgnoresHealth = "the release has health rules, but its operator would ignore them"

var healthPath = yamlpath.Path{"metadata", "annotations", names.HealthAnnotation}

// operatorLacks reports whether the release has an operator, and that is older than a field of UpdateSettings.
func (l *linter) operatorLacks(field string) bool {
	var own []*payload.Manifest
	for _, o := range l.objects {
		if path.Dir(o.file) == ownDir {
			own = append(own, o.manifest)
		}
	}
	known, _ := settings.KnownTo(own) // Another check reports a CRD that cannot be read.
	return len(own) > 0 && known[field] == nil
}

// checkHealth checks an object's health rules, or suggests one.
func (l *linter) checkHealth(o *object, schemas crds) {
	annotation, found := o.manifest.Annotation(names.HealthAnnotation)
	versions := schemas.versionsOf(o)
	if !found {
		if slices.ContainsFunc(versions, hasReadyCondition) && !l.hasOwnOperator(o) {
			l.report(Warning, "health", o, nil, "its CRD has a Ready condition, but no update waits for that; give its component health: [{group: %s, kind: %s, condition: Ready}], "+
				`or annotate it %s: '[{"condition": "Ready"}]', or '[]' to go without`, o.id.Group, o.id.Kind, names.HealthAnnotation)
		}
		return
	}
	rules, err := healthrule.Parse(annotation)
	switch {
	case err != nil:
		l.report(Error, "health", o, healthPath, "%v", err)
	case len(rules) == 0:
	case !healthrule.Suits(o.id.GroupKind()):
		l.report(Error, "health", o, healthPath, "a %s is awaited already, and takes no rule", o.id.Kind)
	case l.operatorLacks(settings.SinceGates):
		l.report(Error, "health", o, healthPath, OperatorIgnoresHealth)
	}
	for _, r := range rules {
		for _, field := range r.Paths() {
			steps, _ := objectpath.Parse(field) // It has been checked.
			if len(versions) > 0 && !slices.ContainsFunc(versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
				return mayHold(v.Schema.OpenAPIV3Schema, steps)
			}) {
				l.report(Error, "health", o, healthPath, "a health rule reads %s, where its CRD has no text, number or boolean", field)
			}
		}
	}
}

// versionsOf returns an object's version in each variant of its CRD that has a schema.
func (schemas crds) versionsOf(o *object) (versions []apiextensionsv1.CustomResourceDefinitionVersion) {
	for _, crd := range schemas[o.id.GroupKind()] {
		for _, v := range crd.Spec.Versions {
			if v.Name == o.manifest.Version && v.Schema != nil && v.Schema.OpenAPIV3Schema != nil {
				versions = append(versions, v)
			}
		}
	}
	return versions
}

var readyWord = regexp.MustCompile(`\bReady\b`)

// hasReadyCondition goes by columns and descriptions, since a schema seldom lists the types of conditions.
func hasReadyCondition(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
	conditions, found := v.Schema.OpenAPIV3Schema.Properties["status"].Properties["conditions"]
	described, _ := json.Marshal(conditions) // It was decoded from JSON.
	return found && readyWord.Match(described) || slices.ContainsFunc(v.AdditionalPrinterColumns, func(c apiextensionsv1.CustomResourceColumnDefinition) bool {
		return found && strings.EqualFold(c.Name, "Ready") || strings.HasPrefix(c.JSONPath, ".status.conditions[") && readyWord.MatchString(c.JSONPath)
	})
}

// mayHold reports whether a schema allows a single value at a path.
func mayHold(s *apiextensionsv1.JSONSchemaProps, steps objectpath.Path) bool {
	if len(steps) == 0 {
		return s.Type != "object" && s.Type != "array"
	}
	switch field, listed := s.Properties[steps[0].Name]; {
	case steps[0].IsItem && s.Items != nil && s.Items.Schema != nil:
		return mayHold(s.Items.Schema, steps[1:])
	case steps[0].IsItem:
	case listed:
		return mayHold(&field, steps[1:])
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema == nil || mayHold(s.AdditionalProperties.Schema, steps[1:])
	}
	return ptr.Deref(s.XPreserveUnknownFields, false)
}

// hasOwnOperator reports whether an object's component writes its own ClusterOperator, which speaks for the object.
func (l *linter) hasOwnOperator(o *object) bool {
	_, component := o.manifest.RunLevel()
	return slices.ContainsFunc(l.objects, func(other *object) bool {
		_, name := other.manifest.RunLevel()
		return name == component && other.id.GroupKind() == kinds.ClusterOperator && !operand.Reported(other.GetAnnotations())
	})
}

// checkRuled finds health rules that no ClusterOperator would follow, or that one would wait on for ever.
func (l *linter) checkRuled(c cluster) {
	for _, o := range c.objects {
		annotation, name := healthrule.Of(o.manifest)
		if annotation == "" {
			continue
		}
		operator := c.first[payload.ID{Group: kinds.ClusterOperator.Group, Kind: kinds.ClusterOperator.Kind, Name: name}]
		if operator == nil || !operand.Reported(operator.GetAnnotations()) {
			l.report(Error, "health", o, healthPath, "its health rules have no effect, since there is no reported ClusterOperator %q; add one, or name another in %s", name, names.ClusterOperatorAnnotation)
			continue
		}
		if o.waitsFor(operator) {
			l.report(Error, "health", o, healthPath, "it is ordered after its ClusterOperator (%s), which would wait for it for ever", operator.place())
		}
		co, _ := operator.clusterOperator()
		for _, name := range o.operands() {
			if !slices.ContainsFunc(co.Status.Versions, func(v configv1.OperandVersion) bool { return v.Name == name }) {
				l.report(Error, "health", o, healthPath, "a health rule names the operand %s, which its ClusterOperator (%s) does not list", name, operator.place())
			}
		}
	}
}

// operands returns those whose versions an object's health rules read.
func (o *object) operands() (operands []string) {
	annotation, _ := healthrule.Of(o.manifest)
	rules, _ := healthrule.Parse(annotation) // checkHealth reports an error.
	for _, r := range rules {
		if r.Operand != nil {
			operands = append(operands, r.Operand.Name)
		}
	}
	return operands
}

// ruledBy returns the objects whose health rules feed a ClusterOperator.
func ruledBy(objects []*object, clusterOperator string) []*object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *object) bool {
		_, name := healthrule.Of(o.manifest)
		return name != clusterOperator
	})
}
