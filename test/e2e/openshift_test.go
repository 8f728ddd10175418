package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
	"github.com/clusterversionoperator/cluster-version-operator/test/check"
)

func openShiftWorld(t *testing.T, releases ...string) *world {
	t.Helper()
	options := sandbox.Options{Delay: 200 * time.Millisecond}
	for _, name := range releases {
		options.Releases = append(options.Releases, testenv.Release(t, name))
	}
	w := newWorld(t, options)
	w.Timeout = 8 * time.Minute
	return w
}

func matches(t *testing.T, text, pattern string, want int) {
	t.Helper()
	if got := len(regexp.MustCompile("(?m)"+pattern).FindAllString(text, -1)); got != want {
		t.Errorf("%d lines match %s, want %d:\n%s", got, pattern, want, text)
	}
}

func TestOpenShiftWithOC(t *testing.T) {
	t.Parallel()
	testenv.OC(t)
	w := openShiftWorld(t, "openshift-4.19", "openshift-4.20")
	from, to := w.Releases[0], w.Releases[1]
	old, next := regexp.QuoteMeta(from.Version), regexp.QuoteMeta(to.Version)
	w.Start(t, sandbox.OperatorOptions{})
	w.Complete(t, from)
	w.Condition(t, failing, no)
	operators := strings.Count(w.OC(t, "get", "clusteroperators", "-o", "name"), "\n")
	if operators < 30 {
		t.Fatalf("there are %d ClusterOperators", operators)
	}
	matches(t, w.OC(t, "get", "clusterversion"), `^version +`+old+` +True +False +\S+ +Cluster version is `+old+`$`, 1)
	matches(t, w.OC(t, "get", "clusteroperators"), ` `+old+` +True +False +False`, operators)
	contains(t, w.upgrade(t), "Cluster version is "+from.Version)
	contains(t, w.upgrade(t, "status"), "The cluster is not updating")

	w.patchOpenShift(t)
	planned := w.planOpenShift(t)
	mark := w.Plane.Mark()
	w.Behave(t, "kube-apiserver", standin.StallOperand("kube-apiserver"))
	w.upgrade(t, "--to-image", to.Image, "--allow-explicit-upgrade", "--force")
	w.Condition(t, progressing, yes, "waiting on kube-apiserver (kube-apiserver is at ")
	matches(t, w.OC(t, "get", "clusterversion"), `^version +`+old+` +True +True +\S+ +Working towards `+next+`: \d+ of \d+ done`, 1)
	listed := w.OC(t, "get", "clusteroperators")
	matches(t, listed, `^etcd +`+next+` +True +False`, 1)
	matches(t, listed, `^machine-config +`+old+` +True +False`, 1)
	contains(t, w.upgrade(t), "An upgrade is in progress. Working towards "+to.Version, "waiting on kube-apiserver")
	contains(t, w.upgrade(t, "status"), "Assessment:      Progressing", "Target Version:  "+to.Version+" (from "+from.Version+")", "operators updated")

	// A kill before the inventory is saved costs applies that change nothing, which no plan foresees.
	// The fault suite has those kills.
	w.silent(t, 2500*time.Millisecond)
	testenv.Must(t, w.KillOperator(t.Context()))
	w.Start(t, sandbox.OperatorOptions{Release: to})
	w.event(t, "PayloadLoaded", to.Version)
	w.Leading(t)
	w.Behave(t, "kube-apiserver", standin.Healthy)
	cv := w.Complete(t, to)
	update, err := check.Record(w.Sandbox, from, to, mark)
	testenv.Must(t, errors.Join(err, update.All(), check.History(cv, from, to)))
	t.Logf("the update took %d requests, with a restart", len(update.Log.By(controlplane.Operator).Work()))

	matches(t, w.OC(t, "get", "clusterversion"), `^version +`+next+` +True +False +\S+ +Cluster version is `+next+`$`, 1)
	matches(t, w.OC(t, "get", "clusteroperators"), ` `+old+` `, 0)
	contains(t, w.upgrade(t), "Cluster version is "+to.Version)
	contains(t, w.upgrade(t, "status"), "The cluster is not updating")
	w.Condition(t, failing, no)
	w.silent(t, 4*time.Second)
	w.carriedOut(t, planned, mark)
	w.expect(t, openShiftDNS, ".spec.minReadySeconds", "7")
	w.pruneOpenShift(t, planned)
}

// patchOpenShift gives a stock release a patch and an ignored field, which stay through the update.
func (w *world) patchOpenShift(t *testing.T) {
	t.Helper()
	crd, err := os.ReadFile(filepath.Join(testenv.Root(t), "install", "0000_00_cluster-version-operator_01_updatesettings.crd.yaml"))
	testenv.Must(t, err)
	w.create(t, "an-administrator", doc(crd))
	w.locate(t, updateSettings)
	w.set(t, `ignoredFields: [{target: {kind: Deployment, name: dns-operator}, paths: [spec.replicas]}],
  patches: [{name: quiet-dns, target: {kind: Deployment, name: dns-operator}, patch: {spec: {minReadySeconds: 7}}}]`, yes)
	w.expect(t, openShiftDNS, ".spec.minReadySeconds", "7")
	w.Condition(t, configv1.OperatorUpgradeable, no, `the patch "quiet-dns"`, "the ignored fields of (kind=Deployment name=dns-operator)")
}

const openShiftDNS doc = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: dns-operator, namespace: openshift-dns-operator}}"
