package gate

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/model"
	"pgregory.net/rapid"
)

// series is a Prometheus whose query has the given samples at each time.
type series func(at time.Time) ([]model.SampleValue, error)

func (s series) Range(_ context.Context, _ string, start, end time.Time, step time.Duration) (matrix model.Matrix, _ error) {
	if end.Sub(start)/step >= pointsPerRequest {
		return nil, errors.New("too many points")
	}
	for at := start; !at.After(end); at = at.Add(step) {
		values, err := s(at)
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			if i == len(matrix) {
				matrix = append(matrix, &model.SampleStream{Metric: model.Metric{"pod": model.LabelValue(rune('a' + i))}})
			}
			matrix[i].Values = append(matrix[i].Values, model.SamplePair{Timestamp: model.TimeFromUnix(at.Unix()), Value: value})
		}
	}
	return matrix, nil
}

func TestWhatCountsAsTrue(t *testing.T) {
	for _, c := range []struct {
		values     []model.SampleValue
		err        error
		why        string
		unreadable bool
	}{
		{values: []model.SampleValue{1, 1}},
		{why: "gives no sample"},
		{values: []model.SampleValue{1, 0, 0}, why: `gives 0 for {pod="b"}`},
		{values: []model.SampleValue{0, 0.3}, why: `neither 0 nor 1 for {pod="b"}`, unreadable: true},
		{values: []model.SampleValue{model.SampleValue(math.NaN())}, why: "neither 0 nor 1", unreadable: true},
		{err: errors.New("it is\x1b down"), why: "it is� down", unreadable: true},
	} {
		q := Question{From: epoch}
		p := Prober{series(func(time.Time) ([]model.SampleValue, error) { return c.values, c.err }), func() time.Time { return minute(1) }}
		answers, again := p.Answer(t.Context(), []Question{q}, nil)
		if a := answers[q]; a.TrueSince.IsZero() != (c.why != "") || !strings.Contains(a.Why, c.why) || a.Unreadable != c.unreadable || again <= 0 {
			t.Errorf("%v, %v gives %+v, and again in %s", c.values, c.err, a, again)
		}
	}
}

// However seldom it asks, and whenever it is restarted or Prometheus is down, a prober finds a gate
// satisfied just when the query has been true at every point for long enough.
func TestTheClockDependsOnPrometheusAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := Question{
			From: epoch.Add(time.Duration(rapid.IntRange(0, 20_000).Draw(t, "reached")) * time.Millisecond),
			For:  rapid.SampledFrom([]time.Duration{0, 7 * time.Second, 67 * time.Second, 10 * time.Minute, 30 * time.Hour}).Draw(t, "for"),
		}
		step, unit := q.step(), max(q.For/10, time.Second)
		broke := q.From.Add(time.Duration(rapid.IntRange(0, 20).Draw(t, "broke")) * unit)
		mended := broke.Add(step + time.Duration(rapid.IntRange(0, 3).Draw(t, "outage"))*unit)
		now, down := q.From, false
		p := Prober{Now: func() time.Time { return now }, Prometheus: series(func(at time.Time) ([]model.SampleValue, error) {
			if down {
				return nil, errors.New("down")
			} else if !at.Before(broke) && at.Before(mended) {
				return []model.SampleValue{0}, nil
			}
			return []model.SampleValue{1}, nil
		})}
		var answers Answers
		for range 12 {
			now = now.Add(time.Duration(rapid.IntRange(0, 60).Draw(t, "wait")) * unit / 10)
			event := rapid.IntRange(0, 5).Draw(t, "event")
			if down = event == 0; event == 1 {
				answers = nil
			}
			answers, _ = p.Answer(context.Background(), []Question{q}, answers)
			a := answers[q]
			satisfied := !a.TrueSince.IsZero() && a.Through.Sub(a.TrueSince) >= q.For
			last, want := now.Truncate(step), true
			for at := last.Add(-q.For).Truncate(step); !at.After(last); at = at.Add(step) {
				want = want && !at.Before(q.From) && (at.Before(broke) || !at.Before(mended))
			}
			if satisfied != want && (satisfied || !down) {
				t.Fatalf("at %s the answer is %+v, want satisfied=%t", now, a, want)
			}
		}
	})
}
