package accept

import (
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
)

func TestDelay(t *testing.T) {
	// Berlin's clocks go from 02:00 to 03:00 at this time.
	change := time.Date(2026, 3, 29, 1, 0, 0, 0, time.UTC)
	night := []settings.Window{{Start: "02:30", End: "05:00", TimeZone: "Europe/Berlin"}}
	bad := []settings.Window{{Start: "00:00", End: "00:00", TimeZone: "Europe/Berlim"}}
	done, partial := configv1.UpdateHistory{State: configv1.CompletedUpdate}, configv1.UpdateHistory{State: configv1.PartialUpdate}
	idle, updating, installing := []configv1.UpdateHistory{done}, []configv1.UpdateHistory{partial, done}, []configv1.UpdateHistory{partial}
	for _, c := range []struct {
		name    string
		history []configv1.UpdateHistory
		spec    settings.Spec
		now     time.Duration
		want    string
		recheck time.Time
	}{
		{name: "no settings", history: idle},
		{"before the change", idle, settings.Spec{MaintenanceWindows: night}, -time.Second, "Unknown OutsideMaintenanceWindow: The update to 2.0.0 is ready, and starts when the next maintenance window opens: Sun 2026-03-29 03:00 CEST (2026-03-29T01:00:00Z)", change},
		{name: "after the change", history: idle, spec: settings.Spec{MaintenanceWindows: night}},
		{name: "paused in a window", history: idle, spec: settings.Spec{MaintenanceWindows: night, Paused: true}, want: "Unknown Paused"},
		{name: "a bad zone", history: idle, spec: settings.Spec{MaintenanceWindows: bad}, want: "False InvalidMaintenanceWindow"},
		{name: "a change of target", history: updating, spec: settings.Spec{MaintenanceWindows: night}, now: -time.Hour},
		{name: "a change of target, paused", history: updating, spec: settings.Spec{Paused: true}, want: "Unknown Paused"},
		{name: "an install", history: installing, spec: settings.Spec{MaintenanceWindows: bad, Paused: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			now := change.Add(c.now)
			delay, got := DelayFor(c.history, c.spec, now), ""
			if delay != (Delay{}) {
				condition := delay.condition("2.0.0")
				got = string(condition.Status) + " " + condition.Reason + ": " + condition.Message
			}
			if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") || !delay.recheck(now).Equal(c.recheck) {
				t.Errorf("got %q until %s, want %q until %s", got, delay.recheck(now), c.want, c.recheck)
			}
		})
	}
}
