package build

import (
	"encoding/json"
	"errors"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

// HealthRule says when a component's objects of one kind are ready.
type HealthRule struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	// Namespace and Name, if set, pick among those objects.
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	healthrule.Rule
}

func (r HealthRule) kind() schema.GroupKind { return schema.GroupKind{Group: r.Group, Kind: r.Kind} }

func (r HealthRule) picks(o *object) bool {
	return o.kind() == r.kind() && !o.removal() && (r.Name == "" || r.Name == o.GetName()) && (r.Namespace == "" || r.Namespace == o.GetNamespace())
}

func (c *complaints) health(component *Component) {
	for i, r := range component.Health {
		at := component.at.Key("health").Index(i)
		c.unless(r.Kind != "", at, "it needs a kind")
		c.unless(healthrule.Suits(r.kind()), at.Key("kind"), "a %s is awaited already, and takes no rule", r.Kind)
		for _, fault := range r.Check() {
			c.unless(false, at.Key(fault.Path...), "%s", fault.Message)
		}
	}
}

// noteLateControllers warns of objects that are awaited before the component that serves them has had its
// turn. It must run before CRDs move to the components that need them.
func (b *builder) noteLateControllers() error {
	for _, c := range b.components {
		for _, r := range c.Health {
			i := slices.IndexFunc(c.objects, r.picks)
			for _, later := range b.components {
				if i >= 0 && later.RunLevel > c.RunLevel && slices.ContainsFunc(later.objects, func(o *object) bool { return o.kind() == kinds.CRD && o.provides(c.objects[i]) }) {
					b.note("Warning: component %s waits for its %s, but %s, which has the CRD, comes later. An update that first brings both would wait for ever; put %[3]s first.", c.Name, r.Kind, later.Name)
				}
			}
		}
	}
	return nil
}

// attachHealthRules gives each object its rules, as an annotation.
func (b *builder) attachHealthRules() error {
	var errs []error
	for _, c := range b.components {
		for i, r := range c.Health {
			if !slices.ContainsFunc(c.objects, r.picks) {
				errs = append(errs, b.Spec.errorAt(c.at.Key("health").Index(i), "it matches no object of %s; a rule needs the group and kind of one, and its name and namespace if it gives those", c.Name))
			}
		}
		for _, o := range c.objects {
			errs = append(errs, b.attachRules(c, o))
		}
	}
	if err := errors.Join(errs...); err != nil || !slices.ContainsFunc(b.components, func(c *component) bool { return len(c.rules) > 0 }) {
		return err
	}
	return b.checkOperator(settings.SinceGates, lint.OperatorIgnoresHealth)
}

// attachRules adds the release file's rules to those that an object's source gives it.
func (b *builder) attachRules(c *component, o *object) (err error) {
	var rules []healthrule.Rule
	if own, found := o.GetAnnotations()[names.HealthAnnotation]; found {
		if rules, err = healthrule.Parse(own); err != nil {
			return o.errorAt(yamlpath.Path{"metadata", "annotations", names.HealthAnnotation}, "%w", err)
		}
	}
	for _, r := range c.Health {
		if !r.picks(o) {
			continue
		}
		if r.Operand != nil {
			r.Operand = &healthrule.Operand{Name: r.Operand.Name, Field: r.Operand.Field}
		}
		rules = append(rules, r.Rule)
	}
	if len(rules) == 0 || o.removal() {
		return nil
	}
	operator, found := c.reportedOperator()
	if !found {
		return o.errorAt(nil, "it has health rules, but the ClusterOperator of %s is written by its own operator; move the object to a component of its own", c.Name)
	}
	text, err := json.Marshal(rules)
	if err != nil {
		return err
	}
	o.annotate(names.ClusterOperatorAnnotation, operator)
	annotations := o.GetAnnotations()
	annotations[names.HealthAnnotation] = string(text)
	o.SetAnnotations(annotations)
	c.rules = append(c.rules, rules...)
	return nil
}

// reportedOperator returns the name of the reported ClusterOperator that a component ships or will get.
func (c *component) reportedOperator() (name string, found bool) {
	found = true
	for _, o := range c.objects {
		if o.kind() == kinds.ClusterOperator && operand.Reported(o.GetAnnotations()) {
			return o.GetName(), true
		}
		found = found && o.kind() != kinds.ClusterOperator
	}
	return c.Name, found
}

// reportsByRule reports whether a health rule names the field that holds an operand's version.
func (c *component) reportsByRule(name string) bool {
	return slices.ContainsFunc(c.rules, func(r healthrule.Rule) bool { return r.Operand != nil && r.Operand.Name == name })
}

// addRuleVersions lists the operands that only the release file's health rules name.
func (b *builder) addRuleVersions(c *component, status *configv1.ClusterOperatorStatus) error {
	for i, r := range c.Health {
		if r.Operand == nil {
			continue
		}
		at := c.at.Key("health").Index(i).Key("operand")
		switch n := slices.IndexFunc(status.Versions, func(v configv1.OperandVersion) bool { return v.Name == r.Operand.Name }); {
		case n < 0 && r.Operand.Version == "":
			return b.Spec.errorAt(at, "give the version that is wanted, or list %s under operands", r.Operand.Name)
		case n < 0:
			status.Versions = append(status.Versions, configv1.OperandVersion{Name: r.Operand.Name, Version: r.Operand.Version})
		case r.Operand.Version != "" && r.Operand.Version != status.Versions[n].Version:
			return b.Spec.errorAt(at.Key("version"), "%s already has the version %s", r.Operand.Name, status.Versions[n].Version)
		}
	}
	return nil
}
