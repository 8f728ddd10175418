package kube

import (
	"bytes"
	"io"
	"net/http"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
)

// applyEscaper keeps every character of a server-side apply. Our bodies are JSON, which the API
// server reads as YAML.
type applyEscaper struct{ next http.RoundTripper }

// WrappedRoundTripper lets client-go cancel a request that has timed out.
func (e applyEscaper) WrappedRoundTripper() http.RoundTripper { return e.next }

func (e applyEscaper) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body == nil || request.Header.Get("Content-Type") != string(types.ApplyYAMLPatchType) {
		return e.next.RoundTrip(request)
	}
	body, err := io.ReadAll(request.Body)
	_ = request.Body.Close()
	if err != nil {
		return nil, err
	}
	body = manifestfile.EscapeForYAML(body)
	request = request.Clone(request.Context())
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return e.next.RoundTrip(request)
}
