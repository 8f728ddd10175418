package write

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

type answering func(*http.Request) (*http.Response, error)

func (a answering) RoundTrip(r *http.Request) (*http.Response, error) { return a(r) }

func TestATrialWithNoVerdict(t *testing.T) {
	t.Parallel()
	var code atomic.Int64
	config := testenv.StaticServer(t, map[string]string{"/apis/example.com/v1": "{resources: [{name: things, kind: Thing}]}"})
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return answering(func(r *http.Request) (*http.Response, error) {
			if !strings.Contains(r.URL.Path, "/things") {
				return next.RoundTrip(r)
			}
			body := fmt.Sprintf(`{"kind":"Status","apiVersion":"v1","status":"Failure","code":%d,"message":"no"}`, code.Load())
			return &http.Response{StatusCode: int(code.Load()), Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(strings.NewReader(body))}, nil
		})
	})
	client, err := kube.New(config)
	testenv.Must(t, err)
	trial := func(name string) Trial {
		return Trial{Manifests: []*payload.Manifest{testenv.Manifest(t, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: "+name+"}}")}}
	}
	first, second := trial("a"), trial("b")

	code.Store(http.StatusUnprocessableEntity)
	result, _ := first.Run(t.Context(), client, TrialResult{})
	code.Store(http.StatusServiceUnavailable)
	if result, _ = first.Run(t.Context(), client, result); result.Refusal == "" {
		t.Error("an outage has turned a refusal into a pass")
	}
	for round := 1; round <= trialRounds; round++ {
		if result, _ = second.Run(t.Context(), client, result); result.Refusal != "" || result.Undecided != (round < trialRounds) {
			t.Errorf("round %d of another change gives %+v", round, result)
		}
	}
}
