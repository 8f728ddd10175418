package parameter_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
)

func TestEveryLimit(t *testing.T) {
	for _, c := range []struct{ schema, good, bad, want string }{
		{"type: string", `"3"`, "3", "p must be of type string, not integer; put it in quotes"},
		{"type: string", `""`, "null", "not null"},
		{"type: integer", "-3", `"3"`, "p must be of type integer, not string"},
		{"type: integer", "9223372036854775807", "1.5", "not decimal number"},
		{"type: boolean", "false", `"false"`, "type boolean"},
		{"type: list", "[]", "{}", "type list, not object"},
		{"type: array", "[1, a]", "a", "type array, not string"},
		{"type: object", "{a: [1]}", "[]", "type object, not list"},
		{"type: string, enum: [a, b]", "b", "c", "one of [a b]"},
		{"type: integer, enum: [1, 3]", "3", "2", "one of [1 3]"},
		{"type: list, enum: [[1], []]", "[]", "[2]", "one of"},
		{"type: object, enum: [{a: 1}]", "{a: 1}", "{a: 2}", "one of"},
		{"type: integer, minimum: 0", "0", "-1", "greater than or equal to 0"},
		{"type: integer, maximum: 5000000", "5000000", "5000001", "less than or equal to 5000000"},
		{"type: string, minLength: 2", "éé", "é", "at least 2"},
		{"type: string, maxLength: 2", "éé", "abc", "2"},
		{"type: string, pattern: '^[a-z]+$'", "ab", `"ab\n"`, "should match"},
		{"type: list, minItems: 1", "[1]", "[]", "at least 1"},
		{"type: list, maxItems: 1", "[1]", "[1, 2]", "at most 1"},
		{"type: list, uniqueItems: true", "[{a: 1}, {a: 2}]", "[{a: 1}, {a: 1}]", "duplicates"},
		{"type: list, items: {type: integer, maximum: 3}", "[3]", "[3, 4]", "p[1] should be less"},
		{"type: list, items: {type: integer}", "[3]", "[1.5]", "p[0] must be of type integer"},
		{"type: list, items: {type: string}", "[a]", "[null]", "p[0] must be of type string"},
		{"type: list, items: {type: list}", "[[]]", "[{}]", "p[0] must be of type list"},
		{"type: object, required: [a]", "{a: 1, b: 2}", "{b: 2}", "p.a is required"},
		{"type: object, properties: {a: {type: string}}", "{}", "{b: x}", "p.b is a forbidden property"},
		{"type: object, properties: {a: {type: string}}", "{a: x}", "{a: 1}", "p.a must be of type string"},
		{"type: object, properties: {a: {type: string}}", "{a: x}", "{a: null}", "p.a must be of type string"},
	} {
		p := decode[parameter.Parameter](t, "{name: p, "+c.schema+"}")
		if _, err := p.Decode(toJSON(t, c.good)); err != nil {
			t.Errorf("%s refuses %s: %v", c.schema, c.good, err)
		}
		if _, err := p.Decode(toJSON(t, c.bad)); err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), "p") {
			t.Errorf("%s with %s: got %v, want %s", c.schema, c.bad, err, c.want)
		}
	}
}

func encode(t *rapid.T, value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestLimitsAllowExactlyWhatIsWithinThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bound := rapid.Ptr(rapid.Int64Range(0, 5), true)
		low, high := bound.Draw(t, "low"), bound.Draw(t, "high")
		within := func(n int64) bool { return (low == nil || *low <= n) && (high == nil || n <= *high) }
		check := func(s parameter.Schema, value any, want bool) {
			if _, err := (parameter.Parameter{Name: "p", Schema: s}).Decode(encode(t, value)); (err == nil) != want {
				t.Fatalf("%s with %v: %v", encode(t, s), value, err)
			}
		}
		number, text := rapid.Int64().Draw(t, "number"), rapid.StringN(0, 7, -1).Draw(t, "text")
		items, unique := append([]int{}, rapid.SliceOfN(rapid.IntRange(0, 9), 0, 7).Draw(t, "items")...), rapid.Bool().Draw(t, "unique")
		integer := parameter.Schema{Type: parameter.Integer, Minimum: low, Maximum: high}
		check(integer, number, within(number))
		check(parameter.Schema{Type: parameter.Object, Properties: map[string]parameter.Schema{"a": {Type: parameter.List, Items: &integer}}}, map[string]any{"a": []int64{number}}, within(number))
		check(parameter.Schema{Type: parameter.String, MinLength: low, MaxLength: high}, text, within(int64(utf8.RuneCountInString(text))))
		check(parameter.Schema{Type: parameter.List, MinItems: low, MaxItems: high, UniqueItems: unique}, items,
			within(int64(len(items))) && (!unique || len(slices.Compact(slices.Sorted(slices.Values(items)))) == len(items)))
	})
}

func TestErrorsNeverQuoteAValue(t *testing.T) {
	var schemas []parameter.Schema
	for _, leaf := range []string{
		"{type: string, maxLength: 1}", "{type: string, minLength: 99}", "{type: string, pattern: ^a$}", "{type: string, enum: [a]}", "{type: boolean}",
		"{type: integer, maximum: 1}", "{type: integer, minimum: 99999999999}", "{type: integer, enum: [1]}",
		"{type: list, uniqueItems: true, maxItems: 1, enum: [[]]}", "{type: object, required: [b], enum: [{}]}",
	} {
		for _, format := range []string{"%s", "{type: list, items: %s}", "{type: object, properties: {a: %s}}"} {
			schemas = append(schemas, decode[parameter.Schema](t, fmt.Sprintf(format, leaf)))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.SampledFrom([]any{"x7654321", 7654321, 7654321.5, 7654321e30}).Draw(t, "secret")
		for range rapid.IntRange(0, 2).Draw(t, "depth") {
			secret = rapid.SampledFrom([]any{[]any{secret, secret}, map[string]any{"a": secret}}).Draw(t, "around")
		}
		raw := encode(t, secret)
		for _, s := range schemas {
			for _, value := range []json.RawMessage{raw, append(slices.Clone(raw), '}')} {
				if _, err := (parameter.Parameter{Name: "p", Schema: s}).Decode(value); err != nil && strings.Contains(err.Error(), "654321") {
					t.Fatal(err)
				}
			}
		}
	})
}
