package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv/fixture"
)

var epoch = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return epoch.Add(time.Duration(n) * time.Minute) }

func TestPlace(t *testing.T) {
	manifests := fixture.Manifests("0000_10_db_1 ConfigMap a", "0000_20_dns-operator_1 ClusterOperator dns", "0000_30_db_1 ConfigMap b", "0000_40_dns_1 ConfigMap c", "odd ConfigMap d")
	start, along := Place([]settings.Gate{
		{Name: "end", When: settings.AtEnd}, {Name: "slip", AfterComponent: "bd"}, {Name: "db", AfterComponent: "db"},
		{Name: "dns", AfterComponent: "dns"}, {Name: "zero", AfterRunLevel: new(0)}, {Name: "first", When: settings.AtStart},
	}, manifests)
	var got []string
	for _, p := range append(start, along...) {
		got = append(got, fmt.Sprint(p.Name, " ", min(p.Before, 99), " ", p.Place))
	}
	const want = "first 0 before the start; zero 1 after run level 00; dns 21 after dns; db 31 after db; end 99 at the end; slip 99 at the end, as the release has no component bd"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}

func TestDecide(t *testing.T) {
	query := settings.Gate{Name: "q", AfterRunLevel: new(10), Query: "up", For: "5m"}
	soak := settings.Gate{Name: "s", AfterRunLevel: new(10), For: "30m"}
	hasty, moved := query, query
	hasty.Timeout, moved.AfterRunLevel = "1m", new(50)
	trueFrom := func(since, through int) *Answer { return &Answer{TrueSince: minute(since), Through: minute(through)} }
	falseAt := func(through int) *Answer { return &Answer{Through: minute(through), Why: "0"} }
	for name, c := range map[string]struct {
		// gates are reached at minute 0, and then replaced by later if that is set.
		gates, later []settings.Gate
		now          int
		answer       *Answer
		delayed      bool
		passedAt     *time.Time
		want         string
		barrier      int
	}{
		"no answer yet":          {gates: []settings.Gate{query}, now: 60, want: "q Checking", barrier: 11},
		"true too briefly":       {gates: []settings.Gate{query}, now: 6, answer: trueFrom(2, 6), want: "q Soaking until 7", barrier: 11},
		"an old answer":          {gates: []settings.Gate{query}, now: 9, answer: trueFrom(2, 6), want: "q Soaking until 7", barrier: 11},
		"true for long enough":   {gates: []settings.Gate{query}, now: 7, answer: trueFrom(2, 7), want: "q Passed"},
		"true past the timeout":  {gates: []settings.Gate{hasty}, now: 3, answer: trueFrom(0, 3), want: "q Soaking until 5", barrier: 11},
		"false":                  {gates: []settings.Gate{query}, now: 14, answer: falseAt(14), want: "q Failing", barrier: 11},
		"false before a timeout": {gates: []settings.Gate{query}, now: 15, answer: falseAt(14), want: "q Failing", barrier: 11},
		"false at the timeout":   {gates: []settings.Gate{query}, now: 15, answer: falseAt(15), want: "q Failing late, failed", barrier: 11},
		"a timeout of its own":   {gates: []settings.Gate{hasty}, now: 1, answer: falseAt(1), want: "q Failing late, failed", barrier: 11},
		"unreadable never fails": {gates: []settings.Gate{query}, now: 99, answer: &Answer{Unreadable: true}, want: "q Unreadable late", barrier: 11},
		"a soak":                 {gates: []settings.Gate{soak}, now: 29, want: "s Soaking until 30", barrier: 11},
		"a soak that is over":    {gates: []settings.Gate{soak}, now: 30, want: "s Passed"},
		"one waits for another":  {gates: []settings.Gate{query, soak}, now: 9, answer: trueFrom(0, 9), want: "q Soaking, s Soaking until 30", barrier: 11},
		"false again by then":    {gates: []settings.Gate{query, soak}, now: 31, answer: falseAt(31), want: "q Failing, s Soaking until 30", barrier: 11},
		"both":                   {gates: []settings.Gate{query, soak}, now: 31, answer: trueFrom(20, 31), want: "q Passed, s Passed"},
		"paused":                 {gates: []settings.Gate{query, soak}, now: 99, answer: falseAt(99), delayed: true, want: "q Checking, s Soaking until 30", barrier: 11},
		"passed, and only that":  {gates: []settings.Gate{query, soak}, now: 1, passedAt: &epoch, want: "q Waived, s Soaking until 30", barrier: 11},
		"passed in another wait": {gates: []settings.Gate{query}, now: 1, passedAt: new(minute(-9)), want: "q Checking", barrier: 11},
		"removed":                {gates: []settings.Gate{query}, later: []settings.Gate{}, now: 1, want: "q Removed"},
		"moved":                  {gates: []settings.Gate{query}, later: []settings.Gate{moved}, now: 1, want: "q Removed", barrier: 51},
		"further on":             {gates: []settings.Gate{moved, {Name: "e", When: settings.AtEnd, For: "1s"}}, now: 99, barrier: 51},
		"only at the end":        {gates: []settings.Gate{{Name: "e", When: settings.AtEnd, For: "1s"}}, now: 99, barrier: rollout.End},
	} {
		t.Run(name, func(t *testing.T) {
			in := Input{Now: epoch, At: 20, Version: &configv1.ClusterVersion{}}
			_, in.Gates = Place(c.gates, nil)
			first := Decide(in)
			if in.Now, in.Reached, in.Delayed = minute(c.now), first.Reached, c.delayed; c.later != nil {
				_, in.Gates = Place(c.later, nil)
			}
			if c.answer != nil {
				in.Answers = Answers{first.Questions[0]: *c.answer}
			}
			if c.passedAt != nil {
				in.Version.Annotations = requester.Pass{Reached: *c.passedAt}.Annotations("q")
			}
			d := Decide(in)
			if got, barrier := describe(d), Barrier(in.Gates, d.Reached); got != c.want || barrier != c.barrier {
				t.Errorf("got %q and the barrier %d, want %q and %d", got, barrier, c.want, c.barrier)
			}
			if (c.delayed || len(progress.Holding(d.Reached)) == 0) && len(d.Questions) > 0 {
				t.Errorf("it still asks %v", d.Questions)
			}
		})
	}
}

