package apply

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"pgregory.net/rapid"
)

func TestClassify(t *testing.T) {
	things := schema.GroupResource{Resource: "things"}
	for _, c := range []struct {
		err    error
		reason string
		denial bool
	}{
		{&meta.NoKindMatchError{}, ReasonTypeMissing, false},
		{apierrors.NewNotFound(things, ""), ReasonTypeMissing, false},
		{apierrors.NewNotFound(things, "a"), ReasonNotFound, false},
		{apierrors.NewConflict(things, "a", io.EOF), ReasonConflict, false},
		{apierrors.NewBadRequest("no"), ReasonInvalid, true},
		{apierrors.NewInternalError(errors.New(schemaMismatchPrefix)), ReasonInvalid, false},
		{apierrors.NewInternalError(io.EOF), ReasonClusterError, false},
		{apierrors.NewForbidden(things, "a", io.EOF), ReasonForbidden, true},
		{apierrors.NewForbidden(things, "a", errors.New("exceeded quota: q")), ReasonForbidden, false},
		{apierrors.NewUnauthorized(""), ReasonUnauthorized, false},
		{apierrors.NewTooManyRequests("", 1), ReasonOverloaded, false},
		{fmt.Errorf("asking: %w", context.DeadlineExceeded), ReasonClusterDown, false},
		{io.EOF, ReasonFailed, false},
	} {
		if got := Classify(c.err, nil); got.Reason != c.reason || got.LacksNamespace || IsDenial(c.err) != c.denial {
			t.Errorf("%v: got %+v, and a denial: %t", c.err, got, IsDenial(c.err))
		}
	}
}

func TestARefusalNeverQuotesASecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.StringMatching("[A-Z0-9]{3,12}").Draw(t, "line")
		value := "first line\n" + line + "\n"
		encoded := base64.StdEncoding.EncodeToString([]byte(value))
		secret := &unstructured.Unstructured{Object: map[string]any{"kind": "Secret", "data": map[string]any{"key": encoded}}}
		message := Classify(apierrors.NewBadRequest("denied: "+value+encoded), secret).Message
		if strings.Contains(message, line) || strings.Contains(message, encoded) || strings.Contains(message, "\n") {
			t.Fatalf("the message is %q", message)
		}
	})
}
