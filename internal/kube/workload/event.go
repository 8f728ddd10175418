package workload

import (
	"regexp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// Stage is a set of the places in a pod's life that a warning can be about.
type Stage int

const (
	// Starting is all that comes before a container runs.
	Starting Stage = 1 << iota
	// Readiness is its readiness probe.
	Readiness
	// Survival is the probes and hooks for which the kubelet kills it.
	Survival
)

// Warning is what a warning Event says of a pod or a workload.
type Warning struct {
	Message string
	About   Stage
	// First is when it first happened. Repeats do not move it.
	First time.Time
}

// probeOutcome matches what the kubelet itself says of a probe. The rest of such a message may be a container's output.
var probeOutcome = regexp.MustCompile(`^(\w+ probe) (?:failed|errored)(?:: (HTTP probe failed with statuscode: \d+)$|.*(connection refused|connection reset|no route to host|deadline exceeded|i/o timeout|timed out))?`)

// SummarizeWarning reduces an Event. It quotes only the reasons that cannot hold a container's output.
func SummarizeWarning(event *corev1.Event) Warning {
	w := Warning{Message: event.Reason, About: Starting, First: event.CreationTimestamp.Time}
	switch event.Reason {
	case "Unhealthy":
		if w.About = Survival; strings.HasPrefix(event.Message, "Readiness") {
			w.About = Readiness
		}
		if match := probeOutcome.FindStringSubmatch(event.Message); match != nil {
			w.Message = strings.TrimSuffix(match[1]+" failed: "+match[2]+match[3], ": ")
		}
	case "FailedMount", "FailedAttachVolume", "FailedMapVolume", "NetworkNotReady", "FailedCreatePodSandBox", "FailedCreate":
		w.Message += ": " + event.Message
	case "Failed":
		if w.Message = ""; strings.HasPrefix(event.Message, "Failed to pull image") {
			w.Message = pullCause(event.Message)
		}
	case "FailedPostStartHook":
		w.About = Survival
	default: // The object's status says more, for as long as it is true.
		w.Message = ""
	}
	w.Message = text.Line(w.Message, troubleLimit)
	return w
}

// Latest returns the newest message among the warnings about some stages.
func Latest(warnings []Warning, about Stage) string {
	var latest Warning
	for _, w := range warnings {
		if w.Message != "" && w.About&about != 0 && !w.First.Before(latest.First) {
			latest = w
		}
	}
	return latest.Message
}
