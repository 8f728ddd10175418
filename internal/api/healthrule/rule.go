// Package healthrule holds the rules with which a release says when an object of any kind is ready.
// The builder, lint, the operator and plan share it. It is pure.
package healthrule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "sigs.k8s.io/json"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// maxRules is how many one object may have.
const maxRules = 16

// Rule is one thing that an object's status must show. An object's rules are a JSON list in names.HealthAnnotation.
type Rule struct {
	// Condition is the type of a condition in status.conditions. Field is the path of any other value.
	Condition string `json:"condition,omitempty"`
	Field     string `json:"field,omitempty"`
	// Good and Failed are text, numbers or booleans. Any other value is waited out, unless there are no good ones.
	Good   []any `json:"good,omitempty"`
	Failed []any `json:"failed,omitempty"`
	// MessageField is the path of the object's own explanation. The default is the message beside the value.
	MessageField string   `json:"messageField,omitempty"`
	Operand      *Operand `json:"operand,omitempty"`
}

// Operand says where an object tells which version of an operand runs.
type Operand struct {
	Name string `json:"name"`
	// Field holds a version or a pull spec.
	Field string `json:"field"`
	// Version is only for a release file. In a payload, the ClusterOperator lists what is wanted.
	Version string `json:"version,omitempty"`
}

// Fault is a mistake in a rule. Path leads from the rule to the field that has it.
type Fault struct {
	Path    []string
	Message string
}

var conditionType = regexp.MustCompile(`^[A-Za-z0-9][\w./-]*$`)

// Check returns the mistakes in a rule.
func (r Rule) Check() (faults []Fault) {
	unless := func(ok bool, field, format string, args ...any) {
		if !ok {
			faults = append(faults, Fault{strings.FieldsFunc(field, func(r rune) bool { return r == '.' }), fmt.Sprintf(format, args...)})
		}
	}
	// Nothing but status is read, so that no message can quote a secret from a spec.
	inStatus := func(field, text string) {
		path, err := objectpath.Parse(text)
		unless(err == nil && len(path) > 1 && path[0].Name == "status" && !path[len(path)-1].IsItem, field,
			"%q is not a path to a value in status, such as status.phase or status.conditions[type=Ready].reason", text)
	}
	values := len(r.Good)+len(r.Failed) > 0
	switch {
	case r.Condition != "":
		unless(r.Field == "", "", "give condition or field, not both; an object may have several rules")
		unless(conditionType.MatchString(r.Condition), "condition", "%q is not a condition's type, such as Ready", r.Condition)
		for _, v := range slices.Concat(r.Good, r.Failed) {
			unless(has([]any{"True", "False", "Unknown"}, v), "condition", "a condition is True, False or Unknown, and never %v; for its reason, give field: status.conditions[type=%s].reason", v, r.Condition)
		}
	case r.Field != "":
		inStatus("field", r.Field)
		unless(values, "field", "it needs good or failed values")
	default:
		unless(r.Operand != nil && !values && r.MessageField == "", "", "it needs a condition or a field")
	}
	for _, v := range slices.Concat(r.Good, r.Failed) {
		unless(scalar(v) != "", "", "each good or failed value must be a number, true, false, or text that is not empty")
	}
	for _, v := range r.Failed {
		unless(!has(r.Good, v), "failed", "%v is also a good value", v)
	}
	if r.MessageField != "" {
		inStatus("messageField", r.MessageField)
	}
	if r.Operand != nil {
		unless(r.Operand.Name != "" && r.Operand.Name != operand.Operator, "operand.name", "it needs a name, other than %s", operand.Operator)
		inStatus("operand.field", r.Operand.Field)
	}
	return faults
}

// Paths returns the fields that a sound rule reads.
func (r Rule) Paths() (paths []string) {
	if paths = []string{r.valuePath(), r.MessageField}; r.Operand != nil {
		paths = append(paths, r.Operand.Field)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func (r Rule) valuePath() string {
	if r.Condition != "" {
		return "status.conditions[type=" + r.Condition + "].status"
	}
	return r.Field
}

// good returns the values that make an object ready. A rule that has none only looks for a failure.
func (r Rule) good() []any {
	if r.Condition != "" && len(r.Good) == 0 && !has(r.Failed, "True") {
		return []any{"True"}
	}
	return r.Good
}

// Parse reads and checks the value of names.HealthAnnotation.
func Parse(annotation string) (rules []Rule, err error) {
	strict, err := kjson.UnmarshalStrict([]byte(annotation), &rules)
	if err = cmp.Or(err, errors.Join(strict...)); err != nil {
		return nil, fmt.Errorf(`%s is not a JSON list of rules such as [{"condition": "Ready"}]: %w`, names.HealthAnnotation, err)
	}
	if len(rules) > maxRules {
		return nil, fmt.Errorf("%s has more than the limit of %d rules", names.HealthAnnotation, maxRules)
	}
	for i, r := range rules {
		if faults := r.Check(); len(faults) > 0 {
			return nil, fmt.Errorf("%s: rule %d: %s", names.HealthAnnotation, i+1, faults[0].Message)
		} else if r.Operand != nil && r.Operand.Version != "" {
			return nil, fmt.Errorf("%s: rule %d: list the wanted version in the ClusterOperator's status.versions instead", names.HealthAnnotation, i+1)
		}
	}
	if len(rules) > 0 && !slices.ContainsFunc(rules, func(r Rule) bool { return len(r.good()) > 0 || r.Operand != nil }) {
		return nil, fmt.Errorf("%s: the rules only say when it has failed; add one that says when it is ready", names.HealthAnnotation)
	}
	return rules, nil
}

// Suits reports whether a kind may have rules. A Job and a ClusterOperator are awaited in their own way.
func Suits(kind schema.GroupKind) bool { return kind != kinds.Job && kind != kinds.ClusterOperator }

// Of returns a manifest's rules as text, and the name of the ClusterOperator that reports on its object.
// Both are empty if it has no rules. Malformed ones count, so that they fail and are not passed over.
func Of(m *payload.Manifest) (annotation, clusterOperator string) {
	annotation, found := m.Annotation(names.HealthAnnotation)
	if removal, _ := m.Removal(); !found || removal || !Suits(m.ID.GroupKind()) {
		return "", ""
	} else if rules, err := Parse(annotation); err == nil && len(rules) == 0 {
		return "", ""
	}
	named, _ := m.Annotation(names.ClusterOperatorAnnotation)
	_, component := m.RunLevel()
	return annotation, cmp.Or(named, component)
}

// scalar returns a value as text, or "" for a list, a mapping and null.
func scalar(value any) string {
	switch value.(type) {
	case string, bool, int64, float64:
		return fmt.Sprint(value)
	}
	return ""
}

// has ignores case, since YAML reads a bare True as the boolean true.
func has(values []any, value any) bool {
	return slices.ContainsFunc(values, func(v any) bool { return strings.EqualFold(scalar(v), scalar(value)) })
}
