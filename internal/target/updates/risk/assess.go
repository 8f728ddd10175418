package risk

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
)

// Condition types of conditional updates and of their risks.
const (
	Recommended = "Recommended"
	Applies     = "Applies"
)

// AcceptGate is the feature gate for accepted risks, and for risks found in the cluster.
const AcceptGate = "ClusterUpdateAcceptRisks"

const (
	evaluationFailed = "EvaluationFailed"
	manualURL        = "https://github.com/clusterversionoperator/cluster-version-operator/blob/main/docs/updates.md"
	// These keep status within what the API server accepts.
	maxMessage      = 8000
	maxLocalMessage = 500
	maxLocalRisks   = 50
	maxName         = 256
)

var legalReason = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`)

// Local is a risk that was found in the cluster rather than in the graph.
type Local struct {
	Name, Message, URL string
	// Alert says that it is a firing alert, which concerns every update.
	// Other local risks concern only updates to a later minor or major version.
	Alert bool
}

// Input is everything that recommendations depend on.
type Input struct {
	// Version is that of the current release.
	Version string
	Updates graph.Updates
	Answers Answers
	// Gated says that AcceptGate is on. Without it, Accepted and Local are ignored.
	Gated    bool
	Accepted []configv1.AcceptRisk
	Local    []Local
	// Previous gives transition times, and stands in for queries that have yet to be asked.
	Previous *configv1.ClusterVersionStatus
}

// Lists are the update lists of ClusterVersion status.
type Lists struct {
	Available   []configv1.Release
	Conditional []configv1.ConditionalUpdate
	Risks       []configv1.ConditionalUpdateRisk
	// Pending says that some query has yet to be asked.
	Pending bool
}

// Assess sorts updates into those that are recommended and those that are not.
func Assess(in Input, now time.Time) Lists {
	verdicts := map[string]verdict{}
	var lists Lists
	for _, risk := range definitions(in.Updates.Conditional) {
		verdicts[risk.Name] = in.Answers.judge(risk, now)
		lists.Pending = lists.Pending || verdicts[risk.Name].pending
	}
	var local []Local
	if in.Gated {
		for _, risk := range in.Local[:min(len(in.Local), maxLocalRisks)] {
			risk.Name = text.Clip(risk.Name, maxName)
			verdicts[risk.Name] = verdict{matches: true}
			local = append(local, risk)
		}
	}

	candidates := slices.Clone(in.Updates.Conditional)
	for _, release := range in.Updates.Plain {
		candidates = append(candidates, configv1.ConditionalUpdate{Release: release})
	}
	slices.SortFunc(candidates, func(a, b configv1.ConditionalUpdate) int { return graph.CompareNewestFirst(a.Release, b.Release) })
	for _, update := range candidates {
		update.Risks = withLocal(update.Risks, local, laterMinor(in.Version, update.Release.Version))
		if len(update.Risks) > 0 {
			update = in.assess(update, verdicts, now)
			lists.Conditional = append(lists.Conditional, update)
		}
		if len(update.Risks) == 0 || meta.IsStatusConditionTrue(update.Conditions, Recommended) {
			lists.Available = append(lists.Available, update.Release)
		}
	}
	if in.Gated {
		for _, risk := range definitions(lists.Conditional) {
			alert := slices.ContainsFunc(local, func(l Local) bool { return l.Alert && l.Name == risk.Name })
			lists.Risks = append(lists.Risks, in.withApplies(risk, verdicts[risk.Name], alert, now))
		}
		slices.SortFunc(lists.Risks, func(a, b configv1.ConditionalUpdateRisk) int { return strings.Compare(a.Name, b.Name) })
	}
	return lists
}

func withLocal(risks []configv1.ConditionalUpdateRisk, local []Local, minor bool) []configv1.ConditionalUpdateRisk {
	risks = slices.Clone(risks)
	for _, risk := range local {
		if (risk.Alert || minor) && !slices.ContainsFunc(risks, named(risk.Name)) {
			risks = append(risks, configv1.ConditionalUpdateRisk{
				Name:          risk.Name,
				Message:       text.Clip(cmp.Or(risk.Message, risk.Name), maxLocalMessage),
				URL:           cmp.Or(risk.URL, manualURL),
				MatchingRules: []configv1.ClusterCondition{{Type: graph.Always}},
			})
		}
	}
	return risks
}

// assess gives an update its Recommended condition.
func (in Input) assess(update configv1.ConditionalUpdate, verdicts map[string]verdict, now time.Time) configv1.ConditionalUpdate {
	condition := metav1.Condition{Type: Recommended, Status: metav1.ConditionTrue, Reason: "NotExposedToRisks", Message: "None of this update's risks applies to this cluster."}
	var reasons, messages []string
	pending := false
	for _, risk := range update.Risks {
		if in.Gated {
			update.RiskNames = append(update.RiskNames, risk.Name)
		}
		switch v := verdicts[risk.Name]; {
		case v.unknown != "":
			pending = pending || v.pending
			if condition.Status == metav1.ConditionTrue {
				condition.Status = metav1.ConditionUnknown
			}
			reasons = append(reasons, evaluationFailed)
			messages = append(messages, fmt.Sprintf("It is not known whether the risk %s applies: %s. %s %s", risk.Name, v.unknown, risk.Message, risk.URL))
		case !v.matches:
		case in.Gated && slices.Contains(in.Accepted, configv1.AcceptRisk{Name: risk.Name}):
			condition.Reason, condition.Message = "AllExposedRisksAccepted", "Every risk of this update that applies to this cluster has been accepted."
		default:
			condition.Status = metav1.ConditionFalse
			reasons = append(reasons, "ExposedToRisks")
			if legalReason.MatchString(risk.Name) {
				reasons[len(reasons)-1] = risk.Name
			}
			messages = append(messages, risk.Message+" "+risk.URL)
		}
	}
	if reasons = slices.Compact(reasons); len(reasons) > 0 {
		condition.Reason, condition.Message = reasons[0], text.Clip(strings.Join(messages, "\n\n"), maxMessage)
	}
	if len(reasons) > 1 {
		condition.Reason = "MultipleReasons"
	}
	slices.Sort(update.RiskNames)

	var previous configv1.ConditionalUpdate
	for _, old := range in.Previous.ConditionalUpdates {
		if old.Release.Image == update.Release.Image {
			previous = old
		}
	}
	// After a restart the previous condition stays until the queries are answered, unless a risk is known to apply.
	standIn := pending && condition.Status == metav1.ConditionUnknown && equality.Semantic.DeepEqual(previous.Risks, update.Risks)
	update.Conditions = withTransitionTime(previous.Conditions, condition, standIn, now)
	return update
}

func (in Input) withApplies(risk configv1.ConditionalUpdateRisk, v verdict, alert bool, now time.Time) configv1.ConditionalUpdateRisk {
	condition := metav1.Condition{Type: Applies, Status: metav1.ConditionFalse, Reason: "NotMatch"}
	switch {
	case alert:
		condition.Status, condition.Reason = metav1.ConditionTrue, "Alert:firing"
	case v.matches:
		condition.Status, condition.Reason = metav1.ConditionTrue, "Match"
	case v.unknown != "":
		condition.Status, condition.Reason, condition.Message = metav1.ConditionUnknown, evaluationFailed, text.Clip(v.unknown, maxMessage)
	}
	var previous []metav1.Condition
	if i := slices.IndexFunc(in.Previous.ConditionalUpdateRisks, named(risk.Name)); i >= 0 {
		previous = in.Previous.ConditionalUpdateRisks[i].Conditions
	}
	risk.Conditions = withTransitionTime(previous, condition, v.pending, now)
	return risk
}

// withTransitionTime gives a condition its transition time, or returns the previous one if that may stand in.
func withTransitionTime(previous []metav1.Condition, condition metav1.Condition, standIn bool, now time.Time) []metav1.Condition {
	condition.LastTransitionTime = metav1.NewTime(now.Truncate(time.Second))
	switch old := meta.FindStatusCondition(previous, condition.Type); {
	case old == nil:
	case standIn:
		condition = *old
	case old.Status == condition.Status:
		condition.LastTransitionTime = old.LastTransitionTime
	}
	return []metav1.Condition{condition}
}

func laterMinor(from, to string) bool {
	a, errA := semver.Parse(from)
	b, errB := semver.Parse(to)
	return errA == nil && errB == nil && cmp.Or(cmp.Compare(b.Major, a.Major), cmp.Compare(b.Minor, a.Minor)) > 0
}
