package server

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
)

// Contact tells whether the API server can be reached from the requests that are sent anyway, so
// that a probe costs none. Every replica asks about the Lease regularly.
type Contact struct{ answered atomic.Bool }

// Err is nil if the latest request got an answer, and its credentials were taken.
func (c *Contact) Err() error {
	if !c.answered.Load() {
		return errors.New("the API server does not answer, or refuses our credentials")
	}
	return nil
}

// Wrap records the outcome of each request that a transport sends.
func (c *Contact) Wrap(next http.RoundTripper) http.RoundTripper { return contacting{c, next} }

type contacting struct {
	*Contact
	next http.RoundTripper
}

// WrappedRoundTripper lets client-go cancel a request that has timed out.
func (c contacting) WrappedRoundTripper() http.RoundTripper { return c.next }

func (c contacting) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if !errors.Is(request.Context().Err(), context.Canceled) {
		c.answered.Store(err == nil && response.StatusCode != http.StatusUnauthorized)
	}
	return response, err
}
