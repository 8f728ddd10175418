package cli_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// hostile reverses the text after it, and clears the screen in two ways. escaped is the same in JSON or YAML.
const hostile, escaped = "odd\u202e\x1b[2J\u009b2J\x7f", `odd\u202e\u001b[2J\u009b2J\u007f`

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	fill := strings.NewReplacer("ODD", `"`+escaped+`"`).Replace
	useCluster(t,
		fill(`desired: {version: ODD}, availableUpdates: [{version: ODD, image: i}], history: [{state: Partial, version: ODD, startedTime: "2026-01-01T00:00:00Z"}],
  conditions: [{type: Failing, status: "True", reason: ODD, message: ODD}]`),
		fill(`{metadata: {name: a}, status: {versions: [{name: ODD, version: ODD}], conditions: [{type: Degraded, status: "True", message: ODD}]}}`),
		fill(`{"updates": [{"version": ODD, "image": "i", "started": "2026-01-01T00:00:00Z", "groups": [{"component": ODD}]}]}`))
	const file = "release-manifests/0000_50_a_a.yaml"
	empty := payloadWith(t, file, "")
	odd := payloadWith(t, file, fill("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: a, annotations: {"+included+"}}, data: {a: ODD}, ODD: a}"))
	broken := payloadWith(t, "release-manifests/"+hostile+".yaml", "a: b")

	for name, args := range map[string][]string{
		"status":           {"status"},
		"status as JSON":   {"status", "-o", "json"},
		"operands":         {"operands"},
		"operands as JSON": {"operands", "-o", "json"},
		"update":           {"update", "--to", "9.9.9"},
		"timeline":         {"timeline", "-o", "-"},
		"timeline's error": {"timeline", "9.9.9", "-o", "-"},
		"completion":       {"__complete", "update", "--to", ""},
		"plan":             {"plan", odd, "--from", empty, "--diff"},
		"plan as JSON":     {"plan", odd, "--from", empty, "--diff", "-o", "json"},
		"lint":             {"release", "lint", broken},
		"lint as JSON":     {"release", "lint", broken, "-o", "json"},
		"a loader's error": {"operands", "--release", broken},
	} {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, _ := run(t, args...)
			if all := stdout + stderr; !strings.Contains(all, "odd") || strings.ContainsAny(all, "\u202e\x1b\u009b\x7f") {
				t.Errorf("it printed %q", all)
			}
			if strings.HasSuffix(name, "as JSON") && (!json.Valid([]byte(stdout)) || !strings.Contains(stdout, escaped)) {
				t.Errorf("the JSON does not keep the text: %q", stdout)
			}
		})
	}
}
