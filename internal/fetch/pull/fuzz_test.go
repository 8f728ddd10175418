package pull

import (
	"strings"
	"testing"
)

func FuzzParseMirror(f *testing.F) {
	f.Add("reg.test/org = http://mirror.test:5000/x/")
	f.Add("=")
	f.Fuzz(func(t *testing.T, item string) {
		if rule, _, err := ParseMirror(item); err == nil && (len(rule.Mirrors) != 1 || rule.Mirrors[0] == "") {
			t.Errorf("%q gives %+v", item, rule)
		}
	})
}

func FuzzParseCredentials(f *testing.F) {
	f.Add(`{"auths":{"reg.test":{"auth":"`, `"}}}`)
	f.Add(`{"auths":{"reg.test":{"password":`, `}}}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "hunter2hunter2"
		if !strings.HasSuffix(strings.TrimSuffix(before, `"`), `"auth":`) && !strings.HasSuffix(strings.TrimSuffix(before, `"`), `"password":`) {
			before = `{"auths":{"reg.test":{"auth":"`
		}
		if _, err := ParseCredentials([]byte(before + secret + after)); err != nil && strings.Contains(err.Error(), secret) {
			t.Errorf("the error quotes the secret: %v", err)
		}
	})
}