func TestATimeoutCountsAnewAfterAnOutage(t *testing.T) {
	in := Input{Now: epoch, At: rollout.End, Version: &configv1.ClusterVersion{}}
	_, in.Gates = Place([]settings.Gate{{Name: "q", When: settings.AtEnd, Query: "up", Timeout: "5m"}}, nil)
	d := Decide(in)
	for _, step := range []struct {
		minute     int
		unreadable bool
		want       string
	}{{9, true, "q Unreadable late"}, {10, false, "q Failing"}, {14, false, "q Failing"}, {15, false, "q Failing late, failed"}} {
		in.Now, in.Reached = minute(step.minute), d.Reached
		in.Answers = Answers{d.Questions[0]: {Through: in.Now, Unreadable: step.unreadable}}
		if d = Decide(in); describe(d) != step.want {
			t.Errorf("at minute %d it is %q, want %q", step.minute, describe(d), step.want)
		}
	}
}

func describe(d Decision) string {
	var words []string
	for _, g := range d.Reached {
		word := g.Name + " " + string(g.State)
		if !g.Due.IsZero() {
			word += fmt.Sprint(" until ", g.Due.Sub(epoch).Minutes())
		}
		if g.TimedOut {
			word += " late"
		}
		words = append(words, word)
	}
	if len(d.Failed) > 0 {
		words = append(words, "failed")
	}
	return strings.Join(words, ", ")
}

func TestDeadlines(t *testing.T) {
	manifests := fixture.Manifests("0000_10_db_1 ConfigMap a", "0000_20_dns-operator_1 ClusterOperator dns", "0000_30_web_1 ConfigMap b")
	deadlines, unknown := DeadlinesFor(
		map[string]settings.Duration{"db": "1h", "web": "1m", "off": "1m"},
		map[string]settings.Duration{"db": "10m", "web": "0s", "dns": "5m", "slip": "1m"}, manifests)
	if got := fmt.Sprint(deadlines, unknown); got != "map[db:10m0s dns-operator:5m0s] [slip]" {
		t.Fatal(got)
	}
	group := func(from, to int) progress.Group {
		g := progress.Group{Component: "db", Span: progress.Span{Started: minute(from)}}
		if to > 0 {
			g.Finished = minute(to)
		}
		return g
	}
	for name, c := range map[string]struct {
		groups     []progress.Group
		since, due int
	}{
		"from the component's start":    {[]progress.Group{group(0, 0)}, 8, 10},
		"without the time between":      {[]progress.Group{group(0, 4), group(50, 0)}, 50, 56},
		"anew once it has finished":     {[]progress.Group{group(0, 30)}, 40, 50},
		"other components do not count": {[]progress.Group{{Component: "web", Span: progress.Span{Started: epoch}}, group(20, 0)}, 20, 30},
	} {
		problems := []rollout.Problem{{Manifest: manifests[0], Since: minute(c.since), Message: "not ready"}, {Manifest: manifests[2], Since: epoch}}
		if early, next := deadlines.Enforce(problems, progress.Update{Groups: c.groups}, minute(c.due-1)); early[0].Effect != rollout.Waits || !next.Equal(minute(c.due)) {
			t.Errorf("%s: a minute early it is %+v, and due at %s", name, early[0], next)
		}
		late, next := deadlines.Enforce(problems, progress.Update{Groups: c.groups}, minute(c.due))
		if late[0].Effect != rollout.Fails || late[0].Message != "db has missed its deadline of 10m: not ready" || late[1].Effect != rollout.Waits || !next.IsZero() || problems[0].Reason != "" {
			t.Errorf("%s: at the deadline it is %+v", name, late)
		}
	}
}
