package node

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// verdict is what a probe has concluded so far.
type verdict int

const (
	undecided verdict = iota
	passed
	failed
)

// probe runs a probe of a container that started at a time, and sends its verdict whenever that
// changes. The first verdict is sent unless it is assumed.
func (p *pod) probe(ctx context.Context, image image, probe *corev1.Probe, started time.Time, assumed verdict) <-chan verdict {
	verdicts := make(chan verdict)
	if probe == nil {
		return verdicts
	}
	go func() {
		var successes, failures int32
		pause := time.Until(started.Add(time.Duration(probe.InitialDelaySeconds) * time.Second))
		if assumed == passed {
			// A kubelet's first try falls anywhere within a period, and here the process is only just starting.
			pause = max(pause, time.Duration(probe.PeriodSeconds)*time.Second)
		}
		for now := assumed; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			before := now
			if p.answers(ctx, image, probe) {
				if successes, failures = successes+1, 0; successes >= probe.SuccessThreshold {
					now = passed
				}
			} else if successes, failures = 0, failures+1; failures >= probe.FailureThreshold {
				now = failed
			}
			if pause = time.Duration(probe.PeriodSeconds) * time.Second; now == failed && successes == 0 {
				pause = 100 * time.Millisecond // Nobody wants to wait a whole period for a pod that is ready.
			}
			if now != before {
				select {
				case <-ctx.Done():
					return
				case verdicts <- now:
				}
			}
		}
	}()
	return verdicts
}

// address is the pod's own, whatever host a probe names.
func (p *pod) address(port intstr.IntOrString) string {
	number := port.IntVal
	for _, named := range p.object.Spec.Containers[0].Ports {
		if named.Name != "" && named.Name == port.StrVal {
			number = named.ContainerPort
		}
	}
	return net.JoinHostPort(p.ip, strconv.Itoa(int(number)))
}

// answers tries a probe once. A pod with a gRPC one is never started.
func (p *pod) answers(ctx context.Context, image image, probe *corev1.Probe) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(probe.TimeoutSeconds)*time.Second)
	defer cancel()
	if probe.Exec != nil {
		cmd, err := p.command(image, probe.Exec.Command)
		if err != nil || cmd.Start() != nil {
			return false
		}
		defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
		return cmd.Wait() == nil
	}
	if probe.TCPSocket != nil {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.address(probe.TCPSocket.Port))
		return err == nil && conn.Close() == nil
	}
	get := probe.HTTPGet
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.ToLower(string(get.Scheme))+"://"+p.address(get.Port)+"/"+strings.TrimPrefix(get.Path, "/"), nil)
	if err != nil {
		return false
	}
	for _, header := range get.HTTPHeaders {
		request.Header.Add(header.Name, header.Value)
	}
	// A kubelet does not verify the certificate either.
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return false
	}
	_ = response.Body.Close()
	return response.StatusCode < http.StatusBadRequest
}
