package pull

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLocate(t *testing.T) {
	rules := []MirrorRule{
		{Source: "reg.test", Mirrors: []string{"host.test/all"}, Use: DigestPulls},
		{Source: "reg.test/a", Mirrors: []string{"one.test/a", "two.test/a"}, Use: DigestPulls},
		{Source: "reg.test/a", Mirrors: []string{"two.test/a", "three.test/a"}, Use: AllPulls, NeverContactSource: true},
		{Source: "*.wild.test", Mirrors: []string{"wild.mirror.test"}, Use: DigestPulls},
		{Source: "x.wild.test", Mirrors: []string{"exact.test"}, Use: DigestPulls},
	}
	for _, tc := range []struct {
		repo string
		use  Use
		want string
	}{
		{"reg.test.other/x", DigestPulls, "[] true"},
		{"reg.test:5000/a", DigestPulls, "[] true"},
		{"reg.test/ab", DigestPulls, "[host.test/all/ab] true"},
		{"reg.test/ab", TagPulls, "[] true"},
		{"reg.test/a", DigestPulls, "[one.test/a two.test/a three.test/a] false"},
		{"reg.test/a/b", TagPulls, "[two.test/a/b three.test/a/b] false"},
		{"y.z.wild.test/p/q", DigestPulls, "[wild.mirror.test/p/q] true"},
		{"x.wild.test/p", DigestPulls, "[exact.test/p] true"},
		{"notwild.test/p", DigestPulls, "[] true"},
	} {
		if got := fmt.Sprint(locate(rules, tc.repo, tc.use)); got != tc.want {
			t.Errorf("%s: got %s, want %s", tc.repo, got, tc.want)
		}
	}
}

func TestParseMirror(t *testing.T) {
	var rules []MirrorRule
	var insecure []string
	for _, item := range []string{"reg.test/org = https://scoped.test/x/", "http://host.test:5000", "repo.test/releases"} {
		rule, scopes, err := ParseMirror(item)
		if err != nil {
			t.Fatal(err)
		}
		rules, insecure = append(rules, rule), append(insecure, scopes...)
	}
	got, _ := locate(rules, "reg.test/org/release", TagPulls)
	if want := []string{"host.test:5000/org/release", "repo.test/releases", "scoped.test/x/release"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !slices.Equal(insecure, []string{"host.test:5000"}) {
		t.Errorf("insecure scopes are %v", insecure)
	}
	for _, item := range []string{"=m.test", "reg.test=", "m.test/a:tag", "m.test/A B", "nohost"} {
		_, _, err := ParseMirror(item)
		wantError(t, err, item)
	}
}

func TestCredentialErrorsHideTheSecret(t *testing.T) {
	for _, data := range []string{`hunter2`, `{"auths":{"reg.test":{"auth":"hunter2"}}}`, `{"auths":"hunter2"}`} {
		if _, err := ParseCredentials([]byte(data)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got error %v", data, err)
		}
	}
}
