package main

import (
	"context"
	"errors"
	"net/http"
	"time"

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
	if err := errors.Join(sleep(ctx, settle), s.StopOperator()); err != nil {
		return err
	}
	kubeconfig := s.Path("slow.kubeconfig")
	stop, err := s.Plane.StartProxy(controlplane.Operator, kubeconfig, func(forward http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(addedLatency)
			forward.ServeHTTP(w, r)
		})
	})
	if err != nil {
		return err
	}
	defer stop()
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
