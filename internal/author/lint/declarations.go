package lint

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

const (
	metadataFile = releaseDir + "/release-metadata"
	// OperatorTooOld is what is wrong with a release whose operator does not know its declarations.
	OperatorTooOld = "the release has parameters or optional components, but its operator would ignore them, since it has no UpdateSettings CRD with spec.parameters"
)

// checkDeclarations reads and checks the parameters and optional components, and substitutes the parameters.
func (l *linter) checkDeclarations(fsys fs.FS) {
	text, found := l.release.Extensions[names.DeclarationsKey]
	if !found {
		return
	}
	source, _ := fs.ReadFile(fsys, metadataFile) // It has been loaded.
	line := yamlpath.Path{"metadata", names.DeclarationsKey}.Line(source)
	report := func(severity Severity, check, name, format string, args ...any) {
		l.findings = append(l.findings, Finding{Severity: severity, Check: check, File: metadataFile, Line: line, Parameter: name, Message: fmt.Sprintf(format, args...)})
	}
	var err error
	if l.declared, err = parameter.Declared(l.release); err != nil {
		report(Error, "declaration", "", "%v", err)
		return
	}
	for _, f := range decodeStrictly([]byte(text), &parameter.Declarations{}, nil) {
		report(Error, "declaration", "", "%s: %s", names.DeclarationsKey, f.message)
	}
	for _, f := range l.declared.Check() {
		report(Error, "declaration", "", "%s: %s: %s", names.DeclarationsKey, yamlpath.Path(f.Path), f.Message)
	}
	if !l.declared.IsZero() && l.operatorLacks(settings.SinceParameters) {
		report(Error, "declaration", "", "%s", OperatorTooOld)
	}
	used := l.substitute()
	for _, p := range l.declared.Parameters {
		if !used.Has(p.Name) {
			report(Warning, "parameter", p.Name, "no manifest uses parameter %s", p.Name)
		}
	}
	for _, c := range l.declared.Components {
		if !slices.ContainsFunc(l.objects, func(o *object) bool { return o.component() == c.Name }) {
			report(Warning, "optional-component", "", "no object has the annotation %s: %s, so switching that component does nothing", names.ComponentAnnotation, c.Name)
		}
	}
}

// precedesHandover reports whether the previous release's operator may be the one that applies an object.
func (o *object) precedesHandover() bool {
	text, _ := o.manifest.RunLevel()
	level, err := strconv.Atoi(text)
	return path.Dir(o.file) == ownDir || err == nil && level == 0
}
