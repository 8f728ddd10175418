package settings

import (
	"time"

	"github.com/prometheus/common/model"
)

// The values of Gate.When.
const (
	AtStart = "Start"
	AtEnd   = "End"
)

// gateAllowance is how long a gate's query may be false, beyond its For, if the gate gives no Timeout.
const gateAllowance = 10 * time.Minute

// Gate holds an update at one place until a query has been true for a time, or just for a time.
type Gate struct {
	Name string `json:"name"`

	// Exactly one of these three gives the place.
	When           string `json:"when,omitempty"`
	AfterRunLevel  *int   `json:"afterRunLevel,omitempty"`
	AfterComponent string `json:"afterComponent,omitempty"`

	// Query is PromQL. It is true if it gives at least one sample, and each is 1.
	Query string   `json:"query,omitempty"`
	For   Duration `json:"for,omitempty"`
	// Timeout counts from when the update reaches the gate.
	Timeout Duration `json:"timeout,omitempty"`
}

// Limit returns how long after it is reached a gate fails, if its query is not true then.
func (g Gate) Limit() time.Duration {
	if g.Timeout != "" {
		return g.Timeout.Value()
	}
	return g.For.Value() + gateAllowance
}

// Duration is a length of time as Prometheus writes it, such as 90s, 1h30m or 2d.
type Duration string

// Value is zero for a duration that is empty or cannot be read.
func (d Duration) Value() time.Duration {
	parsed, _ := model.ParseDuration(string(d))
	return time.Duration(parsed)
}
