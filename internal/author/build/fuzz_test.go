package build

import (
	"strings"
	"testing"
)

func FuzzParseSpec(f *testing.F) {
	f.Add("apiVersion: cvo.openshift.io/v1\nkind: Release\nversion: 1.0.0\ncomponents:\n- name: a\n  runLevel: 10\n  operands: [{name: b, version: 1.0.0}]\n")
	f.Add("\ufeffkind: [\r\n---\r\n")
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := ParseSpec("release.yaml", []byte(data)); err != nil && !strings.Contains(err.Error(), "release.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
