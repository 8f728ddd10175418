package node

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

// TestUpdates takes one cluster through a sequence of releases. Each stage starts from a complete
// release and ends with one, so -run can pick any of them.
func TestUpdates(t *testing.T) {
	t.Parallel()
	p := newPlatform(t)
	for component, describe := range map[string]func(app) runtime.Object{
		"api": server, "web": server, "mail": server, "worker": worker,
		"database": database, "cache": partitioned, "search": withScratchSpace(serve), "agent": agent, "logs": logShipper,
	} {
		p.set(t, component, describe)
	}
	for _, stage := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"an install whose Job fails", p.installWithFailingJob},
		{"a Job that fails", p.failingJob},
		{"pods that crash or are slow", p.crashingAndSlowPods},
		{"pods that never start", p.podsThatNeverStart},
		{"a successor that crashes", p.crashingSuccessor},
		{"a successor that cannot be pulled", p.unpullableSuccessor},
		{"disruptions in an update", p.disruptedUpdate},
		{"disruptions of a complete release", p.disruptedCompleteRelease},
		{"the operator is killed", p.killedOperator},
		{"a crash loop in a complete release", p.crashLoopInCompleteRelease},
		{"a dead node", p.deadNode},
	} {
		passed := t.Run(stage.name, func(t *testing.T) {
			p.describeOnFailure(t)
			stage.run(t)
		})
		if !passed {
			return
		}
		if p.built == 0 { // The first stage was left out.
			r := p.build(t)
			p.install(t, r)
			p.awaitCompleted(t, r)
		}
	}
}

// These are the components in good health.

func server(a app) runtime.Object      { return a.deployment(1, a.probed(serve)) }
func worker(a app) runtime.Object      { return a.deployment(1, a.unprobed("exec sleep inf")) }
func database(a app) runtime.Object    { return a.statefulSet(2, 0, a.probed(serve)) }
func partitioned(a app) runtime.Object { return a.statefulSet(3, 2, a.probed(serve)) }
