package step

import (
	"fmt"
	"testing"
	"time"
)

func TestARivalIsBackedOffFromUntilItStops(t *testing.T) {
	var r rivalry
	var times []int64
	now := time.Unix(0, 0)
	for range 10 {
		r, times = r.after("x", now), append(times, now.Unix())
		now = r.next()
	}
	if got, want := fmt.Sprint(times), "[0 0 0 0 2 10 42 170 470 770]"; got != want {
		t.Errorf("repairs are at %s s, want %s", got, want)
	}
	if problem, retry := r.problem(now); problem == nil || retry != quietPeriod {
		t.Errorf("the rival is reported as %v, until %s later", problem, retry)
	}
	now = now.Add(quietPeriod)
	if problem, _ := r.problem(now); problem != nil || !r.after("x", now).next().Equal(now) {
		t.Errorf("after a quiet period the rivalry goes on: %v", problem)
	}
}
