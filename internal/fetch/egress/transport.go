package egress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// Transport is an http.RoundTripper that gives up on a silent server, however
// far the exchange has come, while letting a slow download run.
type Transport struct {
	inner      *http.Transport
	timeout    time.Duration
	userAgent  string
	clusterDNS bool
}

// Close drops the connections that are kept for reuse.
func (t *Transport) Close() { t.inner.CloseIdleConnections() }

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	silent := fmt.Errorf("%s sent nothing for %s", req.URL.Host, t.timeout)
	timer := time.AfterFunc(t.timeout, func() { cancel(silent) })
	explain := func(err error) error {
		if err != nil && !errors.Is(err, io.EOF) && errors.Is(context.Cause(ctx), silent) {
			return silent
		}
		return err
	}

	dns := &lookup{clusterDNS: t.clusterDNS}
	req = req.Clone(dns.trace(ctx))
	if t.userAgent != "" {
		req.Header.Set("User-Agent", t.userAgent)
	}
	resp, err := t.inner.RoundTrip(req)
	timer.Stop()
	if err != nil {
		cancel(nil)
		timedOut := errors.Is(context.Cause(ctx), silent) || errors.Is(ctx.Err(), context.DeadlineExceeded)
		return nil, dns.explain(explain(err), timedOut)
	}
	resp.Body = &watchedBody{body: resp.Body, timer: timer, timeout: t.timeout, cancel: cancel, explain: explain}
	return resp, nil
}

// watchedBody runs the silence timer during each read.
type watchedBody struct {
	body    io.ReadCloser
	timer   *time.Timer
	timeout time.Duration
	cancel  context.CancelCauseFunc
	explain func(error) error
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.timeout)
	n, err := b.body.Read(p)
	b.timer.Stop()
	return n, b.explain(err)
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}

// TooLargeError reports content that went past its size limit.
type TooLargeError struct {
	// Limit is in bytes.
	Limit int64
}

func (e *TooLargeError) Error() string {
	if e.Limit >= 1<<20 {
		return fmt.Sprintf("larger than the limit of %d MiB", e.Limit>>20)
	}
	return fmt.Sprintf("larger than the limit of %d bytes", e.Limit)
}

// Limit returns a reader that fails with a *TooLargeError once r has more than limit bytes.
func Limit(r io.Reader, limit int64) io.Reader { return &limited{r: r, limit: limit} }

type limited struct {
	r           io.Reader
	limit, read int64
}

func (l *limited) Read(p []byte) (int, error) {
	if l.read > l.limit {
		return 0, &TooLargeError{Limit: l.limit}
	}
	n, err := l.r.Read(p)
	if l.read += int64(n); l.read > l.limit {
		return 0, &TooLargeError{Limit: l.limit}
	}
	return n, err
}

// Cause strips the URL that net/http adds to an error, for callers that name
// the server themselves.
func Cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
