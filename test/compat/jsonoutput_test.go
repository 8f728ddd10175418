package compat

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// jsonCommands returns the commands of a plugin that take -o json.
func jsonCommands(t *testing.T, b *build) (commands []string) {
	for words, page := range helpPages(t, b.plugin) {
		if slices.ContainsFunc(flagsOn(page), func(f helpFlag) bool { return f.name == "--output" && strings.Contains(f.usage, "json") }) {
			commands = append(commands, words)
		}
	}
	if len(commands) == 0 {
		t.Fatalf("found no command with -o json in the %s plugin", b.name)
	}
	return commands
}

// compareOutputs checks that today's plugin prints each field that the released one does, with the
// same type, apiVersion and kind.
func compareOutputs(t *testing.T, released, today *build, kubeconfig string, args ...string) {
	t.Helper()
	fieldsOf := func(b *build) sets.Set[string] {
		document, fields := decode[map[string]any](t, b.cvo(t, kubeconfig, append(slices.Clip(args), "-o", "json")...)), sets.New[string]()
		walkJSON("", document, func(path string, value any) {
			fields.Insert(fmt.Sprintf("%s %T", arrayIndex.ReplaceAllString(path, "[]"), value))
		})
		return fields.Insert(fmt.Sprintf("%v of %v", document["kind"], document["apiVersion"]))
	}
	// The cluster may change between the two commands.
	testenv.Eventually(t, func() error {
		if gone := fieldsOf(released).Difference(fieldsOf(today)); gone.Len() > 0 {
			return fmt.Errorf("today's %q lacks these JSON fields:\n%s", args, lines(gone))
		}
		return nil
	})
}

var arrayIndex = regexp.MustCompile(`\[\d+\]`)

// walkJSON visits each string, number and boolean in decoded JSON.
func walkJSON(path string, value any, visit func(path string, value any)) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, item := range value {
			walkJSON(path+"."+key, item, visit)
		}
	case []any:
		for i, item := range value {
			walkJSON(fmt.Sprintf("%s[%d]", path, i), item, visit)
		}
	default:
		visit(path, value)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return value
}
