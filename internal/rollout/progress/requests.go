package progress

import (
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requester"
)

// keptRequests is as many as the history has entries.
const keptRequests = 100

// Request says who asked for an entry of ClusterVersion's history.
type Request struct {
	// Started and Version are the entry's.
	Started time.Time `json:"started"`
	Version string    `json:"version"`
	requester.Requester
}

// RequesterOf returns who asked for an entry of the history, if that is on record.
func (r Record) RequesterOf(entry configv1.UpdateHistory) (requester.Requester, bool) {
	i := slices.IndexFunc(r.Requests, func(request Request) bool {
		return request.Version == entry.Version && request.Started.Equal(entry.StartedTime.Time)
	})
	if i < 0 {
		return requester.Requester{}, false
	}
	return r.Requests[i].Requester, true
}

// Requested records who asked for the newest entry of the history.
func (r Record) Requested(entry configv1.UpdateHistory, by requester.Requester) Record {
	request := Request{Started: entry.StartedTime.UTC(), Version: entry.Version, Requester: by}
	r.Requests = append([]Request{request}, r.Requests[:min(len(r.Requests), keptRequests-1)]...)
	return r
}
