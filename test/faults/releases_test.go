package faults

import (
	"fmt"
	"maps"
	"testing"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// platform is the samples' namespace.
const platform = "sample-platform"

// The objects that troubles befall. The first three are added to the samples.
var (
	backfill   = release.ID{Group: "batch", Kind: "Job", Namespace: platform, Name: "backfill"}
	queueAPI   = release.ID{Group: "apps", Kind: "Deployment", Namespace: platform, Name: "queue-api"}
	queueStore = release.ID{Group: "apps", Kind: "StatefulSet", Namespace: platform, Name: "queue-store"}

	migration       = release.ID{Group: "batch", Kind: "Job", Namespace: platform, Name: "migrate-schema"}
	dnsOperator     = release.ID{Group: "apps", Kind: "Deployment", Namespace: platform, Name: "dns-operator"}
	consoleOperator = release.ID{Group: "apps", Kind: "Deployment", Namespace: platform, Name: "console-operator"}
	logCollector    = release.ID{Group: "apps", Kind: "DaemonSet", Namespace: platform, Name: "log-collector"}
	releaseNote     = release.ID{Kind: "ConfigMap", Namespace: platform, Name: "release"}
	settings        = release.ID{Kind: "ConfigMap", Namespace: platform, Name: "settings"}
	dashboard       = release.ID{Kind: "ConfigMap", Namespace: platform, Name: "dashboard"}
	gatewayService  = release.ID{Kind: "Service", Namespace: platform, Name: "gateway"}
	gateway         = release.ID{Group: "sample.example.com", Kind: "Gateway", Namespace: platform, Name: "default"}
)

const included = "include.release.openshift.io/" + release.Profile + `: "true"`

// backfillFile is a Job that is tried once, and that the cluster deletes as soon as it has ended.
const backfillFile = `apiVersion: batch/v1
kind: Job
metadata: {name: backfill, namespace: sample-platform, annotations: {` + included + `}}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: backfill, image: "registry.example.com/sample/backfill:%[1]s"}]
`

// These Jobs say when they run. Both samples have undo, and only a reversible one has smokeTest.
var (
	undo      = release.ID{Group: "batch", Kind: "Job", Namespace: platform, Name: "undo"}
	smokeTest = release.ID{Group: "batch", Kind: "Job", Namespace: platform, Name: "smoke"}
)

const annotatedJobFile = `apiVersion: batch/v1
kind: Job
metadata: {name: %s, namespace: sample-platform, annotations: {cvo.openshift.io/run: %s, ` + included + `}}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "registry.example.com/sample/%[1]s:1"}]
`

// queueFile is a reported ClusterOperator over a workload with no readiness probe, and one with.
const queueFile = `apiVersion: apps/v1
kind: Deployment
metadata: {name: queue-api, namespace: sample-platform, annotations: {` + included + `}}
spec:
  selector: {matchLabels: {app: queue-api}}
  template:
    metadata: {labels: {app: queue-api}}
    spec:
      containers: [{name: api, image: "registry.example.com/sample/queue-api:%[1]s"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue-store, namespace: sample-platform, annotations: {` + included + `}}
spec:
  replicas: 2
  selector: {matchLabels: {app: queue-store}}
  template:
    metadata: {labels: {app: queue-store}}
    spec:
      containers:
      - name: store
        image: "registry.example.com/sample/queue-store:%[1]s"
        readinessProbe: {tcpSocket: {port: 5672}}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: queue, annotations: {cvo.openshift.io/report: "true", ` + included + `}}
spec: {}
status:
  versions:
  - {name: operator, version: "%[1]s"}
  - {name: api, version: "registry.example.com/sample/queue-api:%[1]s"}
  - {name: store, version: "registry.example.com/sample/queue-store:%[1]s"}
  relatedObjects:
  - {group: apps, resource: deployments, namespace: sample-platform, name: queue-api}
  - {group: apps, resource: statefulsets, namespace: sample-platform, name: queue-store}
`

// samples returns the first two samples as they are.
func samples(_ *testing.T, c *sandboxtest.Cluster) (from, to *release.Release) {
	return c.Releases[0], c.Releases[1]
}

// extendedSamples returns the first two samples, signed, with the Jobs undo and backfill, and the component queue.
func extendedSamples(t *testing.T, c *sandboxtest.Cluster) (from, to *release.Release) {
	return extended(t, c, c.Releases[0].Version, nil), extended(t, c, c.Releases[1].Version, nil)
}

// extended returns one of those, with more files.
func extended(t *testing.T, c *sandboxtest.Cluster, version string, more map[string]string) *release.Release {
	files := map[string]string{
		"0000_35_undo_job.yaml":      fmt.Sprintf(annotatedJobFile, undo.Name, "rollback"),
		"0000_40_backfill_job.yaml":  fmt.Sprintf(backfillFile, version),
		"0000_60_queue_objects.yaml": fmt.Sprintf(queueFile, version),
	}
	maps.Copy(files, more)
	r, err := c.AddRelease(t.Context(), c.Variant(t, version, files))
	testenv.Must(t, err)
	testenv.Must(t, c.Updates.Sign(r.Image))
	return r
}
