// Package metrics turns the operator's view of a cluster into Prometheus metrics.
package metrics

import (
	"cmp"
	"maps"
	"strings"
	"sync/atomic"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Snapshot is what the operator knows at one moment. Nothing in it changes once it is published.
type Snapshot struct {
	// ClusterVersion is nil if there is none.
	ClusterVersion *configv1.ClusterVersion
	Operators      []*configv1.ClusterOperator
	// Release is the one being applied.
	Release ReleaseInfo
	// Applied and Pending count its manifests, and Errors the failed tries to apply one.
	Applied, Pending, Errors int
	// Repairs counts the objects put back after drift, by kind.
	Repairs map[string]int
	// StatusErrors counts the failed writes of the ClusterVersion's status.
	StatusErrors int
	// Update is the record of the install of Release, or of the update to it.
	Update progress.Update
	// UpdateService is the one that overrides spec.upstream, if any.
	UpdateService string
	// UpdatesRetrieved is the time of the last good fetch, or of a change in what is fetched.
	UpdatesRetrieved time.Time
	Installer        Installer
}

// ReleaseInfo is what the metrics say about a release.
type ReleaseInfo struct {
	Version, Image string
	Created        time.Time
	Images         payload.Images
}

// Installer says what installed the cluster.
type Installer struct{ Type, Version, Invoker string }

// Collector exports the latest Snapshot. The zero value has none, and exports nothing.
type Collector struct{ latest atomic.Pointer[published] }

type published struct {
	Snapshot
	transitions map[conditionOf]int
}

type conditionOf struct {
	operator  string
	condition configv1.ClusterStatusConditionType
}

// Publish replaces the snapshot. It is for one goroutine.
func (c *Collector) Publish(s Snapshot) {
	next := &published{Snapshot: s, transitions: map[conditionOf]int{}}
	if last := c.latest.Load(); last != nil {
		maps.Copy(next.transitions, last.transitions)
		countTransitions(next.transitions, last.Operators, s.Operators)
	}
	c.latest.Store(next)
}

// Active reports whether there is a snapshot, which only the leader has.
func (c *Collector) Active() bool { return c.latest.Load() != nil }

// Describe sends nothing, which tells the registry that the series vary.
func (c *Collector) Describe(chan<- *prometheus.Desc) {}

// Collect sends the series of the latest snapshot.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	s := c.latest.Load()
	if s == nil {
		return
	}
	w := writer{out: out, sent: map[string]bool{}}
	w.clusterVersion(s.Snapshot)
	w.work(s.Snapshot, time.Now())
	w.operators(s.Snapshot)
	transitions := w.gauge("cluster_operator_condition_transitions", "Changes in a condition's status that this process has seen.", "name", "condition")
	for key, n := range s.transitions {
		transitions(float64(n), key.operator, string(key.condition))
	}
	w.gauge("cluster_installer", "What installed the cluster.", "type", "version", "invoker")(1, s.Installer.Type, s.Installer.Version, s.Installer.Invoker)
}

// work writes the series about applying the release.
func (w writer) work(s Snapshot, now time.Time) {
	version := s.Release.Version
	manifests := w.gauge("cluster_version_payload", "Manifests of the release that are applied or pending.", "version", "type")
	manifests(float64(s.Applied), version, "applied")
	manifests(float64(s.Pending), version, "pending")
	w.gauge("cluster_operator_payload_errors", "Failed tries to apply a manifest of the release.", "version")(float64(s.Errors), version)
	repairs := w.family(prometheus.CounterValue, "cluster_version_drift_repairs_total", "Objects put back after someone changed or deleted them.", "kind")
	for kind, n := range s.Repairs {
		repairs(float64(n), kind)
	}
	levels := w.gauge("cluster_version_run_level_duration_seconds", "Time that the latest update has spent in a run level.", "version", "level")
	if s.Update.Mode == order.Update { // An install does not go level by level.
		for level, took := range levelDurations(s.Update.Groups, now) {
			levels(took.Seconds(), version, level)
		}
	}
	w.family(prometheus.CounterValue, "cluster_version_status_write_errors_total", "Failed writes of the ClusterVersion's status.")(float64(s.StatusErrors))
}

// levelDurations adds up the stages of each run level. A stage lasts as long as its slowest group.
func levelDurations(groups []progress.Group, now time.Time) map[string]time.Duration {
	type stage struct {
		index int
		level string
	}
	stages := map[stage]time.Duration{}
	for _, g := range groups {
		if key := (stage{g.Stage, g.Level}); !g.Started.IsZero() {
			stages[key] = max(stages[key], cmp.Or(g.Finished, now).Sub(g.Started))
		}
	}
	levels := map[string]time.Duration{}
	for key, took := range stages {
		levels[key.level] += took
	}
	return levels
}

// writer sends the series of one scrape.
type writer struct {
	out  chan<- prometheus.Metric
	sent map[string]bool
}

// series sends one value with its labels' values.
type series func(value float64, labels ...string)

func (w writer) gauge(name, help string, labels ...string) series {
	return w.family(prometheus.GaugeValue, name, help, labels...)
}

// family drops a repeated series: one operator that lists a condition twice must not fail the scrape.
func (w writer) family(kind prometheus.ValueType, name, help string, labels ...string) series {
	desc := prometheus.NewDesc(name, help, labels, nil)
	return func(value float64, values ...string) {
		key := name + "\xff" + strings.Join(values, "\xff")
		if metric, err := prometheus.NewConstMetric(desc, kind, value, values...); err == nil && !w.sent[key] {
			w.sent[key] = true
			w.out <- metric
		}
	}
}

// unix gives 0 for the zero time.
func unix(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.Unix())
}

func oneIf(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
