package progress

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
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
	// Recovered is when its query last became readable again.
	Recovered time.Time `json:"recovered,omitzero"`
	// User has waived it.
	User string `json:"user,omitempty"`
}

// String names a gate that holds an update, and says why it does.
func (g Gate) String() string {
	name := "the gate " + g.Name + " " + g.Place
	switch {
	case g.State == GateSoaking && !g.Due.IsZero():
		return name + ", until " + g.Due.UTC().Format(time.RFC3339)
	case g.State == GateFailing:
		return name + ", which fails: " + g.Message
	case g.State == GateUnreadable:
		return name + ", which cannot be read: " + g.Message
	}
	return name
}

// Reason is that of a condition, for a gate that is past its timeout.
func (g Gate) Reason() string {
	if g.State == GateUnreadable {
		return cvstatus.GateUnreadable
	}
	return cvstatus.GateFailed
}

// Waiver is the history's line for a gate that did not pass by itself. It is empty for any other.
func (g Gate) Waiver() string {
	switch name := "The gate " + g.Name + " " + g.Place; {
	case g.State == GateRemoved:
		return name + " was removed or moved while it held the update."
	case g.State != GateWaived:
		return ""
	case g.Message != "":
		return fmt.Sprintf("%s was passed by %s: %s", name, cmp.Or(g.User, "an administrator"), g.Message)
	default:
		return fmt.Sprintf("%s was passed by %s.", name, cmp.Or(g.User, "an administrator"))
	}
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

// HoldingGates returns the gates that hold a requested update, or the one under way.
func (r Record) HoldingGates() []Gate {
	if len(r.Updates) == 0 {
		return Holding(r.Pending.Gates)
	}
	return Holding(slices.Concat(r.Pending.Gates, r.Updates[0].Gates))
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
