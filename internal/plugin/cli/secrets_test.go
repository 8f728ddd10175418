package cli_test

import (
	"strings"
	"testing"
)

func TestNoCommandShowsASecretsValue(t *testing.T) {
	const file, head = "release-manifests/0000_50_a_a.yaml", "metadata:\n  name: a\n  namespace: a\n  annotations:\n    " + included + "\n"
	const secret = "apiVersion: v1\nkind: Secret\n" + head
	const lastApplied = `    kubectl.kubernetes.io/last-applied-configuration: '{"secret": "hunter2"}'` + "\n"
	empty := payloadWith(t, file, "")
	for name, c := range map[string]struct {
		manifest string
		// want is what plan or lint must still say.
		want string
		// own puts the manifest among the operator's, which are templates.
		own bool
	}{
		"a misspelt section":              {manifest: secret + "stringdata: {password: hunter2}", want: "unknown field stringdata"},
		"a value that is outdented":       {manifest: secret + "stringData:\npassword: hunter2", want: "unknown field password"},
		"a value with a star":             {manifest: secret + "stringData:\n  password: *hunter2", want: ":9: a value starts with *"},
		"an anchor within itself":         {manifest: secret + "stringData: &hunter2 {a: *hunter2}", want: "contains itself"},
		"a value in braces":               {manifest: secret + "stringdata:\n  password: {hunter2}", want: "stringdata"},
		"a value with a tag":              {manifest: secret + "stringData: {password: !!int hunter2}", want: "cannot decode"},
		"no space after the colon":        {manifest: secret + "stringData: {password:hunter2}", want: `data["(hidden)"]`},
		"an unquoted value in JSON":       {manifest: `{"kind": "Secret", "stringData": {"password": §hunter2"]}`, want: "invalid character"},
		"an annotation":                   {manifest: secret + lastApplied, want: "last-applied-configuration"},
		"a mapping as the type":           {manifest: secret + "type:\n  password: hunter2", want: "type is of type object"},
		"a value like a variable":         {manifest: secret + "stringData: {a: 'x${hunter2}', b: '${hunter2}'}", want: "unexpanded variable"},
		"a value like a placeholder":      {manifest: secret + "stringData: {a: 0.0.1-snapshot-hunter2}", want: "placeholder"},
		"a value like a container":        {manifest: secret + "stringdata: {containers: [{image: 'hunter2!'}]}", want: "stringdata"},
		"a value like a template":         {manifest: secret + "stringData: {a: '{{hunter2}}'}", want: ":8: ", own: true},
		"a misspelt kind":                 {manifest: "apiVersion: v1\nkind: secret\n" + head + "stringData: {password: hunter2}", want: "stringData.password"},
		"a misspelt group":                {manifest: "apiVersion: core/v1\nkind: Secret\n" + head + "stringData: {password: hunter2}", want: "stringData.password"},
		"a kind in the plural":            {manifest: "apiVersion: v1\nkind: Secrets\n" + head + "stringData: {password: hunter2}", want: "stringData.password"},
		"a value with a comma":            {manifest: secret + "stringData: {password: a,hunter2}", want: "data.password"},
		"a comma in data":                 {manifest: secret + "data: {password: YQ==,hunter2}", want: "data.password"},
		"a value within a field's name":   {manifest: secret + "password:a.hunter2: b", want: "unknown field (hidden)"},
		"a value as a field's name":       {manifest: secret + "hunter2:", want: "unknown field (hidden)"},
		"a value within a mistyped key":   {manifest: secret + "stringData: {'password:hunter2': [a]}", want: "stringData.(hidden) is of type array"},
		"a section among the labels":      {manifest: secret + "  labels:\n    app: a\n    stringData: {password: hunter2}", want: "labels.app"},
		"a value that continues the type": {manifest: secret + "type: Opaque\n  password:hunter2", want: "type"},
		"a Secret within another": {
			manifest: "apiVersion: example.com/v1\nkind: Bundle\n" + head + "objects: [{apiVersion: v1, kind: Secret, stringData: {password: hunter2}}]", want: "kind: Secret"},
		"an OAuthClient's annotation": {manifest: "apiVersion: oauth.openshift.io/v1\nkind: OAuthClient\n" + head + lastApplied, want: "last-applied-configuration"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := payloadWith(t, file, c.manifest)
			if c.own {
				dir = payloadWith(t, strings.TrimPrefix(file, "release-"), c.manifest)
			}
			sources := writeTree(t, map[string]string{
				"release.yaml": "{apiVersion: cvo.openshift.io/v1, kind: Release, version: 1.0.0, components: [{name: a}]}", "a/a.yaml": c.manifest,
			})
			var all string
			for _, args := range [][]string{
				{"plan", dir, "--from", empty, "--diff"}, {"plan", dir, "--from", empty, "--diff", "-o", "json"},
				{"release", "lint", dir}, {"release", "lint", dir, "-o", "json"}, {"release", "new", sources, "--dry-run"},
			} {
				stdout, stderr, _ := run(t, args...)
				if all += stdout + stderr; strings.Contains(stdout+stderr, "hunter") || strings.ContainsAny(stdout+stderr, "§Â") {
					t.Errorf("%s shows the value:\n%s%s", args[:2], stdout, stderr)
				}
			}
			if !strings.Contains(all, c.want) {
				t.Errorf("nothing says %q:\n%s", c.want, all)
			}
		})
	}
}
