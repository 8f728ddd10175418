package accept

import (
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
)

// Delay is what keeps an acceptable release waiting at the administrator's wish.
type Delay struct {
	Paused bool
	// Opens is when the next maintenance window does.
	Opens time.Time
	// Err says what is wrong with the windows.
	Err error
}

// DelayFor returns why an update would not start now, or the zero value.
func DelayFor(history []configv1.UpdateHistory, spec settings.Spec, now time.Time) Delay {
	if _, installed := cvstatus.LastCompleted(history); !installed {
		return Delay{}
	}
	delay := Delay{Paused: spec.Paused}
	// The way out of an unfinished update is never closed.
	if cvstatus.Completed(history[0]) {
		var opening settings.Opening
		if opening, delay.Err = settings.NextOpening(spec.MaintenanceWindows, now); !opening.Open {
			delay.Opens = opening.Opens
		}
	}
	return delay
}

// condition is ReleaseAccepted while the update to a version is delayed.
func (d Delay) condition(version string) *cvstatus.Condition {
	c := &cvstatus.Condition{Type: cvstatus.ReleaseAccepted, Status: configv1.ConditionUnknown}
	ready := "The update to " + version + " is ready, and starts "
	switch {
	case d.Paused:
		c.Reason, c.Message = string(cvstatus.Paused), ready+"after: kubectl cvo resume"
	case d.Err != nil:
		c.Status, c.Reason = configv1.ConditionFalse, settings.ReasonInvalidWindow
		c.Message = "The update to " + version + " cannot start: " + d.Err.Error()
	default:
		c.Reason = settings.ReasonOutsideWindow
		c.Message = ready + "when the next maintenance window opens: " + settings.Clock(d.Opens) + " (" + d.Opens.UTC().Format(time.RFC3339) + ")"
	}
	return c
}

// recheck returns when to look again, or zero. Timers follow neither a suspended machine nor a clock
// that is set, so a long wait is taken in parts.
func (d Delay) recheck(now time.Time) time.Time {
	if d.Paused {
		return time.Time{}
	} else if soon := now.Add(time.Minute); d.Opens.After(soon) {
		return soon
	}
	return d.Opens
}
