package compat

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// featureSet has the fields of ClusterVersion that some metrics come from.
const featureSet = "TechPreviewNoUpgrade"

// testRestart runs the operators as plain processes, and swaps them in the middle of an update. That
// shows what a self-update cannot: a pod's cache goes with the pod, and the operator replaces itself
// before any other run level.
func testRestart(t *testing.T, released, today *build) {
	c := sandboxtest.New(t, sandbox.Options{FeatureSet: featureSet, Channel: sandbox.SampleChannel})
	prepareRisks(t, c)
	startOperator(t, c, released, released)
	c.Complete(t, c.Releases[0])
	testenv.Must(t, c.StopOperator())

	if !t.Run("as today's operator", func(t *testing.T) { swapInUpdate(t, c, released, today, c.Releases[0], c.Releases[1]) }) {
		return
	}
	t.Run("metrics", func(t *testing.T) { testMetrics(t, c, released, today, c.Releases[1]) })
	t.Run("as the released operator", func(t *testing.T) { swapInUpdate(t, c, today, released, c.Releases[1], c.Releases[2]) })
}

// startOperator starts one build's operator on the cache directory of another, or on its own. The
// release on disk is always the first, so it has to get any other from the registry or that cache.
func startOperator(t *testing.T, c *sandboxtest.Cluster, b, cacheOf *build, args ...string) {
	if b.name == releasedName {
		// This avoids the wait that leaderTimeout allows for. Today's operator takes the Lease as it was left.
		testenv.Must(t, c.FreeLease(t.Context()))
	}
	// No risk asks PromQL, but the default server is outside the sandbox.
	args = append(args, "--cache-dir="+c.Path("cache-"+cacheOf.name), "--metrics-url="+c.UpdateService, "--use-dns-for-services")
	c.Start(t, sandbox.OperatorOptions{Program: b.operator, Args: args})
}

// swapInUpdate stops the outgoing operator at a late run level, and has the successor finish the
// update from the outgoing one's cache, with the registry refusing.
func swapInUpdate(t *testing.T, c *sandboxtest.Cluster, outgoing, successor *build, from, to *release.Release) {
	const stalled = "gateway"
	mark := c.Plane.Mark()
	startOperator(t, c, outgoing, outgoing)
	c.Behave(t, stalled, standin.Stall)
	testenv.Must(t, c.RequestUpdate(t.Context(), configv1.Update{Image: to.Image}))
	recordWaitingFor(t, c, to, "ClusterOperator", stalled)
	testenv.Must(t, c.StopOperator())
	before := recordWaitingFor(t, c, to, "ClusterOperator", stalled)

	resumeRegistry := c.Registry.Refuse()
	defer resumeRegistry()
	startOperator(t, c, successor, outgoing)
	c.Behave(t, stalled, standin.Healthy)
	c.Complete(t, to)
	checkRecord(t, before, finishedRecord(t, c, to), successor)
	checkWrites(t, c, from, to, payload.Filter{Profile: release.Profile, FeatureSet: featureSet}, mark)
	testenv.Must(t, c.StopOperator())
}
