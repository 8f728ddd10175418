package progress

import (
	"slices"
	"time"
)

// GateState is how a gate stands.
type GateState string

// The states of a gate that holds an update.
const (
	// GateChecking has yet to get an answer to its query.
	GateChecking GateState = "Checking"
	// GateSoaking has no query, or one that is true, and waits for its time.
	GateSoaking GateState = "Soaking"
	// GateFailing has a query that is false, and GateUnreadable one that has no usable answer.
	GateFailing    GateState = "Failing"
	GateUnreadable GateState = "Unreadable"
)

// The states of a gate that the update has gone past.
const (
	GatePassed GateState = "Passed"
	// GateWaived was passed by an administrator, and GateRemoved was taken out of the settings while it held.
	GateWaived  GateState = "Waived"
	GateRemoved GateState = "Removed"
)

// Gate is one that an update has reached.
type Gate struct {
	Name string `json:"name"`
	// Place reads as in "after run level 50".
	Place string `json:"place"`
	// Span begins when the update reaches the gate. It also ends if another release supersedes the update.
	Span
	State GateState `json:"state"`
	// Message says why it holds the update. For a waived gate it is the administrator's reason.
	Message string `json:"message,omitempty"`
	// Due is when a soaking gate passes.
	Due time.Time `json:"due,omitzero"`
	// TimedOut is set while it is failing or unreadable past its timeout.
	TimedOut bool `json:"timedOut,omitempty"`
	// User has waived it.
	User string `json:"user,omitempty"`
}

// Pending is a requested release that has come to the gates before its start.
type Pending struct {
	Image string `json:"image"`
	Gates []Gate `json:"gates"`
}

// Holding returns the gates that hold an update now.
func Holding(gates []Gate) []Gate {
	return slices.DeleteFunc(slices.Clone(gates), func(g Gate) bool { return !g.Finished.IsZero() })
}

// endGates ends the spans of the gates that still hold an update.
func (u *Update) endGates(now time.Time) {
	u.Gates = slices.Clone(u.Gates)
	for i := range u.Gates {
		if gate := &u.Gates[i]; gate.Finished.IsZero() {
			gate.Finished = now
		}
	}
}
