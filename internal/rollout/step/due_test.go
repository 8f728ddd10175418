package step

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func TestWhetherAnAbsentJobRuns(t *testing.T) {
	const ttl = "ttlSecondsAfterFinished: 0"
	for name, c := range map[string]struct {
		spec, stored string
		want         bool
	}{
		"it never succeeded":              {ttl, `{"manifest": "same"}`, true},
		"it expired":                      {ttl, `{"manifest": "same", "finished": true, "expires": true}`, false},
		"as the last release recorded it": {ttl, `{"manifest": "same", "finished": true}`, false},
		"admission gave it a TTL":         {"", `{"manifest": "same", "finished": true, "expires": true}`, false},
		"someone deleted it":              {"", `{"manifest": "same", "finished": true}`, true},
		"it has changed":                  {ttl, `{"manifest": "other", "finished": true, "expires": true}`, true},
	} {
		release, err := payload.Load(fstest.MapFS{
			"manifests/job.yaml":                 {Data: []byte("{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {" + c.spec + "}}")},
			"release-manifests/release-metadata": {Data: []byte(`{"kind":"cincinnati-metadata-v0","version":"1.0.0"}`)},
			"release-manifests/image-references": {Data: []byte(`{"kind":"ImageStream","apiVersion":"image.openshift.io/v1","metadata":{"name":"1.0.0"}}`)},
		}, payload.Options{})
		testenv.Must(t, err)
		var entry inventory.Entry
		testenv.Must(t, json.Unmarshal([]byte(c.stored), &entry))
		if got := Due(release.Manifests[0], "same", entry, nil); got != c.want {
			t.Errorf("%s: due is %t", name, got)
		}
	}
}
