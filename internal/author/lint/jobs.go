package lint

import (
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/jobrun"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
)

// OperatorIgnoresRun is what is wrong with a release whose operator does not know when Jobs run.
const OperatorIgnoresRun = "the release has Jobs with the annotation " + names.RunAnnotation + ", but its operator would ignore that"

// checkRun checks the annotation that says when a Job runs.
func (l *linter) checkRun(o *object) {
	value, found := o.written.GetAnnotations()[names.RunAnnotation]
	if !found {
		return
	}
	at := yamlpath.Path{"metadata", "annotations", names.RunAnnotation}
	switch _, err := jobrun.Parse(value); {
	case o.id.GroupKind() != kinds.Job:
		l.report(Error, "annotation", o, at, "%s is only for a Job", names.RunAnnotation)
	case err != nil:
		l.report(Error, "annotation", o, at, "%v", err)
	case o.removal:
	case o.manifest.CreateOnly():
		l.report(Error, "annotation", o, at, "a Job with %s is replaced for each run, so it cannot be create-only", names.RunAnnotation)
	case o.precedesHandover():
		l.report(Error, "annotation", o, at, "the previous release's operator may apply it, and ignore %s; give it a run level after 00", names.RunAnnotation)
	case l.operatorLacks(settings.SinceGates):
		l.report(Error, "annotation", o, at, "%s", OperatorIgnoresRun)
	}
}
