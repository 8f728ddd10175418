package compat

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
)

func testExports(t *testing.T, released, today *build) {
	stillThere(t, "exports", released.exports(t), today.exports(t))
}

// exports has a line for each fact about pkg/ that a caller can depend on. Adding to the API adds
// lines, and breaking it takes one away.
func (b *build) exports(t *testing.T) sets.Set[string] {
	facts := sets.New[string]()
	for _, p := range b.source(t) {
		path := strings.TrimPrefix(p.Path(), module)
		if !strings.HasPrefix(path, "pkg/") || strings.Contains(path+"/", "/internal/") {
			continue
		}
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				for _, fact := range objectFacts(object) {
					facts.Insert(path + "." + name + " " + fact)
				}
			}
		}
	}
	return facts
}

func objectFacts(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{"is a constant " + typeString(object.Type()) + " = " + object.Val().ExactString()}
	case *types.TypeName:
		return typeFacts(object.Type())
	case *types.Func:
		return []string{"is a " + typeString(object.Type())}
	default:
		return []string{"is a variable " + typeString(object.Type())}
	}
}

func typeFacts(t types.Type) (facts []string) {
	if types.Comparable(t) {
		facts = append(facts, "is comparable")
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		facts = append(facts, "is a struct")
		for i := range underlying.NumFields() {
			field := underlying.Field(i)
			if !field.Exported() {
				continue
			}
			facts = append(facts, "has the field "+field.Name()+" "+typeString(field.Type()))
			if field.Embedded() {
				facts = append(facts, "embeds "+field.Name())
			}
			if tag, ok := reflect.StructTag(underlying.Tag(i)).Lookup("json"); ok {
				facts = append(facts, fmt.Sprintf("has the JSON tag %q on %s", tag, field.Name()))
			}
		}
	case *types.Interface:
		// One more method would break those who implement it.
		facts = append(facts, fmt.Sprintf("is an interface of %d methods", underlying.NumMethods()))
	default:
		facts = append(facts, "is a "+typeString(underlying))
	}
	for receiver, receiverType := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiverType).Methods() {
			if method.Obj().Exported() {
				facts = append(facts, "has on a "+receiver+" the method "+method.Obj().Name()+" "+typeString(method.Type()))
			}
		}
	}
	return facts
}

// typeString leaves out the names of a function's parameters and results, which may change.
func typeString(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return fmt.Sprintf("func(%s) (%s)", tupleString(signature.Params(), signature.Variadic()), tupleString(signature.Results(), false))
	}
	return strings.ReplaceAll(types.TypeString(t, nil), module, "")
}

func tupleString(tuple *types.Tuple, variadic bool) string {
	var parts []string
	for variable := range tuple.Variables() {
		parts = append(parts, typeString(variable.Type()))
	}
	if variadic {
		parts[len(parts)-1] += "..."
	}
	return strings.Join(parts, ", ")
}
