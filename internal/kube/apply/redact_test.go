package apply_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestWhatARefusalSaysOfASecret(t *testing.T) {
	invalid := func(path string, value any) error {
		return apierrors.NewInvalid(kinds.Secret, "a", field.ErrorList{field.Invalid(field.NewPath(path), value, "the reason")})
	}
	denied := func(format string, args ...any) error { return apierrors.NewBadRequest(fmt.Sprintf(format, args...)) }
	long := strings.Repeat("hunter2", 50)
	for name, c := range map[string]struct {
		fields string
		err    error
		want   string
	}{
		"a misspelt section": {"stringdata: {a: hunter2}", denied("not hunter2"), "not [hidden]"},
		"an annotation":      {"metadata: {annotations: {a: hunter2}}", denied("not hunter2"), "not [hidden]"},
		"a quoted value":     {`stringData: {a: 'hunter"2'}`, denied("not %q", `hunter"2`), `not "[hidden]"`},
		"a value as JSON":    {"stringData: {a: 'hunter<2'}", denied(`not "hunter\u003c2"`), `not "[hidden]"`},
		"one within another": {"stringData: {a: hun, b: hunter2, c: ter}", denied("not hunter2"), "not [hidden]"},
		"a long value":       {"stringData: {a: " + long + "}", invalid("data[a]", long), "data[a]: Invalid value: the reason"},
		"the live object":    {"data: {}", invalid("patch", `{"data": {"a": "hunter2"}}`), "patch: Invalid value: the reason"},
		"a value as bytes":   {"data: {}", invalid("data[a]", []byte("hunter2")), "data[a]: Invalid value: the reason"},
		"a misplaced value": {"type: {a: 1234}", apierrors.NewInternalError(errors.New("failed to create typed patch object: .type: expected string, got &{map[a:1234]}")),
			"Internal error occurred: failed to create typed patch object: .type: expected string"},
		"what is not secret": {"type: Opaque, metadata: {name: keys, labels: {a: web}}", denied("keys of web is Opaque"), "keys of web is Opaque"},
	} {
		if got := apply.Classify(c.err, testenv.Object(t, "{apiVersion: v1, kind: Secret, "+c.fields+"}")).Message; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
