package compat

import "testing"

// testAnnotations checks that the programs still use each name under openshift.io: those of
// annotations and labels, and API versions.
func testAnnotations(t *testing.T, released, today *build) {
	const name = `^[\w.-]+\.openshift\.io/[\w.-]+$`
	stillThere(t, "annotations and labels", released.usedStrings(t, name), today.usedStrings(t, name))
}
