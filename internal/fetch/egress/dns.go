package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
)

const noAnswer = "no answer"

// DNSError reports that the name server could not be asked, or could not answer. It says nothing of
// the server that has the name. A name that does not exist is not this error.
type DNSError struct {
	name, cause string
	clusterDNS  bool
}

func (e *DNSError) Error() string {
	if !e.clusterDNS {
		return fmt.Sprintf("DNS failed to look up %s (%s)", e.name, e.cause)
	}
	return fmt.Sprintf("cluster DNS failed to look up %s (%s): check its pods and the pod network; "+
		"an operator installed with `kubectl cvo install --host-network` does not depend on it", e.name, e.cause)
}

// IsDNSFailure reports whether err holds a *DNSError.
func IsDNSFailure(err error) bool {
	_, ok := errors.AsType[*DNSError](err)
	return ok
}

// lookup follows the name lookup of one request.
type lookup struct {
	clusterDNS bool
	// pending is the name for which the request waits, or nil.
	pending atomic.Pointer[string]
}

// trace returns a context whose request reports to l.
func (l *lookup) trace(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		DNSStart: func(info httptrace.DNSStartInfo) { l.pending.Store(&info.Host) },
		DNSDone:  func(httptrace.DNSDoneInfo) { l.pending.Store(nil) },
		GotConn:  func(httptrace.GotConnInfo) { l.pending.Store(nil) },
	})
}

// explain returns a *DNSError if the lookup is why the request failed, and otherwise err.
// timedOut says that the request was given up for taking too long.
func (l *lookup) explain(err error, timedOut bool) error {
	if name := l.pending.Load(); name != nil && timedOut {
		return &DNSError{*name, noAnswer, l.clusterDNS}
	}
	failure, ok := errors.AsType[*net.DNSError](err)
	switch {
	case !ok || errors.Is(err, context.Canceled):
		return err
	case failure.IsNotFound:
		return fmt.Errorf("DNS knows no such host as %s", failure.Name)
	case failure.IsTimeout:
		return &DNSError{failure.Name, noAnswer, l.clusterDNS}
	}
	// The text may start with the query's own port, which would change status at each retry.
	parts := strings.Split(failure.Err, ": ")
	return &DNSError{failure.Name, parts[len(parts)-1], l.clusterDNS}
}
