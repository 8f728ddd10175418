package settings

import (
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // The operator's image may have no zone files.
)

// The reasons that ClusterVersion's ReleaseAccepted gives while windows hold an update.
const (
	ReasonOutsideWindow = "OutsideMaintenanceWindow"
	ReasonInvalidWindow = "InvalidMaintenanceWindow"
)

// horizon is how far ahead windows are followed. A clock change can skip a weekly window once.
const horizon = 15 * 24 * time.Hour

// Window is a weekly time in which updates may start. It is open whenever a wall clock in its zone
// reads within it, so a change of the clocks can shorten it, skip it or repeat it.
type Window struct {
	// Days are those on which it opens, such as Saturday. None means all.
	Days []string `json:"days,omitempty"`
	// Start and End are HH:MM. An End that is not after Start is on the next day.
	Start string `json:"start"`
	End   string `json:"end"`
	// TimeZone is an IANA name.
	TimeZone string `json:"timeZone"`
}

// Opening is the present or next time in which updates may start.
type Opening struct {
	Open bool
	// Opens is zero while it is open, and Closes if it never closes. Each is in its window's zone.
	Opens, Closes time.Time
}

// NextOpening returns how windows stand at a time. With none, updates may always start. One that
// cannot be read is an error, and closes them all.
func NextOpening(windows []Window, now time.Time) (Opening, error) {
	if len(windows) == 0 {
		return Opening{Open: true}, nil
	}
	all := make([]weekly, len(windows))
	for i, window := range windows {
		var err error
		if all[i], err = window.parse(); err != nil {
			return Opening{}, fmt.Errorf("%s %s: spec.maintenanceWindows[%d].%w", Kind, Name, i, err)
		}
	}
	// Walking the minutes asks only what a clock reads at an instant, which always has one answer.
	var opening Opening
	var zone *time.Location
	first := now.Truncate(time.Minute)
	for t := first; t.Sub(first) <= horizon; t = t.Add(time.Minute) {
		i := slices.IndexFunc(all, func(w weekly) bool { return w.holds(t) })
		switch {
		case i < 0 && zone != nil:
			opening.Closes = t.In(zone)
			return opening, nil
		case i < 0:
			continue
		case t.Equal(first):
			opening.Open = true
		case zone == nil:
			opening.Opens = t.In(all[i].zone)
		}
		zone = all[i].zone
	}
	if zone == nil {
		return Opening{}, fmt.Errorf("%s %s: no maintenance window opens in the next two weeks", Kind, Name)
	}
	return opening, nil
}

// Clock writes the time of an opening for people.
func Clock(t time.Time) string { return t.Format("Mon 2006-01-02 15:04 MST") }

type weekly struct {
	days [7]bool
	// start and end are minutes after midnight.
	start, end int
	zone       *time.Location
}

func (w weekly) holds(t time.Time) bool {
	t = t.In(w.zone)
	hour, minute, _ := t.Clock()
	minute += 60 * hour
	if w.start < w.end {
		return w.days[t.Weekday()] && minute >= w.start && minute < w.end
	}
	return w.days[t.Weekday()] && minute >= w.start || w.days[(t.Weekday()+6)%7] && minute < w.end
}

func (w Window) parse() (parsed weekly, err error) {
	// LoadLocation takes these two for UTC and the process's own zone.
	if parsed.zone, err = time.LoadLocation(w.TimeZone); err != nil || w.TimeZone == "" || w.TimeZone == "Local" {
		return parsed, fmt.Errorf("timeZone: %.80q is not a time zone such as Europe/Berlin or UTC", w.TimeZone)
	}
	if parsed.start, err = minutes(w.Start); err != nil {
		return parsed, fmt.Errorf("start: %w", err)
	}
	if parsed.end, err = minutes(w.End); err != nil {
		return parsed, fmt.Errorf("end: %w", err)
	}
	var names []string
	for day := range parsed.days {
		names = append(names, time.Weekday(day).String())
		parsed.days[day] = len(w.Days) == 0 || slices.Contains(w.Days, names[day])
	}
	for _, day := range w.Days {
		if !slices.Contains(names, day) {
			return parsed, fmt.Errorf("days: %.80q is not a day such as Saturday", day)
		}
	}
	return parsed, nil
}

func minutes(clock string) (int, error) {
	t, err := time.Parse("15:04", clock)
	if err != nil {
		return 0, fmt.Errorf("%.80q is not a time from 00:00 to 23:59", clock)
	}
	return 60*t.Hour() + t.Minute(), nil
}
