package plan

import (
	"io"
	"maps"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/objectpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
)

// printClaims says who else claims the objects of an install, and what becomes of that.
func (p *Plan) printClaims(w *page) {
	counts := map[string]int{}
	for _, e := range p.existing {
		// That someone created a create-only object is as it should be.
		if p.Adoption != nil || write.Enforces(e.Manifest) || e.Claim.HelmRelease != "" {
			for _, tool := range e.Claim.Tools() {
				counts[tool]++
			}
		}
	}
	title := "Claimed by other tools"
	if p.Adoption != nil {
		title = "Claims that end"
	}
	w.heading(title, len(counts))
	for _, tool := range slices.Sorted(maps.Keys(counts)) {
		w.line("  %s, on %d of the objects", tool, counts[tool])
	}
	if p.Adoption == nil {
		if len(counts) > 0 {
			w.line("  Those tools can still change or delete them, and orphans --prune will not. install --adopt ends their claim.")
		}
		return
	}
	w.heading("Helm releases whose records are saved to a file, and then removed", len(p.Adoption.Releases))
	for _, release := range p.Adoption.Releases {
		w.line("  %s", release.Name)
	}
}

// PrintExisting writes what an install changes in the objects that exist, and who claims those. It may write nothing.
func (p *Plan) PrintExisting(out io.Writer) error {
	w := &page{}
	changed := slices.DeleteFunc(slices.Clone(p.Objects), func(o Object) bool {
		return o.Action == Create || o.Verdict != Fails && len(o.Fields) == 0
	})
	w.heading("The install changes objects that exist", len(changed))
	for _, o := range changed {
		o.print(w, true)
	}
	if p.printClaims(w); w.Len() == 0 {
		return nil
	}
	w.line("")
	w.line("install --dry-run shows this and changes nothing. With --write-settings FILE, it saves what would be lost.")
	w.line("")
	_, err := io.WriteString(out, w.String())
	return err
}

// isRoutine reports whether a field is only an annotation that tells the operator where and how to apply the object.
func (f Field) isRoutine() bool {
	path, _ := objectpath.Parse(f.Path)
	if f.From != nil || len(path) < 2 || path[0].Name != "metadata" {
		return false
	}
	keys := []string{path[len(path)-1].Name}
	if added, isMap := f.To.(map[string]any); isMap {
		keys = slices.Collect(maps.Keys(added))
	}
	return !slices.ContainsFunc(keys, func(key string) bool { return !names.SteersRollout(key) })
}
