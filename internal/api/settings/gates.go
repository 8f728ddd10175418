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

// Prometheus is the server for gates and for the risks of updates. If it has no URL, the operator's flags name one.
type Prometheus struct {
	URL string `json:"url,omitempty"`
	// CA is a PEM bundle trusted in place of the usual roots.
	CA string `json:"ca,omitempty"`
	// SendToken has the operator's own token sent along, over HTTPS only.
	SendToken bool `json:"sendToken,omitempty"`
}

// Duration is a length of time as Prometheus writes it, such as 90s, 1h30m or 2d.
type Duration string

// Value is zero for a duration that is empty or cannot be read.
func (d Duration) Value() time.Duration {
	parsed, _ := model.ParseDuration(string(d))
	return time.Duration(parsed)
}
