package accept

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// fixedVerifier refuses with its error, or else notes what it was asked.
type fixedVerifier struct{ err error }

func (v fixedVerifier) Verify(_ context.Context, image string, route egress.Config) (signature.Evidence, error) {
	if v.err != nil {
		return signature.Evidence{}, v.err
	}
	return signature.Evidence{Signatures: [][]byte{{1}}, Note: route.UserAgent + " trusts " + image}, nil
}

func TestFetchFollowsItsVerifier(t *testing.T) {
	loaded := &payload.Release{}
	loaded.Image = "127.0.0.1:1/release@sha256:" + strings.Repeat("a", 64)
	fetch := func(verifier Verifier, force bool) (Fetched, bool) {
		order := Order{Target: request.Target{Image: loaded.Image, Force: force}, Verifier: verifier, Pull: pull.Config{Egress: egress.Config{UserAgent: "agent"}}}
		fetched, again := Fetcher{}.Fetch(t.Context(), order, Fetched{Release: loaded}) // The last result spares the pull.
		return fetched, again > 0
	}
	refusing := fixedVerifier{errors.New("not signed")}
	if got, retries := fetch(fixedVerifier{}, false); got.Release != loaded || got.Note != "agent trusts "+loaded.Image || len(got.Signatures) != 1 || got.Unverified || retries {
		t.Errorf("trusted: %+v", got)
	}
	if got, retries := fetch(refusing, false); got.Release != nil || got.Refusal == nil || !strings.Contains(got.Refusal.Message, "not signed") || !retries {
		t.Errorf("refused: %+v", got)
	}
	if got, _ := fetch(refusing, true); got.Release != loaded || !got.Unverified || !strings.Contains(got.Note, "not signed") {
		t.Errorf("forced: %+v", got)
	}
	if got, _ := fetch(nil, false); got.Release != loaded || got.Unverified {
		t.Errorf("accepted before: %+v", got)
	}
}
