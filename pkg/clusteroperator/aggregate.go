package clusteroperator

import (
	"fmt"
	"slices"
	"strings"
)

// Finding is the operators that are not done for one reason.
type Finding struct {
	// Reason is in the plural for several operators, as in ClusterOperatorsDegraded.
	Reason string
	// Names is sorted.
	Names []string
	// Message names the operators, then gives the causes of the first few.
	Message string
}

// Aggregate sums up verdicts, with one finding for each reason that occurs, the gravest first.
func Aggregate(verdicts []Verdict) []Finding {
	const causesShown = 5
	verdicts = slices.SortedFunc(slices.Values(verdicts), func(a, b Verdict) int { return strings.Compare(a.Name, b.Name) })
	var findings []Finding
	for _, kind := range []struct{ reason, one, many string }{
		{NoVersions, "does not declare expected versions", "do not declare expected versions"},
		{NotAvailable, "is not available", "are not available"},
		{Degraded, "is degraded", "are degraded"},
		{Updating, "is updating versions", "are updating versions"},
	} {
		finding := Finding{Reason: kind.reason}
		var causes []string
		var cause string
		for _, v := range verdicts {
			if v.Reason != kind.reason {
				continue
			}
			finding.Names = append(finding.Names, v.Name)
			if cause = v.Cause; cause != "" && len(causes) < causesShown {
				causes = append(causes, fmt.Sprintf("\n* %s: %s", v.Name, cause))
			}
		}
		switch len(finding.Names) {
		case 0:
			continue
		case 1:
			finding.Message = strings.TrimSuffix(fmt.Sprintf("Cluster operator %s %s: %s", finding.Names[0], kind.one, cause), ": ")
		default:
			finding.Reason = strings.Replace(kind.reason, "ClusterOperator", "ClusterOperators", 1)
			finding.Message = fmt.Sprintf("Cluster operators %s %s%s", strings.Join(finding.Names, ", "), kind.many, strings.Join(causes, ""))
		}
		findings = append(findings, finding)
	}
	return findings
}
