package watch

import (
	"errors"
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestAReplyThatBeatsItsEventNotifiesOnce(t *testing.T) {
	s := &server{revision: 10, version: 5}
	source := s.watch(t)
	source.hears(t, "5")
	source.Observe(object(12))
	source.hears(t, "5", "12")

	// Neither an older event, nor the write's own, nor a late reply is news.
	s.send(t, "MODIFIED", 11)
	s.send(t, "MODIFIED", 12)
	s.send(t, "DELETED", 13)
	source.hears(t, "5", "12", "")
	source.Observe(object(12))
	s.send(t, "ADDED", 14)
	source.hears(t, "5", "12", "", "14")
}

func TestNotKnowingIsNotAbsence(t *testing.T) {
	s := &server{revision: 10, version: 5, refusal: http.StatusForbidden}
	source := s.watch(t)
	reaches := func(phase Phase) State {
		t.Helper()
		await(t, "the next phase", func() bool { return source.State().Phase == phase })
		return source.State()
	}
	if state := reaches(Failed); state.HasSynced || !apierrors.IsForbidden(state.Err) || state.RefusedSince.IsZero() {
		t.Errorf("a refused source is %+v", state)
	}
	s.with(func() { s.refusal = 0 })
	if state := reaches(Synced); state != (State{Phase: Synced, HasSynced: true}) || source.One() != "5" {
		t.Errorf("a listed source is %+v", state)
	}
	s.cut(t, func() { s.refusal = http.StatusInternalServerError })
	if state := reaches(Failed); !state.HasSynced || source.One() != "5" {
		t.Errorf("a source that fails later is %+v, and holds %q", state, source.One())
	}
	s.with(func() { s.refusal = http.StatusNotFound })
	if state := reaches(NotServed); !state.HasSynced || len(source.Keys()) > 0 {
		t.Errorf("a source whose API is gone is %+v, and holds %q", state, source.Keys())
	}
}

func TestRestores(t *testing.T) {
	for name, c := range map[string]struct {
		revision, version int
		restored          bool
	}{
		"a restart":                        {10, 8, false},
		"a change during a restart":        {20, 20, false},
		"a deletion during a restart":      {20, 0, false},
		"a restore":                        {6, 5, true},
		"a restore with a revision bump":   {1000, 5, true},
		"a restore from before the object": {4, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &server{revision: 10, version: 8}
			source := s.watch(t)
			source.hears(t, "8")
			if err := source.write(t); err != nil {
				t.Fatal(err)
			}
			s.cut(t, func() {
				if s.revision, s.version = c.revision, c.version; s.lists != 1 {
					t.Errorf("with no cut, there were %d lists", s.lists)
				}
			})
			if c.restored {
				<-source.restored
			} else {
				s.await(t, "a new watch", func() bool { return len(s.watches) > 0 })
			}
			if err := source.write(t); errors.Is(err, ErrRestored) != c.restored || err != nil && !c.restored {
				t.Errorf("a write ends with %v", err)
			}
		})
	}
}

func TestARestoreThatUndoesOnlyOurLastChange(t *testing.T) {
	created := object(12)
	created.SetName("created")
	for name, c := range map[string]struct {
		before, after func(*Source[string])
		// version is the Secret's after the watch has been cut.
		version  int
		restored bool
	}{
		"no restore":                  {version: 11},
		"a restore":                   {version: 9, restored: true},
		"the event beat the reply":    {before: func(s *Source[string]) { s.apply(object(11), false) }, version: 9, restored: true},
		"a creation followed":         {after: func(s *Source[string]) { s.Observe(created) }, version: 9, restored: true},
		"Secrets can't be listed now": {version: unlistable},
	} {
		s := &server{revision: 10, version: 8, secret: 9}
		source := s.watch(t)
		source.hears(t, "8")
		secrets := Start(source.hub, Spec{Resource: corev1.SchemeGroupVersion.WithResource("secrets")}, (*unstructured.Unstructured).GetName, func(Key) {})
		await(t, "the Secrets", func() bool { return secrets.State().HasSynced })
		if c.before != nil {
			c.before(secrets)
		}
		if secrets.Observe(object(11)); c.after != nil {
			c.after(secrets)
		}
		s.cut(t, func() { s.revision, s.secret = 1000, c.version })
		s.await(t, "a check", func() bool { return s.lists > 1 })
		if err := source.write(t); errors.Is(err, ErrRestored) != c.restored || !c.restored && err != nil {
			t.Errorf("%s: a write ends with %v", name, err)
		}
	}
}

func TestNothingIsWrittenUntilARestoreIsRuledOut(t *testing.T) {
	s := &server{revision: 10, version: 8}
	source := s.watch(t)
	source.hears(t, "8")
	s.cut(t, func() { s.refusal = http.StatusConflict })
	await(t, "a failed list", func() bool { return source.State().Phase == Failed })
	if err := source.write(t); err == nil || apierrors.IsConflict(err) {
		t.Errorf("a write ends with %v", err)
	}
	s.with(func() { s.refusal = 0 })
	err := source.write(t)
	s.with(func() {
		if err != nil || s.writes != 1 {
			t.Errorf("%d writes arrived, and the last ended with %v", s.writes, err)
		}
	})
}
