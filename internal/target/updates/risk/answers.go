// Package risk decides which conditional updates are recommended for this cluster.
package risk

import (
	"maps"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
)

const (
	// QuerySpacing is the least time between two queries.
	QuerySpacing = time.Second
	reuseFor     = time.Hour
	expireAfter  = 24 * time.Hour
)

// Answer is the outcome of one PromQL query.
type Answer struct {
	Matches bool
	Err     error
	At      time.Time
}

// Answers holds the latest answer to each query. It is never changed in place.
type Answers map[string]Answer

// With returns a copy that has one more answer, and none that has expired.
func (a Answers) With(query string, answer Answer) Answers {
	next := Answers{}
	maps.Copy(next, a)
	maps.DeleteFunc(next, func(_ string, old Answer) bool { return answer.At.Sub(old.At) >= expireAfter })
	next[query] = answer
	return next
}

// Due returns the query that should be asked now: one that has no answer, or
// else the one whose answer is oldest and no longer reused.
func (a Answers) Due(updates []configv1.ConditionalUpdate, now time.Time) (query string, ok bool) {
	oldest := now.Add(-reuseFor)
	for _, risk := range definitions(updates) {
		for _, rule := range risk.MatchingRules {
			if rule.Type != graph.PromQL {
				break
			}
			answer, known := a[rule.PromQL.PromQL]
			if !known {
				return rule.PromQL.PromQL, true
			}
			if !answer.At.After(oldest) {
				query, ok, oldest = rule.PromQL.PromQL, true, answer.At
			}
			if answer.Err == nil {
				break
			}
		}
	}
	return query, ok
}

// verdict says whether a risk applies. With neither field set, it does not.
type verdict struct {
	matches bool
	// unknown says why there is no verdict.
	unknown string
	// pending says that a query has yet to be asked.
	pending bool
}

// judge lets the first rule that evaluates without an error decide.
func (a Answers) judge(risk configv1.ConditionalUpdateRisk, now time.Time) verdict {
	var failures []string
	for _, rule := range risk.MatchingRules {
		if rule.Type != graph.PromQL {
			return verdict{matches: true}
		}
		answer, known := a[rule.PromQL.PromQL]
		if !known || now.Sub(answer.At) >= expireAfter {
			return verdict{unknown: "its query has not been answered yet", pending: true}
		}
		if answer.Err == nil {
			return verdict{matches: answer.Matches}
		}
		failures = append(failures, answer.Err.Error())
	}
	return verdict{unknown: strings.Join(failures, "; ")}
}

// definitions returns each risk once, as the first update that has it defines it.
func definitions(updates []configv1.ConditionalUpdate) []configv1.ConditionalUpdateRisk {
	var risks []configv1.ConditionalUpdateRisk
	for _, update := range updates {
		for _, risk := range update.Risks {
			if !slices.ContainsFunc(risks, named(risk.Name)) {
				risks = append(risks, risk)
			}
		}
	}
	return risks
}

func named(name string) func(configv1.ConditionalUpdateRisk) bool {
	return func(risk configv1.ConditionalUpdateRisk) bool { return risk.Name == name }
}

// ForCluster returns updates whose queries select one hosted cluster's series,
// for a Prometheus that watches many.
func ForCluster(updates []configv1.ConditionalUpdate, clusterID string) []configv1.ConditionalUpdate {
	var scoped []configv1.ConditionalUpdate
	for _, update := range updates {
		update = *update.DeepCopy()
		for _, risk := range update.Risks {
			for _, rule := range risk.MatchingRules {
				if rule.PromQL != nil {
					rule.PromQL.PromQL = strings.ReplaceAll(rule.PromQL.PromQL, `_id=""`, `_id="`+clusterID+`"`)
				}
			}
		}
		scoped = append(scoped, update)
	}
	return scoped
}
