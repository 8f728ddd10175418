package main

import (
	"context"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"time"

	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
)

const addedLatency = 20 * time.Millisecond

// slowRun measures our update through a proxy that holds every request back.
type slowRun struct{ figures figures }

func (r slowRun) measure(ctx context.Context, s *sandbox.Sandbox) error {
	if _, err := timeMove(ctx, s, sandbox.OperatorOptions{Release: s.Releases[0]}); err != nil {
		return err
	}
	config := s.Plane.Config(controlplane.Operator)
	target, urlErr := url.Parse(config.Host)
	transport, transportErr := rest.TransportFor(config)
	if err := errors.Join(urlErr, transportErr, sleep(ctx, settle), s.StopOperator()); err != nil {
		return err
	}
	server := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(request *httputil.ProxyRequest) {
			time.Sleep(addedLatency)
			request.SetURL(target)
		},
	})
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	ca, kubeconfig := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), s.Path("slow.kubeconfig")
	if err := controlplane.WriteKubeconfig(kubeconfig, &rest.Config{Host: server.URL, BearerToken: config.BearerToken, TLSClientConfig: rest.TLSClientConfig{CAData: ca}}); err != nil {
		return err
	}
	took, err := timeMove(ctx, s, sandbox.OperatorOptions{Release: s.Releases[1], Kubeconfig: kubeconfig})
	r.figures.add(slowUpdateTime, took.Seconds())
	s.Operator.Kill()
	return err
}

// timeMove starts an operator, and returns how long its release took to complete.
func timeMove(ctx context.Context, s *sandbox.Sandbox, options sandbox.OperatorOptions) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	began := time.Now()
	if err := s.StartOperator(options); err != nil {
		return 0, err
	}
	err := s.WaitCompleted(ctx, options.Release)
	return time.Since(began), err
}
