package parameter

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kjson "sigs.k8s.io/json"
)

// The types that a value can have.
const (
	String  = "string"
	Integer = "integer"
	Boolean = "boolean"
	List    = "list"
	Object  = "object"
	// Array is OpenAPI's word for List, and means the same.
	Array = "array"
)

// Schema says which values are allowed. Its fields mean what they do in a CRD, except that an object
// with Properties may have no others.
type Schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []json.RawMessage `json:"enum,omitempty"`

	Minimum *int64 `json:"minimum,omitempty"`
	Maximum *int64 `json:"maximum,omitempty"`

	MinLength *int64 `json:"minLength,omitempty"`
	MaxLength *int64 `json:"maxLength,omitempty"`
	Pattern   string `json:"pattern,omitempty"`

	Items       *Schema `json:"items,omitempty"`
	MinItems    *int64  `json:"minItems,omitempty"`
	MaxItems    *int64  `json:"maxItems,omitempty"`
	UniqueItems bool    `json:"uniqueItems,omitempty"`

	Properties map[string]Schema `json:"properties,omitempty"`
	Required   []string          `json:"required,omitempty"`
}

// BaseType returns Type, with List in place of Array.
func (s Schema) BaseType() string { return strings.Replace(s.Type, Array, List, 1) }

// Decode returns a value that the parameter allows. An error starts with the parameter's name, and does not quote the value.
func (p Parameter) Decode(raw json.RawMessage) (value any, err error) {
	if err := kjson.UnmarshalCaseSensitivePreserveInts(raw, &value); err != nil {
		return nil, fmt.Errorf("%s is not JSON", p.Name)
	}
	if err := p.checkTypes(p.Name, value); err != nil {
		return nil, err
	}
	var faults []string
	for _, err := range validate.NewSchemaValidator(p.openAPI(), nil, p.Name, strfmt.Default).Validate(value).Errors {
		faults = append(faults, strings.Replace(err.Error(), " in body", "", 1))
	}
	if len(faults) > 0 {
		slices.Sort(faults)
		return nil, errors.New(strings.Join(slices.Compact(faults), ", and "))
	}
	return value, nil
}

// checkTypes finds the first part of a value that has the wrong type. The validator would too, in OpenAPI's words.
func (s Schema) checkTypes(field string, value any) error {
	if got, want := typeOf(value), s.BaseType(); got != want {
		hint := ""
		if want == String && got != List && got != Object {
			hint = "; put it in quotes"
		}
		return fmt.Errorf("%s must be of type %s, not %s%s", field, s.Type, got, hint)
	}
	items, _ := value.([]any)
	for i := 0; i < len(items) && s.Items != nil; i++ {
		if err := s.Items.checkTypes(field+index(i), items[i]); err != nil {
			return err
		}
	}
	fields, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if part, given := fields[name]; given {
			if err := s.Properties[name].checkTypes(field+"."+name, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return String
	case int64:
		return Integer
	case float64:
		return "decimal number"
	case bool:
		return Boolean
	case []any:
		return List
	case map[string]any:
		return Object
	}
	return "null"
}

func (s Schema) openAPI() *spec.Schema {
	schema := &spec.Schema{SchemaProps: spec.SchemaProps{
		MinLength: s.MinLength, MaxLength: s.MaxLength, Pattern: s.Pattern,
		MinItems: s.MinItems, MaxItems: s.MaxItems, UniqueItems: s.UniqueItems, Required: s.Required,
	}}
	schema.Typed(strings.Replace(s.Type, List, Array, 1), "")
	if s.Minimum != nil {
		schema.WithMinimum(float64(*s.Minimum), false)
	}
	if s.Maximum != nil {
		schema.WithMaximum(float64(*s.Maximum), false)
	}
	for _, raw := range s.Enum {
		var allowed any
		_ = kjson.UnmarshalCaseSensitivePreserveInts(raw, &allowed) // It was decoded from JSON.
		schema.Enum = append(schema.Enum, allowed)
	}
	if s.Items != nil {
		schema.Items = &spec.SchemaOrArray{Schema: s.Items.openAPI()}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		schema.SetProperty(name, *s.Properties[name].openAPI())
		schema.AdditionalProperties = &spec.SchemaOrBool{}
	}
	return schema
}
