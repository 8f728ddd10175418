package timeline

import (
	"encoding/xml"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func at(second int) time.Time { return time.Date(2026, 1, 1, 0, 0, second, 0, time.UTC) }

func group(stage int, component string, from, to int) progress.Group {
	return progress.Group{Stage: stage, Level: fmt.Sprint(stage), Component: component, Span: progress.Span{Started: at(from), Finished: at(to)}}
}

func TestTheCriticalPathSurvivesFolding(t *testing.T) {
	u := progress.Update{Started: at(0), Finished: at(101), Groups: []progress.Group{group(0, "slowest", 0, 100)}}
	for i := range 60 {
		u.Groups = append(u.Groups, group(0, fmt.Sprint(i), 0, i))
	}
	u.Groups = append(u.Groups, group(1, "last", 100, 101))
	for all, rows := range map[bool]int{true: 62, false: 2 + crowded/3 + 1} {
		c, err := arrange(u, time.Time{}, all)
		testenv.Must(t, err)
		var path []string
		for _, r := range c.rows {
			if r.critical() {
				path = append(path, r.name)
			}
		}
		if len(c.rows) != rows || !slices.Equal(path, []string{"slowest", "last"}) {
			t.Errorf("all %t: %d rows, want %d, with the path %q", all, len(c.rows), rows, path)
		}
	}
}

func TestAnUnfinishedUpdateWithOddNames(t *testing.T) {
	const odd = `<script>&"`
	u := progress.Update{
		Version: odd, From: "1\x00", Mode: order.Update, Started: at(0),
		Groups: []progress.Group{group(0, "first", 0, 10), {Stage: 1, Component: odd, Span: progress.Span{Started: at(30)}}, {Stage: 2, Component: "later"}},
		Waits:  []progress.Wait{{Kind: "Job", Name: odd, Component: odd, Since: at(31)}},
		Pauses: []progress.Span{{Started: at(10), Finished: at(30)}},
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	drawn, err := SVG(u, at(120), false)
	testenv.Must(t, err)
	if err := xml.Unmarshal(drawn, &svg); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{odd, "on Job " + odd, "over 1m30s", "not started", "2m", "Unfinished after 2m, of which 20.0s paused. 0 manifests. Started 2026-01-01 00:00:00 UTC."} {
		if !slices.Contains(svg.Texts, want) {
			t.Errorf("%q is not among %q", want, svg.Texts)
		}
	}
	drawn, err = SVG(progress.Update{Started: at(5)}, at(0), false)
	testenv.Must(t, err)
	if err := xml.Unmarshal(drawn, &svg); err != nil {
		t.Errorf("an update with no groups, by a clock that is behind: %v", err)
	}
}

func TestGatesWidenTheChart(t *testing.T) {
	u := progress.Update{Started: at(10), Groups: []progress.Group{group(0, "first", 10, 20)}, Gates: []progress.Gate{
		{Name: "before", Span: progress.Span{Started: at(0), Finished: at(10)}}, {Name: "after", Span: progress.Span{Started: at(20)}},
	}}
	c, err := arrange(u, at(50), false)
	testenv.Must(t, err)
	if length(c.Span) != 50*time.Second || length(c.gates[1].Span) != 30*time.Second {
		t.Errorf("got %+v", c)
	}
	u.Gates[0].Started = time.Time{}
	if _, err := SVG(u, at(50), false); err == nil {
		t.Error("a gate with no start was drawn")
	}
}
