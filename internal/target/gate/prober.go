package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/common/model"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

const (
	// requestTimeout bounds one request, and so the age of an answer.
	requestTimeout = 30 * time.Second
	// pointsPerRequest keeps a reply small, even for a query of many series.
	pointsPerRequest = 250
	maxPoints        = 5000
	// usualStep is the longest time between two points, unless that would make more than maxPoints, and between two requests.
	usualStep = 15 * time.Second
)

// Question asks whether a query has been true For a time, counting only From when its gate was reached.
type Question struct {
	Query  string
	For    time.Duration
	From   time.Time
	Server settings.Prometheus
}

// step is the time between two of the points at which the query is evaluated.
func (q Question) step() time.Duration {
	return max(time.Second, min(q.For/20, usualStep), q.For/maxPoints).Truncate(time.Second)
}

// Answer is what the points of a query have shown up to the time Through.
type Answer struct {
	Through time.Time
	// TrueSince is the first of the latest points that were all true. It is zero if the last was not, and Why then says more.
	TrueSince time.Time
	Why       string
	// Unreadable is set if the query is neither true nor false.
	Unreadable bool
}

// Answers are immutable. A question has none until its first point has come.
type Answers map[Question]Answer

// Prometheus evaluates a query at each step from start to end.
type Prometheus interface {
	Range(ctx context.Context, query string, start, end time.Time, step time.Duration) (model.Matrix, error)
}

// Prober answers questions from Prometheus's own record of the past. A restarted operator thus gets the
// same answers, and misses nothing that happened while none was running.
type Prober struct {
	Prometheus Prometheus
	Now        func() time.Time
}

// Answer asks for the points that have come since the last answers. It is an async.Func.
func (p Prober) Answer(ctx context.Context, questions []Question, last Answers) (Answers, time.Duration) {
	found := make([]Answer, len(questions))
	var wg sync.WaitGroup
	for i, q := range questions {
		wg.Go(func() { found[i] = p.extend(ctx, q, last[q]) })
	}
	wg.Wait()
	answers, now, again := Answers{}, p.Now(), usualStep
	for i, q := range questions {
		// The longer a wait has lasted, the less it matters to end it at once.
		again = min(again, max(q.step(), now.Sub(q.From)/10))
		if due := found[i].TrueSince.Add(q.For); due.After(now) {
			again = min(again, max(due.Sub(now), time.Second))
		}
		if found[i] != (Answer{}) {
			answers[q] = found[i]
		}
	}
	return answers, again
}

// extend adds to an answer the points up to now. They lie on a grid that depends on the step alone.
func (p Prober) extend(ctx context.Context, q Question, answer Answer) Answer {
	step := q.step()
	last := p.Now().UTC().Truncate(step)
	next := last.Add(-q.For).Truncate(step)
	if first := q.From.Add(step - 1).Truncate(step); first.After(next) {
		next = first
	}
	if answer.Unreadable || answer.Through.Add(step).Before(next) {
		answer = Answer{}
	} else {
		next = answer.Through.Add(step)
	}
	for !next.After(last) {
		end := next.Add(min(last.Sub(next), (pointsPerRequest-1)*step))
		points, err := p.points(ctx, q, next, end)
		if err != nil {
			return Answer{Unreadable: true, Why: text.Line(err.Error(), 700)}
		}
		for ; !next.After(end); next = next.Add(step) {
			answer = answer.after(next, points[model.TimeFromUnix(next.Unix())])
		}
	}
	return answer
}

// point has the value of each series at one time.
type point map[string]model.SampleValue

func (p Prober) points(ctx context.Context, q Question, start, end time.Time) (map[model.Time]point, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout, fmt.Errorf("no answer after %s", requestTimeout))
	defer cancel()
	matrix, err := p.Prometheus.Range(ctx, q.Query, start, end, q.step())
	points := map[model.Time]point{}
	for _, series := range matrix {
		name := series.Metric.String()
		for _, sample := range series.Values {
			if points[sample.Timestamp] == nil {
				points[sample.Timestamp] = point{}
			}
			points[sample.Timestamp][name] = sample.Value
		}
	}
	return points, err
}

// after returns the answer with one more point. Why quotes no value, so that status stays still while the cause does.
func (a Answer) after(at time.Time, samples point) Answer {
	next := Answer{Through: at}
	if len(samples) == 0 {
		next.Why = "its query gives no sample"
	}
	for _, series := range slices.Sorted(maps.Keys(samples)) {
		where := " for " + text.Line(series, 300)
		if series == "{}" {
			where = ""
		}
		if value := samples[series]; value != 0 && value != 1 {
			return Answer{Through: at, Unreadable: true, Why: "its query gives neither 0 nor 1" + where + "; compare with bool, as in: errors < bool 5"}
		} else if value == 0 && next.Why == "" {
			next.Why = "its query gives 0" + where
		}
	}
	if next.Why == "" {
		if next.TrueSince = a.TrueSince; next.TrueSince.IsZero() {
			next.TrueSince = at
		}
	}
	return next
}
