// Package jobrun reads the annotation with which a Job says when it runs.
package jobrun

import (
	"fmt"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// When is the set of occasions on which a Job runs. It is zero for a Job without the annotation.
type When struct{ Install, Update, Rollback bool }

// Parse reads a value of the annotation, which is a list with commas.
func Parse(value string) (When, error) {
	var w When
	for word := range strings.SplitSeq(value, ",") {
		switch strings.TrimSpace(word) {
		case "install":
			w.Install = true
		case "update":
			w.Update = true
		case "always":
			w.Install, w.Update = true, true
		case "rollback":
			w.Rollback = true
		default:
			return When{}, fmt.Errorf("annotation %s is %.80q: write install, update, always or rollback, or several with commas", names.RunAnnotation, value)
		}
	}
	return w, nil
}

// String returns the value of the annotation.
func (w When) String() string {
	var words []string
	switch {
	case w.Install && w.Update:
		words = append(words, "always")
	case w.Install:
		words = append(words, "install")
	case w.Update:
		words = append(words, "update")
	}
	if w.Rollback {
		words = append(words, "rollback")
	}
	return strings.Join(words, ",")
}

// Annotated reports whether a manifest is a Job that has the annotation, whatever its value.
func Annotated(m *payload.Manifest) bool {
	_, found := m.Annotation(names.RunAnnotation)
	return found && m.ID.GroupKind() == kinds.Job
}

// Of returns when a manifest's Job runs.
func Of(m *payload.Manifest) (When, error) {
	if !Annotated(m) {
		return When{}, nil
	}
	value, _ := m.Annotation(names.RunAnnotation)
	return Parse(value)
}
