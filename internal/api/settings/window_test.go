package settings

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func utc(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("01-02 15:04")
}

func TestNextOpening(t *testing.T) {
	// In 2026 Berlin skips 02:00 to 03:00 on Sunday 29 March, and repeats it on Sunday 25 October.
	berlin := func(start, end string, days ...string) []Window { return []Window{{days, start, end, "Europe/Berlin"}} }
	for _, c := range []struct {
		name    string
		windows []Window
		// The times are UTC. With no opening time, it is open.
		now, opens, closes string
	}{
		{"no windows", nil, "01-05 12:00", "", ""},
		{"before", berlin("22:00", "04:00", "Saturday"), "01-05 12:00", "01-10 21:00", "01-11 03:00"},
		{"at the start", berlin("22:00", "04:00", "Saturday"), "01-10 21:00", "", "01-11 03:00"},
		{"past midnight", berlin("22:00", "04:00", "Saturday"), "01-11 02:59", "", "01-11 03:00"},
		{"at the end", berlin("22:00", "04:00", "Saturday"), "01-11 03:00", "01-17 21:00", "01-18 03:00"},
		{"the early hours of its own day", berlin("22:00", "04:00", "Saturday"), "01-10 01:00", "01-10 21:00", "01-11 03:00"},
		{"whole days run together", berlin("00:00", "00:00", "Saturday", "Sunday"), "01-10 09:00", "", "01-11 23:00"},
		{"always", berlin("06:00", "06:00"), "01-10 09:00", "", ""},
		{"zones overlap", append(berlin("10:00", "12:00"), Window{nil, "16:00", "18:00", "Asia/Kolkata"}), "01-05 08:00", "01-05 09:00", "01-05 12:30"},
		{"spring shortens it", berlin("22:00", "04:00", "Saturday"), "03-28 12:00", "03-28 21:00", "03-29 02:00"},
		{"summer time moves it", berlin("22:00", "04:00", "Saturday"), "03-29 12:00", "04-04 20:00", "04-05 02:00"},
		{"its start is skipped", berlin("02:30", "04:00", "Sunday"), "03-28 12:00", "03-29 01:00", "03-29 02:00"},
		{"all of it is skipped", berlin("02:00", "03:00", "Sunday"), "03-22 02:00", "04-05 00:00", "04-05 01:00"},
		{"autumn lengthens it", berlin("22:00", "04:00", "Saturday"), "10-24 12:00", "10-24 20:00", "10-25 03:00"},
		{"the repeated hour, first", berlin("02:00", "02:30", "Sunday"), "10-24 12:00", "10-25 00:00", "10-25 00:30"},
		{"the repeated hour, again", berlin("02:00", "02:30", "Sunday"), "10-25 00:30", "10-25 01:00", "10-25 01:30"},
		{"a change at midnight", []Window{{[]string{"Sunday"}, "00:00", "02:00", "America/Santiago"}}, "09-05 12:00", "09-06 04:00", "09-06 05:00"},
	} {
		t.Run(c.name, func(t *testing.T) {
			now, err := time.Parse("2006-01-02 15:04:05", "2026-"+c.now+":30")
			if err != nil {
				t.Fatal(err)
			}
			got, err := NextOpening(c.windows, now)
			if err != nil || got.Open != (c.opens == "") || utc(got.Opens) != c.opens || utc(got.Closes) != c.closes {
				t.Errorf("got open %t, from %q to %q, %v; want from %q to %q", got.Open, utc(got.Opens), utc(got.Closes), err, c.opens, c.closes)
			}
		})
	}
}

func TestAWindowThatCannotBeReadClosesAll(t *testing.T) {
	always := Window{nil, "00:00", "00:00", "UTC"}
	for want, bad := range map[string]Window{
		`timeZone: "Europe/Berlim"`: {nil, "00:00", "00:00", "Europe/Berlim"},
		`timeZone: ""`:              {nil, "00:00", "00:00", ""},
		`timeZone: "Local"`:         {nil, "00:00", "00:00", "Local"},
		`start: "24:00"`:            {nil, "24:00", "00:00", "UTC"},
		`end: ""`:                   {nil, "00:00", "", "UTC"},
		`days: "Sat"`:               {[]string{"Sat"}, "00:00", "00:00", "UTC"},
	} {
		got, err := NextOpening([]Window{always, bad}, time.Now())
		if got.Open || err == nil || !strings.Contains(err.Error(), "maintenanceWindows[1]."+want) {
			t.Errorf("got %+v, %v; want an error with %s", got, err, want)
		}
	}
}

func TestTheAnnouncedOpeningComes(t *testing.T) {
	clock := rapid.StringMatching(`([01][0-9]|2[0-3]):(00|30|59)`)
	rapid.Check(t, func(t *rapid.T) {
		windows := []Window{{
			Days:  []string{time.Weekday(rapid.IntRange(0, 6).Draw(t, "day")).String()},
			Start: clock.Draw(t, "start"), End: clock.Draw(t, "end"),
			TimeZone: rapid.SampledFrom([]string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"}).Draw(t, "zone"),
		}}
		now := time.Date(2026, 3, 20, 0, 0, rapid.IntRange(0, 20*86400).Draw(t, "second"), 0, time.UTC)
		open := func(at time.Time) bool {
			opening, err := NextOpening(windows, at)
			return err == nil && opening.Open
		}
		next, err := NextOpening(windows, now)
		if err != nil || !next.Open && (!next.Opens.After(now) || !open(next.Opens) || open(next.Opens.Add(-time.Second))) {
			t.Fatalf("it does not open as announced: %+v, %v", next, err)
		}
		if !next.Closes.IsZero() && (open(next.Closes) || !open(next.Closes.Add(-time.Second))) {
			t.Fatalf("it does not close as announced: %+v", next)
		}
	})
}
