package pinning

import (
	"reflect"
	"strings"
	"testing"
)

func TestPin(t *testing.T) {
	one, two := "@sha256:"+strings.Repeat("1", 64), "@sha256:"+strings.Repeat("2", 64)
	lookup := func(tag string) []string {
		return map[string][]string{"r.io/app:1": {one[1:]}, "r.io/app:2": {two[1:]}, "nginx": {two[1:], one[1:]}}[tag]
	}
	for _, c := range []struct {
		name, key, live, release, want string
		outcome                        Outcome
	}{
		{"the same image", "image", "r.io/app:1", "r.io/app" + one, "r.io/app" + one, Outcome{}},
		{"another image", "image", "r.io/app:2", "r.io/app" + one, "r.io/app:2", Outcome{Different: []string{"r.io/app:2"}}},
		{"an unknown tag", "image", "r.io/app:3", "r.io/app" + one, "r.io/app" + one, Outcome{Assumed: []string{"r.io/app:3"}}},
		{"a tag and its digest", "image", "r.io/app:3" + one, "r.io/app" + one, "r.io/app" + one, Outcome{}},
		{"another digest", "image", "r.io/app" + two, "r.io/app" + one, "r.io/app" + two, Outcome{}},
		{"a mirror", "image", "mirror.io/app:1", "r.io/app" + one, "mirror.io/app:1", Outcome{}},
		{"a short name", "image", "nginx", "docker.io/library/nginx" + one, "docker.io/library/nginx" + one, Outcome{}},
		{"a word that is no image", "name", "nginx", "docker.io/library/nginx" + one, "nginx", Outcome{}},
		{"arguments", "value", "-a=r.io/app:2 -b=r.io/app:1 -v", "r.io/app" + one + ",r.io/app" + two, "-a=r.io/app" + two + " -b=r.io/app" + one + " -v", Outcome{}},
		{"a repository that the release names too", "value", "r.io/app", "r.io/app r.io/app" + one, "r.io/app", Outcome{}},
	} {
		got, outcome := Pin(map[string]any{c.key: c.live}, c.release, lookup)
		if !reflect.DeepEqual(got, map[string]any{c.key: c.want}) || !reflect.DeepEqual(outcome, c.outcome) {
			t.Errorf("%s: got %v and %+v", c.name, got, outcome)
		}
	}
}
