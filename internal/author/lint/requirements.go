package lint

import (
	"io/fs"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

// OperatorIgnoresRequirements is what is wrong with a release whose operator is older than they are.
const OperatorIgnoresRequirements = "the release has requirements, but its operator would ignore them"

// checkRequirements finds requirements that cannot be read, or that would not be checked.
func (l *linter) checkRequirements(fsys fs.FS) {
	text, found := l.release.Extensions[names.RequirementsKey]
	if !found {
		return
	}
	source, _ := fs.ReadFile(fsys, metadataFile) // It has been loaded.
	report := func(message string) {
		l.findings = append(l.findings, Finding{Severity: Error, Check: "declaration", File: metadataFile, Line: yamlpath.Path{"metadata", names.RequirementsKey}.Line(source), Message: message})
	}
	if _, err := requirement.Declared(l.release); err != nil {
		report(err.Error())
		return
	}
	for _, f := range decodeStrictly([]byte(text), &requirement.Stored{}, nil) {
		report(names.RequirementsKey + ": " + f.message)
	}
	if l.operatorLacks(settings.SinceGates) {
		report(OperatorIgnoresRequirements)
	}
}
