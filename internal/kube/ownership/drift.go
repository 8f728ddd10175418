package ownership

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// Drift is what a repair undid. It holds the names of fields, never their values.
type Drift struct {
	Fields []string
	// Managers made the changes. The server keeps no record of who removes a field.
	Managers []string
}

// Undone compares an object before and after a repair.
func Undone(before, after *unstructured.Unstructured) Drift {
	all := parse(before)
	had, has := all.union(entry.applied), parse(after).union(entry.applied)
	added := additions(ignoredIn(after).without(rulesFor(after).guarded(all.union(entry.other), had), before), had)
	changed := has.Difference(had).Union(added)

	var drift Drift
	var last fieldpath.Path
	paths := slices.Collect(func(yield func(fieldpath.Path) bool) {
		changed.Iterate(func(path fieldpath.Path) { yield(path.Copy()) })
	})
	slices.SortFunc(paths, fieldpath.Path.Compare)
	for _, path := range paths {
		if last == nil || len(path) < len(last) || !path[:len(last)].Equals(last) {
			last = path
			drift.Fields = append(drift.Fields, strings.TrimPrefix(path.String(), "."))
		}
	}
	for _, e := range all {
		if !e.applied() && !e.fields.Intersection(changed).Empty() && !slices.Contains(drift.Managers, e.Manager) {
			drift.Managers = append(drift.Managers, e.Manager)
		}
	}
	return drift
}

// String reads as: spec.replicas was changed by "kubectl".
func (d Drift) String() string {
	const shown = 3
	subject := "its content was"
	switch count := len(d.Fields); {
	case count == 1:
		subject = d.Fields[0] + " was"
	case count > shown:
		subject = fmt.Sprintf("%s and %d more were", strings.Join(d.Fields[:shown], ", "), count-shown)
	case count > 1:
		subject = strings.Join(d.Fields, ", ") + " were"
	}
	subject = text.Line(subject, 600)
	if len(d.Managers) == 0 {
		return subject + " changed or removed; the server has no record of by whom"
	}
	quoted := make([]string, len(d.Managers))
	for i, manager := range d.Managers {
		quoted[i] = fmt.Sprintf("%q", manager)
	}
	return subject + " changed by " + strings.Join(quoted, " and ")
}
