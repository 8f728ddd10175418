// Package order arranges a release's manifests into the stages, groups and steps of a rollout.
// It is pure.
package order

import (
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Mode is why a release is being applied.
type Mode string

const (
	// Install runs all components at once, because they depend on each other in circles.
	Install Mode = "Install"
	// Update runs one run level after another.
	Update Mode = "Update"
	// Reconcile keeps a release that is complete in place. No step waits for another.
	Reconcile Mode = "Reconcile"
)

// Role is what a step does with its manifest.
type Role int

const (
	// Enforce writes or deletes the object, and waits for it as its kind requires.
	Enforce Role = iota
	// Precreate creates a ClusterOperator as its group starts, so that it is seen to be awaited.
	Precreate
	// Shadowed is for an object that a later manifest gives again. The later one is enforced.
	Shadowed
	// Report keeps the conditions of a reported ClusterOperator live until an update reaches it.
	Report
	// Restore looks after an object while a change to a complete release has yet to reach it.
	Restore
	// Sweep removes what an interrupted rollout has left behind. It comes last, and borrows the last manifest.
	Sweep
)

// Counts reports whether a step stands for its manifest, as exactly one does.
func (r Role) Counts() bool { return r == Enforce || r == Shadowed }

// Reported reports whether a manifest is a ClusterOperator whose status is written for it.
func Reported(m *payload.Manifest) bool {
	value, _ := m.Annotation(names.ReportAnnotation)
	return value == "true" && m.ID.GroupKind() == kinds.ClusterOperator
}

// Step is the work on one manifest.
type Step struct {
	Manifest *payload.Manifest
	Role     Role
}

// Group is a run of adjacent manifests of one run level and component. Its steps run in turn.
type Group struct {
	// Level and Component are empty for a file whose name gives none.
	Level, Component string
	Steps            []Step
}

// Stage is a set of groups that run side by side, once every earlier stage is done.
type Stage []Group

// Arrange orders manifests for a mode. A Job has a stage to itself. In an update, a change of run
// level starts a stage too, and a manifest with no run level has its own.
func Arrange(manifests []*payload.Manifest, mode Mode) []Stage {
	last := make(map[payload.ID]*payload.Manifest, len(manifests))
	for _, m := range manifests {
		last[m.ID] = m
	}
	var stages []Stage
	var previous *Group
	afterBarrier := false
	for _, m := range manifests {
		level, component := m.RunLevel()
		barrier := mode != Reconcile && m.ID.GroupKind() == kinds.Job || mode == Update && level == ""
		if previous == nil || barrier || afterBarrier || mode == Update && level != previous.Level {
			stages, previous = append(stages, nil), nil
		}
		stage := &stages[len(stages)-1]
		if previous == nil || level == "" || level != previous.Level || component != previous.Component {
			*stage = append(*stage, Group{Level: level, Component: component})
			previous = &(*stage)[len(*stage)-1]
		}
		step := Step{Manifest: m}
		if last[m.ID] != m {
			step.Role = Shadowed
		}
		previous.Steps = append(previous.Steps, step)
		if mode != Reconcile && m.ID.GroupKind() == kinds.ClusterOperator && len(previous.Steps) > 1 {
			previous.Steps = append([]Step{{Manifest: m, Role: Precreate}}, previous.Steps...)
		}
		if first := &stages[0][0]; mode == Update && step.Role == Enforce && Reported(m) {
			first.Steps = append([]Step{{Manifest: m, Role: Report}}, first.Steps...)
		}
		afterBarrier = barrier
	}
	if previous != nil {
		previous.Steps = append(previous.Steps, Step{Manifest: manifests[len(manifests)-1], Role: Sweep})
	}
	return stages
}
