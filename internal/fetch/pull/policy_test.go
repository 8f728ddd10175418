package pull

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func TestRegistrySourcesApplyAsOnANode(t *testing.T) {
	reg := newRegistry(t)
	spec := reg.push("org/release:x", imageOf([]string{"manifests/a=1"}))
	var served atomic.Value
	serveAs := func(role string) string {
		return serve(t, func(w http.ResponseWriter, r *http.Request) {
			served.Store(role)
			reg.handler.ServeHTTP(w, r)
		})
	}
	source, mirror, down := serveAs("source"), serveAs("mirror"), serve(t, http.NotFound)
	via := func(mirror string) []MirrorRule {
		return []MirrorRule{{Source: source, Mirrors: []string{mirror}, Use: DigestPulls}}
	}
	own, other := source+"/org/release:old", source+"/org/other:old"
	for title, tc := range map[string]struct {
		cfg Config
		// want is who serves the image, or else a part of the error.
		want string
	}{
		"only the name is allowed":              {Config{Allowed: []string{source}, Mirrors: via(mirror)}, "mirror"},
		"only the mirror is allowed":            {Config{Allowed: []string{mirror}, Mirrors: via(mirror), Release: own}, "allowedRegistries"},
		"the mirror is blocked":                 {Config{Blocked: []string{mirror}, Mirrors: via(mirror)}, "source"},
		"the name is blocked":                   {Config{Blocked: []string{source}, Mirrors: via(mirror), Release: other}, "blockedRegistries"},
		"our own name is blocked":               {Config{Blocked: []string{source}, Mirrors: via(mirror), Release: own}, "mirror"},
		"our own, and the mirror fails":         {Config{Blocked: []string{source}, Mirrors: via(down), Release: own}, "registrySources forbid"},
		"our own, with no mirror":               {Config{Blocked: []string{source}, Release: own}, "source"},
		"our own, and the mirror is blocked":    {Config{Blocked: []string{source, mirror}, Mirrors: via(mirror), Release: own}, "source"},
		"an entry that is ignored, for another": {Config{Blocked: []string{source}, Release: other}, "source"},
	} {
		served.Store("")
		_, err := New("").Pull(t.Context(), source+"/"+spec, tc.cfg)
		refused := tc.want != "source" && tc.want != "mirror"
		if refused && (served.Load() != "" || !strings.Contains(fmt.Sprint(err), tc.want)) || !refused && (err != nil || served.Load() != tc.want) {
			t.Errorf("%s: served by %q with the error %v, want %s", title, served.Load(), err, tc.want)
		}
	}
}
