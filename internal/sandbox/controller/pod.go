// Package controller decides what Kubernetes' workload controllers would: which pods to start and
// stop, and what a workload's status says. Its functions are pure, and serve both the stand-in that
// runs nothing and the node that runs the operator.
package controller

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Pod is what a rollout needs to know of a pod.
type Pod struct {
	// Current means that it has the workload's latest template.
	Current bool
	// Available means that it has been Ready for the workload's minReadySeconds.
	Ready, Available bool
	// Stopping means that it has been told to end.
	Stopping bool
}

// Availability reports whether a pod that turned ready at since is available, or else how long that takes.
func Availability(since time.Time, minReadySeconds int32, now time.Time) (available bool, after time.Duration) {
	after = max(0, since.Add(time.Duration(minReadySeconds)*time.Second).Sub(now))
	return after == 0, after
}

// TemplateHash names a revision of a workload.
func TemplateHash(template *corev1.PodTemplateSpec) string {
	text, _ := json.Marshal(template) // A template holds nothing that JSON cannot.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:5])
}

// tally counts pods. Only outdated includes those that are stopping.
type tally struct{ active, current, ready, available, outdated int }

func count(pods []Pod) (t tally) {
	for _, p := range pods {
		if !p.Current {
			t.outdated++
		}
		if p.Stopping {
			continue
		}
		t.active++
		if p.Current {
			t.current++
		}
		if p.Ready {
			t.ready++
		}
		if p.Available {
			t.available++
		}
	}
	return t
}
