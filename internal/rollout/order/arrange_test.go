package order

import (
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
)

func TestArrangeByMode(t *testing.T) {
	manifests := fixture.Manifests(
		"0000_10_a_1 ConfigMap a1", "0000_10_a_2 ClusterOperator a", "0000_10_b_1 ConfigMap twice",
		"0000_20_c_1 ConfigMap c1", "0000_20_c_2 Job job", "0000_20_c_3 ConfigMap twice", "0000_20_d_1 ConfigMap d1",
		"odd1 ConfigMap odd1", "odd2 ConfigMap odd2",
	)
	for mode, want := range map[Mode]string{
		Update:    "+a a1 a, (twice) | c1 | job | twice, d1 | odd1 | odd2 sweep",
		Install:   "+a a1 a, (twice), c1 | job | twice, d1, odd1, odd2 sweep",
		Reconcile: "a1 a, (twice), c1 job twice, d1, odd1, odd2 sweep",
	} {
		var stages []string
		for _, stage := range Arrange(manifests, mode) {
			var groups []string
			for _, group := range stage {
				var steps []string
				for _, step := range group.Steps {
					name := step.Manifest.ID.Name
					steps = append(steps, map[Role]string{Enforce: name, Precreate: "+" + name, Shadowed: "(" + name + ")", Sweep: "sweep"}[step.Role])
				}
				groups = append(groups, strings.Join(steps, " "))
			}
			stages = append(stages, strings.Join(groups, ", "))
		}
		if got := strings.Join(stages, " | "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", mode, got, want)
		}
	}
}
