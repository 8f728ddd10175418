package compat

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
)

// testJSONTypes finds the fields that only some clusters would show. Go types may move and be
// renamed, so each released document is compared with today's that has the most of its fields.
func testJSONTypes(t *testing.T, released, today *build) {
	documents, candidates := released.documents(t), today.documents(t)
	if len(documents) == 0 {
		t.Fatal("found no JSON documents in the last release")
	}
	for _, document := range documents {
		closest := sets.New[string]()
		for _, candidate := range candidates {
			if document.Intersection(candidate).Len() > document.Intersection(closest).Len() {
				closest = candidate
			}
		}
		stillThere(t, "JSON fields", document, closest)
	}
}

// documents returns the fields of each of the project's structs that has an apiVersion. Those are the
// plugin's outputs, the release file and a ClusterOperator's status.extension.
func (b *build) documents(t *testing.T) (documents []sets.Set[string]) {
	seen := sets.New[*types.Struct]()
	for _, p := range b.source(t) {
		if strings.HasPrefix(p.Path(), module+"pkg/") {
			continue // Its exports have their own test, and the rest only reads manifests.
		}
		for _, expr := range p.info.Types {
			s, ok := expr.Type.Underlying().(*types.Struct)
			if !ok || seen.Has(s) || !hasAPIVersion(s) || !strings.HasPrefix(s.Field(0).Pkg().Path(), module) {
				continue
			}
			seen.Insert(s)
			fields := sets.New[string]()
			addFields(fields, "", s, nil)
			if !slices.ContainsFunc(documents, fields.Equal) {
				documents = append(documents, fields)
			}
		}
	}
	return documents
}

// hasAPIVersion reports whether a struct has that key itself, or in an embedded header of apiVersion and kind.
func hasAPIVersion(s *types.Struct) bool {
	for i := range s.NumFields() {
		header, isStruct := s.Field(i).Type().Underlying().(*types.Struct)
		if name, _ := jsonTag(s, i); name == "apiVersion" || s.Field(i).Embedded() && isStruct && header.NumFields() == 2 && hasAPIVersion(header) {
			return true
		}
	}
	return false
}

func jsonTag(s *types.Struct, field int) (name, options string) {
	name, options, _ = strings.Cut(reflect.StructTag(s.Tag(field)).Get("json"), ",")
	return name, options
}

// addFields adds the path and JSON type of each value that encoding/json writes for a type.
// enclosing holds the structs that lead to it, since a type may contain itself.
func addFields(fields sets.Set[string], path string, t types.Type, enclosing []*types.Struct) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	for _, method := range []string{"MarshalJSON", "MarshalText"} {
		if found, _, _ := types.LookupFieldOrMethod(t, true, nil, method); found != nil {
			fields.Insert(path + " encodes itself")
			return
		}
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		if !slices.Contains(enclosing, t) {
			addStructFields(fields, path, t, append(slices.Clip(enclosing), t))
		}
	case *types.Slice:
		addFields(fields, path+"[]", t.Elem(), enclosing)
	case *types.Map:
		addFields(fields, path+".*", t.Elem(), enclosing)
	case *types.Basic:
		if t.Info()&types.IsNumeric != 0 {
			fields.Insert(path + " number")
		} else {
			fields.Insert(path + " " + t.Name())
		}
	default:
		fields.Insert(path + " any")
	}
}

func addStructFields(fields sets.Set[string], path string, s *types.Struct, enclosing []*types.Struct) {
	for i := range s.NumFields() {
		field := s.Field(i)
		name, options := jsonTag(s, i)
		switch {
		case field.Embedded() && name == "":
			addFields(fields, path, field.Type(), enclosing)
		case field.Exported() && name != "-":
			fieldPath := path + "." + cmp.Or(name, field.Name())
			addFields(fields, fieldPath, field.Type(), enclosing)
			if !strings.Contains(options, "omit") {
				fields.Insert(fieldPath + " is always written")
			}
		}
	}
}
