package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
)

const (
	// degradedGrace is how long an operator may be degraded in an update before that is a failure.
	degradedGrace = 40 * time.Minute
	// noticeTime is how long a wait lasts before status says since when.
	noticeTime = 3 * time.Second
)

// patience is how long an operator may take before it is called slow. machine-config reboots nodes.
func patience(operator string) time.Duration {
	if operator == "machine-config" {
		return 90 * time.Minute
	}
	return 30 * time.Minute
}

func isOperator(p rollout.Problem) bool { return strings.HasPrefix(p.Reason, "ClusterOperator") }

// subject is an operator's bare name, or another object's kind and name.
func subject(p rollout.Problem) string {
	if p.Manifest.ID.GroupKind() == kinds.ClusterOperator {
		return p.Manifest.ID.Name
	}
	return p.Manifest.ID.String()
}

func explain(p rollout.Problem) string {
	return strings.Trim(p.Message+"; "+p.Cause, "; ")
}

// triage sorts problems by what they amount to at one time.
type triage struct {
	now                      time.Time
	failed, degraded, waited []rollout.Problem
	// next is when some problem will amount to something else.
	next time.Time
}

func sortOut(problems []rollout.Problem, now time.Time) *triage {
	t := &triage{now: now}
	for _, p := range problems {
		switch {
		case p.Effect == rollout.Fails && t.lasted(p, p.Grace), p.Effect == rollout.Degrades && t.lasted(p, degradedGrace):
			t.failed = append(t.failed, p)
		case p.Effect == rollout.Degrades:
			t.degraded = append(t.degraded, p)
		case p.Effect == rollout.Waits, isOperator(p), t.lasted(p, noticeTime):
			t.waited = append(t.waited, p)
		}
	}
	// A degraded operator has its grace only while nothing else is the matter.
	if len(t.failed) > 0 || slices.ContainsFunc(t.waited, func(p rollout.Problem) bool { return p.Reason == clusteroperator.Updating }) {
		t.failed, t.degraded = append(t.failed, t.degraded...), nil
	}
	return t
}

// lasted reports whether a problem is that old, and otherwise notes when it will be.
func (t *triage) lasted(p rollout.Problem, age time.Duration) bool {
	then := p.Since.Add(age)
	if then.After(t.now) && (t.next.IsZero() || then.Before(t.next)) {
		t.next = then
	}
	return !then.After(t.now)
}

// failure is Failing's reason and message, and a clause for Progressing.
type failure struct{ reason, message, summary string }

// Summary names a problem's object, and says what is wrong with it.
func Summary(p rollout.Problem) string { return fmt.Sprintf("%s: %s", p.Manifest.ID, explain(p)) }

// describeFailures sums up failed gates and steps, and operators that are unavailable ahead of the rollout.
func describeFailures(gates []failure, failed []rollout.Problem, verdicts []clusteroperator.Verdict) *failure {
	const shown = 10
	all := gates
	for _, p := range failed {
		if isOperator(p) {
			verdicts = append(verdicts, clusteroperator.Verdict{Name: subject(p), Reason: p.Reason, Cause: explain(p)})
			continue
		}
		all = append(all, failure{
			reason:  p.Reason,
			message: fmt.Sprintf("Could not update %s: %s", p.Manifest, explain(p)),
			summary: text.Clip(Summary(p), 500),
		})
	}
	for _, finding := range clusteroperator.Aggregate(verdicts) {
		first, _, _ := strings.Cut(finding.Message, "\n")
		all = append(all, failure{finding.Reason, finding.Message, text.Clip("the c"+first[1:], 700)})
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return &all[0]
	}
	sum := failure{reason: all[0].reason, message: "Multiple errors are preventing progress:", summary: fmt.Sprintf("%s, and %d more", all[0].summary, len(all)-1)}
	for i, f := range all {
		if f.reason != sum.reason {
			sum.reason = "MultipleErrors"
		}
		// Operators come last, and are always shown.
		if i < shown || strings.HasPrefix(f.reason, "ClusterOperator") {
			sum.message += "\n* " + strings.ReplaceAll(f.message, "\n", "\n  ")
		} else if i == shown {
			sum.message += fmt.Sprintf("\n* and more, %d in all", len(all))
		}
	}
	return &sum
}

// wait is what Progressing says of steps that are waiting.
type wait struct {
	reason, clause string
	slow           bool
}

func (t *triage) describeWaits() wait {
	var w wait
	problems, lead := t.waited, "waiting on "
	if len(t.degraded) > 0 {
		problems, lead = t.degraded, "waiting up to 40 minutes on "
	}
	if len(problems) == 0 {
		return w
	}
	problems = slices.SortedFunc(slices.Values(problems), func(a, b rollout.Problem) int { return cmp.Compare(subject(a), subject(b)) })
	var names, slow []string
	var verdicts []clusteroperator.Verdict
	for _, p := range problems {
		names = append(names, subject(p))
		if isOperator(p) {
			verdicts = append(verdicts, clusteroperator.Verdict{Reason: clusteroperator.Updating})
			if p.Effect == rollout.Degrades {
				verdicts[len(verdicts)-1].Reason = clusteroperator.Degraded
			} else if limit := patience(subject(p)); t.lasted(p, limit) {
				slow = append(slow, fmt.Sprintf("%s over %.0f minutes", subject(p), limit.Minutes()))
			}
		}
	}
	if findings := clusteroperator.Aggregate(verdicts); len(findings) > 0 {
		w.reason = findings[0].Reason
	}
	if w.clause, w.slow = lead+list(names), len(slow) > 0; w.slow {
		w.clause = lead + list(slow) + ", which is longer than expected"
	}
	w.clause += t.details(problems)
	return w
}

// describeWaitsBesideFailure explains the waits that have a known cause, which a failure would
// otherwise hide until it is mended.
func (t *triage) describeWaitsBesideFailure() string {
	var explained []rollout.Problem
	var names []string
	for _, p := range t.waited {
		if p.Cause != "" {
			explained, names = append(explained, p), append(names, subject(p))
		}
	}
	if len(explained) == 0 {
		return ""
	}
	slices.Sort(names)
	slices.SortFunc(explained, func(a, b rollout.Problem) int { return cmp.Compare(subject(a), subject(b)) })
	return "also waiting on " + list(names) + t.details(explained)
}

// details explains the waits that most need it: those with a known cause, then the oldest.
func (t *triage) details(problems []rollout.Problem) string {
	const shown = 3
	slices.SortStableFunc(problems, func(a, b rollout.Problem) int {
		return cmp.Or(cmp.Compare(min(len(b.Cause), 1), min(len(a.Cause), 1)), a.Since.Truncate(time.Minute).Compare(b.Since.Truncate(time.Minute)))
	})
	var parts []string
	for _, p := range problems[:min(shown, len(problems))] {
		part := explain(p)
		if t.lasted(p, noticeTime) {
			part += "; since " + p.Since.UTC().Format(time.RFC3339)
		}
		if len(problems) > 1 {
			part = subject(p) + ": " + part
		}
		parts = append(parts, " ("+part+")")
	}
	return strings.Join(parts, "")
}

func list(names []string) string {
	const shown = 40
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
