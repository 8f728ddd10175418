package parameter

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

const (
	// MaxParameters is how many a release can declare.
	MaxParameters = 256
	// MaxDeclarationBytes bounds a release's declarations as JSON.
	MaxDeclarationBytes = 128 << 10
	// maxBound is the largest minimum or maximum. The validator compares them as floating-point numbers.
	maxBound = 1<<53 - 1
)

// Fault is a mistake in declarations.
type Fault struct {
	// Path leads to the field, as a Use's does.
	Path    []string
	Message string
}

type faults []Fault

func (f *faults) unless(ok bool, path []string, format string, args ...any) {
	if !ok {
		*f = append(*f, Fault{Path: path, Message: fmt.Sprintf(format, args...)})
	}
}

func below(path []string, steps ...string) []string { return slices.Concat(path, steps) }

func index(i int) string { return fmt.Sprintf("[%d]", i) }

// Check returns the mistakes in declarations, in a fixed order.
func (d Declarations) Check() []Fault {
	var f faults
	list := []string{"parameters"}
	f.unless(len(d.Parameters) <= MaxParameters, list, "there are %d, and the limit is %d", len(d.Parameters), MaxParameters)
	content, _ := json.Marshal(d) // Its raw values were decoded from JSON.
	f.unless(len(content) <= MaxDeclarationBytes, list, "with their defaults and descriptions, they take more than the limit of %d KiB as JSON", MaxDeclarationBytes>>10)
	for i, p := range d.Parameters {
		at := below(list, index(i))
		f.unless(NamePattern.MatchString(p.Name), below(at, "name"), "%q must be a letter and then at most 62 letters, digits, hyphens and underscores", p.Name)
		f.unless(!slices.ContainsFunc(d.Parameters[:i], func(other Parameter) bool { return other.Name == p.Name }), below(at, "name"), "%q is already taken", p.Name)
		if f.checkSchema(at, p.Schema) && len(p.Default) > 0 {
			if IsSet(p.Default) {
				f.checkValue(below(at, "default"), p.Schema, p.Default)
			}
			f.unless(IsSet(p.Default), below(at, "default"), `it is null; give a value such as "" or [], or leave it out to make the parameter required`)
		}
	}
	for i, c := range d.Components {
		at := []string{"optionalComponents", index(i), "name"}
		f.unless(c.Name != "", at, "a component needs a name")
		f.unless(!slices.ContainsFunc(d.Components[:i], func(other Component) bool { return other.Name == c.Name }), at, "%q is already taken", c.Name)
	}
	return f
}

// checkSchema reports whether a schema is sound, so that values can be checked against it.
func (f *faults) checkSchema(at []string, s Schema) bool {
	before := len(*f)
	if !slices.Contains([]string{String, Integer, Boolean, List, Object}, s.BaseType()) {
		f.unless(false, below(at, "type"), "%q is not one of string, integer, boolean, list and object", s.Type)
		return false
	}
	for _, limit := range []struct {
		name, suits string
		given       bool
	}{
		{"minimum", Integer, s.Minimum != nil}, {"maximum", Integer, s.Maximum != nil},
		{"minLength", String, s.MinLength != nil}, {"maxLength", String, s.MaxLength != nil}, {"pattern", String, s.Pattern != ""},
		{"items", List, s.Items != nil}, {"minItems", List, s.MinItems != nil}, {"maxItems", List, s.MaxItems != nil}, {"uniqueItems", List, s.UniqueItems},
		{"properties", Object, s.Properties != nil}, {"required", Object, s.Required != nil},
	} {
		f.unless(!limit.given || limit.suits == s.BaseType(), below(at, limit.name), "it is for the type %s, not %s", limit.suits, s.Type)
	}
	f.checkRange(at, "minimum", "maximum", s.Minimum, s.Maximum, -maxBound)
	f.checkRange(at, "minLength", "maxLength", s.MinLength, s.MaxLength, 0)
	f.checkRange(at, "minItems", "maxItems", s.MinItems, s.MaxItems, 0)
	_, err := regexp.Compile(s.Pattern)
	f.unless(err == nil, below(at, "pattern"), "%v", err)
	if s.Items != nil {
		f.checkSchema(below(at, "items"), *s.Items)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		f.checkSchema(below(at, "properties", name), s.Properties[name])
	}
	for i, name := range s.Required {
		_, listed := s.Properties[name]
		f.unless(listed || len(s.Properties) == 0, below(at, "required", index(i)), "%q is not among the properties, and no other is allowed", name)
	}
	f.unless(s.Enum == nil || len(s.Enum) > 0, below(at, "enum"), "it allows no value")
	if len(*f) == before {
		others := s
		others.Enum = nil
		for i, allowed := range s.Enum {
			f.checkValue(below(at, "enum", index(i)), others, allowed)
		}
	}
	return len(*f) == before
}

func (f *faults) checkRange(at []string, lowName, highName string, low, high *int64, least int64) {
	f.unless(low == nil || least <= *low && *low <= maxBound, below(at, lowName), "it must be between %d and %d", least, int64(maxBound))
	f.unless(high == nil || least <= *high && *high <= maxBound, below(at, highName), "it must be between %d and %d", least, int64(maxBound))
	f.unless(low == nil || high == nil || *low <= *high, below(at, highName), "it is less than %s", lowName)
}

func (f *faults) checkValue(at []string, s Schema, value json.RawMessage) {
	_, err := Parameter{Name: "value", Schema: s}.Decode(value)
	f.unless(err == nil, at, "the %v", err)
}
