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
)

// probe runs an HTTP probe, and sends its verdict each time that differs from the one before.
func (p *pod) probe(ctx context.Context, probe *corev1.Probe, passing bool) <-chan bool {
	verdicts := make(chan bool)
	if probe == nil {
		return verdicts
	}
	go func() {
		for failures := int32(0); ; {
			pause := time.Duration(probe.PeriodSeconds) * time.Second
			if !passing {
				pause = 50 * time.Millisecond // Nobody wants to wait a whole period for a pod that is ready.
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			if failures++; p.answers(ctx, probe) {
				failures = 0
			}
			if verdict := failures == 0 || passing && failures < probe.FailureThreshold; verdict != passing {
				passing = verdict
				select {
				case <-ctx.Done():
					return
				case verdicts <- verdict:
				}
			}
		}
	}()
	return verdicts
}

// answers asks the pod's own address, whatever host the probe names. Other kinds of probe pass.
func (p *pod) answers(ctx context.Context, probe *corev1.Probe) bool {
	get := probe.HTTPGet
	if get == nil {
		return true
	}
	port := get.Port.IntVal
	for _, named := range p.object.Spec.Containers[0].Ports {
		if named.Name != "" && named.Name == get.Port.StrVal {
			port = named.ContainerPort
		}
	}
	address := strings.ToLower(string(get.Scheme)) + "://" + net.JoinHostPort(p.ip, strconv.Itoa(int(port))) + "/" + strings.TrimPrefix(get.Path, "/")
	ctx, cancel := context.WithTimeout(ctx, time.Duration(probe.TimeoutSeconds)*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return false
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
