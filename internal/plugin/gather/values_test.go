package gather

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

func TestHide(t *testing.T) {
	known := newValues(false)
	known.allow("1.10.0", "shop-frontend-production", "ledger")
	known.learnCustomization(decoded(json.RawMessage(`{"parameters": {"a": "ledger", "b": {"list": [10000000, "two\nlines \"here\""]}, "c": 3, "d": true},
		"patches": [{"name": "tune", "patch": {"containers": [{"name": "main", "args": ["patched"]}]}}]}`)))
	known.learnEnvironment(decoded(json.RawMessage(`{"spec": {"env": [{"name": "MODE", "value": "fast"}, {"value": "1.10.0"}, {"value": "False"}, {"value": "CORP\\svc"}, {"value": "p@ss w/rd"}, {"value": "http://shop-frontend-production"}]}}`)))
	for in, want := range map[string]string{
		"MODE=fast, not breakfast or faster":                   "MODE=(hidden), not breakfast or faster",
		`"a\nfast"`:                                            `"a\n(hidden)"`,
		"1.10.0 of shop-frontend-production":                   "1.10.0 of shop-frontend-production",
		"ledger has 10000000":                                  "(hidden) has (hidden)",
		`got "two\nlines \"here\""`:                            `got "(hidden)"`,
		`got lines "here"`:                                     "got (hidden)",
		"?key=p%40ss+w%2Frd":                                   "?key=(hidden)",
		`False CORP\\\\svc /p@ss%20w%2Frd`:                     "False (hidden) /(hidden)",
		"tune main patched 3 true":                             "tune main (hidden) 3 true",
		"postgres://ann:unknown@db":                            "postgres://ann:(hidden)@db",
		base64.StdEncoding.EncodeToString([]byte("p@ss w/rd")): "(hidden)",
	} {
		if got := known.hide(in); got != want {
			t.Errorf("%q gives %q, want %q", in, got, want)
		}
	}
}

func TestNoLongPartOfAValueSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[A-Z0-9"\\/<é]{8,300}`).Draw(t, "value")
		known := newValues(false)
		known.learn(value, true)
		got := known.hide(text.Clip("got "+value+" and "+strconv.Quote(value), rapid.IntRange(10, 700).Draw(t, "limit")))
		for _, piece := range piecesOf(value) {
			if strings.Contains(got, piece) {
				t.Fatalf("%q holds %q", got, piece)
			}
		}
	})
}

func TestAShapeKeepsOnlyWhatItLists(t *testing.T) {
	object := decoded(json.RawMessage(`{"kind": "Db", "data": {"a": "no"}, "spec": {"a": "no"}, "": {"kind": "no"}, "status.conditions": {"message": "no"},
		"metadata": {"name": "db", "labels": {"a": "no"}, "annotations": {"a": "no"}},
		"status": {"url": "no", "phase": {"a": "no"}, "conditions": [{"reason": "Down", "message": "why", "more": "no"}, "no"]}}`))
	for unknown, message := range map[bool]string{false: "why", true: withheld} {
		known := newValues(false)
		known.unknown = unknown
		got, _ := json.Marshal(objectShape().keep(object, "", known))
		if want := `{"kind":"Db","metadata":{"name":"db"},"status":{"conditions":[{"message":"` + message + `","reason":"Down"}]}}`; string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A field that is added to the record or the settings must be listed, or left out on purpose.
func TestTheShapesKnowEveryFieldThatStatusReads(t *testing.T) {
	leftOut := []string{"unapplied", "customized", "labelSelector"}
	var check func(s shape, path string, of reflect.Type)
	check = func(s shape, path string, of reflect.Type) {
		for of.Kind() == reflect.Slice || of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		if of.Kind() != reflect.Struct {
			return
		}
		for _, field := range reflect.VisibleFields(of) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			below := strings.TrimPrefix(path+"."+name, ".")
			if _, listed := s.markOf(path, name); name == "" || listed || slices.Contains(leftOut, name) {
				continue
			} else if !s.reaches(below) {
				t.Errorf("%s is not in the shape", below)
			}
			check(s, below, field.Type)
		}
	}
	check(recordShape(), "", reflect.TypeFor[progress.Record]())
	check(settingsShape(), "spec", reflect.TypeFor[settings.Spec]())
}
