package rollout

import (
	"cmp"
	"maps"
	"slices"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
)

func (w *walk) report() *Report {
	report := &Report{Mode: w.mode, Settled: w.settled, Done: w.done, Adding: w.ordering && w.mode == order.Reconcile}
	if w.mode == order.Update && w.open == 0 && w.held() {
		report.Held = &Held{Hold: w.hold, Level: w.heads[w.started][0].group.Level}
	}
	if w.open == 0 {
		report.Gated = w.gated()
	}
	for _, n := range slices.SortedFunc(maps.Keys(w.notable), func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.Manifest.File, b.Manifest.File), cmp.Compare(a.Manifest.Line, b.Manifest.Line))
	}) {
		if n.result.Problem != nil {
			problem := *n.result.Problem
			problem.Manifest, problem.Since = n.Manifest, n.since
			report.Problems = append(report.Problems, problem)
		}
		if n.result.Deleting != "" {
			report.Deleting = append(report.Deleting, Remark{n.Manifest.ID, n.result.Deleting})
		}
		if n.result.Unmet != "" {
			report.Unmet = append(report.Unmet, Remark{n.Manifest.ID, n.result.Unmet})
		}
	}
	report.Groups = make([]Group, len(w.groups))
	for i, group := range w.groups {
		report.Groups[i] = *group
	}
	return report
}
