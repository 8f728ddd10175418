package status

import (
	"fmt"
	"strings"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
)

// describeGates returns a failure for each gate that holds an update past its timeout, and a clause for the other ones.
func describeGates(gates []progress.Gate) (failures []failure, waiting string) {
	for _, g := range progress.Holding(gates) {
		if g.TimedOut {
			failures = append(failures, failure{g.Reason(), fmt.Sprintf("The update is held by %s. To go on regardless: kubectl cvo pass-gate %s", g, g.Name), g.String()})
		} else {
			waiting = joined(waiting, ", and ", "for "+g.String())
		}
	}
	if waiting != "" {
		waiting = "waiting " + waiting
	}
	return failures, waiting
}

// noteWaivers adds to a history entry's accepted risks a line for each gate that did not pass by itself, unless it is there.
func noteWaivers(risks string, gates []progress.Gate) string {
	for _, g := range gates {
		if line := g.Waiver(); !strings.Contains(risks, line) {
			risks = joined(risks, "\n", line)
		}
	}
	return risks
}
