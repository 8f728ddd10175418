package lint_test

import (
	"fmt"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
)

func TestRequirements(t *testing.T) {
	for fields, want := range map[string][]string{
		`"kubernetes": {"min": "1.30"}`:   nil,
		`"kubernetes": {"min": "latest"}`: {"release-metadata:2 error declaration|not a version"},
		`"kubernetes": {"from": "1.30"}`:  {"release-metadata:2 error declaration|kubernetes.from"},
	} {
		metadata := fmt.Sprintf(`"cvo.openshift.io/requirements": %q`, `{"apiVersion": "cvo.openshift.io/v1", `+fields+"}")
		expect(t, lint.Run(release(metadata), lint.Options{}).Findings, want...)
	}
}
