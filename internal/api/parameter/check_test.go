package parameter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestCheck(t *testing.T) {
	for source, want := range map[string]string{
		"{name: a-B_1, type: string, default: '', enum: ['', a], maxLength: 1}":           "",
		"{name: a, type: array, items: {type: object, required: [k]}, default: [{k: 1}]}": "",
		"{name: a.b, type: string}":                        "[0].name: \"a.b\" must be a letter",
		"{name: a, type: string}, {name: a, type: string}": "[1].name: \"a\" is already taken",
		"{name: a}":                                                                                    "[0].type: \"\" is not one of",
		"{name: a, type: number, default: 1}":                                                          "[0].type: \"number\" is not one of",
		"{name: a, type: string, minimum: 1}":                                                          "[0].minimum: it is for the type integer, not string",
		"{name: a, type: integer, pattern: a}":                                                         "[0].pattern: it is for the type string",
		"{name: a, type: object, items: {type: string}}":                                               "[0].items: it is for the type list",
		"{name: a, type: list, required: [a]}":                                                         "[0].required: it is for the type object",
		"{name: a, type: integer, minimum: 2, maximum: 1}":                                             "[0].maximum: it is less than minimum",
		"{name: a, type: integer, maximum: 9007199254740993}":                                          "[0].maximum: it must be between",
		"{name: a, type: string, minLength: -1}":                                                       "[0].minLength: it must be between 0 and",
		"{name: a, type: list, minItems: 2, maxItems: 1}":                                              "[0].maxItems: it is less than minItems",
		"{name: a, type: string, pattern: '(', default: a}":                                            "[0].pattern: error parsing regexp",
		"{name: a, type: string, enum: []}":                                                            "[0].enum: it allows no value",
		"{name: a, type: string, enum: [a, 1]}":                                                        "[0].enum.[1]: the value must be of type string",
		"{name: a, type: integer, enum: [1, 9], maximum: 5}":                                           "[0].enum.[1]: the value should be less",
		"{name: a, type: string, enum: [a], default: b}":                                               "[0].default: the value should be one of",
		"{name: a, type: string, default: null}":                                                       "[0].default: it is null",
		"{name: a, type: list, items: {type: object, properties: {k: {type: text}}}}":                  "[0].items.properties.k.type: \"text\"",
		"{name: a, type: object, properties: {k: {type: string}}, required: [j]}":                      "[0].required.[0]: \"j\" is not among",
		"{name: a, type: string, default: " + strings.Repeat("x", parameter.MaxDeclarationBytes) + "}": "limit of 128 KiB",
	} {
		faults := decode[parameter.Declarations](t, "parameters: ["+source+"]").Check()
		if want == "" && len(faults) > 0 || want != "" && (len(faults) != 1 || !strings.Contains(strings.Join(faults[0].Path, ".")+": "+faults[0].Message, want)) {
			t.Errorf("%.100s: got %v, want %s", source, faults, want)
		}
	}
}

func TestTheNumberOfParametersIsLimited(t *testing.T) {
	var d parameter.Declarations
	for i := range parameter.MaxParameters + 1 {
		d.Parameters = append(d.Parameters, parameter.Parameter{Name: fmt.Sprint("p", i), Schema: parameter.Schema{Type: parameter.String}})
	}
	if faults := d.Check(); len(faults) != 1 || !strings.Contains(faults[0].Message, "the limit is 256") {
		t.Errorf("got %v", faults)
	}
	if d.Parameters = d.Parameters[1:]; len(d.Check()) > 0 {
		t.Errorf("at the limit: %v", d.Check())
	}
}

func TestDeclared(t *testing.T) {
	if d, err := parameter.Declared(&payload.Release{}); err != nil || !d.IsZero() {
		t.Errorf("without any: %v, %v", d, err)
	}
	for text, want := range map[string]string{
		`{"apiVersion": "cvo.openshift.io/v1", "optionalComponents": [{"name": "a"}]}`: "<nil>",
		`{"apiVersion": "cvo.openshift.io/v2"}`:                                        "this program reads cvo.openshift.io/v1",
		`{`:                                                                            "in release-metadata",
	} {
		d, err := parameter.Declared(&payload.Release{Extensions: map[string]string{names.DeclarationsKey: text}})
		if _, found := d.Component("a"); !strings.Contains(fmt.Sprint(err), want) || found != (err == nil) {
			t.Errorf("%s: got %v, %v", text, d, err)
		}
	}
}
