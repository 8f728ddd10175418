package recordstore

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestFlusher(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const delay = 2 * time.Second
		saves, tries, replies := 0, 0, make(chan error)
		f := NewFlusher(func(context.Context) error {
			saves++
			return <-replies
		})
		go f.Run(t.Context(), delay, func() { tries++ })
		expect := func(when string, wantSaves int, want SaveState) {
			t.Helper()
			if synctest.Wait(); saves != wantSaves || f.SaveState() != want {
				t.Fatalf("%s: %d saves and %+v, want %d and %+v", when, saves, f.SaveState(), wantSaves, want)
			}
		}

		// The bubble's clock is its own, so sleeping takes no time.
		first := time.Now()
		f.Hurry()
		f.Changed()
		time.Sleep(delay / 2)
		f.Changed()
		expect("within the delay", 0, SaveState{Since: first})
		time.Sleep(delay / 2)
		expect("while the server is slow", 1, SaveState{Since: first})

		second := time.Now()
		f.Changed()
		f.Hurry()
		replies <- nil
		expect("after a hurry during a save", 2, SaveState{Since: second})

		refused := errors.New("refused")
		replies <- refused
		expect("after a refusal", 2, SaveState{Since: second, Err: refused})
		f.Hurry()
		expect("after a hurry while saves fail", 2, SaveState{Since: second, Err: refused})
		replies <- nil
		expect("in the end", 3, SaveState{})
		if time.Since(second) != 2*delay || tries != 3 {
			t.Errorf("the retry came after %s, and %d tries were announced", time.Since(second), tries)
		}
	})
}
