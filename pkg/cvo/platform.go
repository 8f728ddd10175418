package cvo

import (
	"context"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/async"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
)

// platformJob asks the cluster about releases' requirements, beside the loop.
type platformJob = async.Job[accept.PlatformQuestion, accept.PlatformAnswer]

func newPlatformJob(ctx context.Context, client *kube.Client, notify func()) *platformJob {
	return async.New(ctx, func(ctx context.Context, q accept.PlatformQuestion, last accept.PlatformAnswer) (accept.PlatformAnswer, time.Duration) {
		return q.Ask(ctx, client, last)
	}, notify)
}
