package async_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/async"
)

// expect gives a job its input, lets its work come to rest, and checks the result.
func expect(t *testing.T, job *async.Job[string, string], in, want string, wantCurrent bool) {
	t.Helper()
	job.Want(in)
	synctest.Wait()
	if got, current := job.Want(in); got != want || current != wantCurrent {
		t.Errorf("for %q: got %q, current %t; want %q, current %t", in, got, current, want, wantCurrent)
	}
}

func TestANewInputReplacesTheWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		job := async.New(t.Context(), func(ctx context.Context, in, last string) (string, time.Duration) {
			if in == "slow" {
				<-ctx.Done()
			}
			return last + in, 0
		}, func() {})
		expect(t, job, "a", "a", true)
		expect(t, job, "a", "a", true)
		expect(t, job, "slow", "a", false)
		expect(t, job, "b", "ab", true)
		expect(t, job, "slow", "ab", false)
		job.Clear()
		expect(t, job, "c", "c", true)
	})
}

func TestWorkRepeatsUntilCleared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var notified atomic.Int32
		job := async.New(t.Context(), func(_ context.Context, in, last string) (string, time.Duration) {
			return last + in, time.Minute
		}, func() { notified.Add(1) })
		expect(t, job, "a", "a", true)
		<-time.After(150 * time.Second) // The clock is simulated.
		expect(t, job, "a", "aaa", true)
		job.Clear()
		<-time.After(time.Hour)
		if got := notified.Load(); got != 3 {
			t.Errorf("notified %d times, want 3", got)
		}
	})
}
