package cvstatus

import (
	"regexp"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
)

var countPattern = regexp.MustCompile(`^Working towards \S+ (\d+) of \d+ done \((\d+)% complete\)|^(?:Unable to apply|Reconciling) .*; (\d+) of \d+ done \((\d+)% complete\)$`)

// ProgressInMessage reads how far an update has come from the Progressing condition. It is only for
// an update that has no count in the progress record, because another operator began it: upstream's,
// which keeps no other account, or this project's first release.
func ProgressInMessage(status configv1.ClusterVersionStatus) (done, percent int) {
	if c := Find(status, configv1.OperatorProgressing); c.Status == configv1.ConditionTrue {
		if match := countPattern.FindStringSubmatch(c.Message); match != nil {
			done, _ = strconv.Atoi(match[1] + match[3])
			percent, _ = strconv.Atoi(match[2] + match[4])
		}
	}
	return done, percent
}

var awaitedPattern = regexp.MustCompile(`waiting (?:up to \d+ minutes )?on ([a-z0-9.-]+(?:, [a-z0-9.-]+)*)`)

// AwaitedInMessage reads from the Progressing condition which ClusterOperators upstream's operator waits on.
func AwaitedInMessage(status configv1.ClusterVersionStatus) []string {
	if match := awaitedPattern.FindStringSubmatch(Find(status, configv1.OperatorProgressing).Message); match != nil {
		return strings.Split(match[1], ", ")
	}
	return nil
}
