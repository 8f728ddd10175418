package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/operatorstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/step"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/clusteroperator"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// checkWorkloads finds the ClusterOperators that the update would wait for, however well its own writes go.
func (p *planner) checkWorkloads(ctx context.Context, operators []configv1.ClusterOperator, earlier payload.Images) {
	release := step.Manifests{Release: p.target.Release, Selected: p.selection.Selected, Applied: p.selection.Applied, Earlier: earlier, Overrides: p.snapshot.Version.Spec.Overrides}
	for _, m := range release.Applied {
		var wanted, live configv1.ClusterOperator
		if m.ID.GroupKind() != kinds.ClusterOperator || json.Unmarshal(m.JSON(), &wanted) != nil {
			continue
		}
		if i := slices.IndexFunc(operators, func(co configv1.ClusterOperator) bool { return co.Name == m.ID.Name }); i >= 0 {
			live = operators[i]
		}
		switch behind := len(clusteroperator.Judge(m.ID.Name, wanted.Status.Versions, live.Status).Behind) > 0; {
		case order.Reported(m) && !p.upstreamFinishes():
			p.checkReported(ctx, release, wanted, live.Status)
		case order.Reported(m) && behind:
			p.plan.Checks = append(p.plan.Checks, Check{Name: "Operands", Verdict: Fails, Message: m.ID.Name + " is a reported ClusterOperator, which upstream's operator never writes and would wait on for ever"})
		case behind:
			p.checkOverrides(release, m)
		}
	}
}

// checkOverrides finds overrides that keep a ClusterOperator from reporting its new version. Which
// workload of its component writes the status is not known, so it surely fails only if all are unmanaged.
func (p *planner) checkOverrides(release step.Manifests, operator *payload.Manifest) {
	_, component := operator.RunLevel()
	verdict, exemption := Fails, ""
	for _, m := range release.Selected {
		if _, other := m.RunLevel(); other != component || kinds.Of(m.ID.GroupKind()).WorkloadResource == "" || write.Deletes(m) {
			continue
		}
		if m.Unmanaged(release.Overrides) {
			exemption = release.Exemption(m)
		} else {
			verdict = Unchecked
		}
	}
	if exemption != "" {
		p.plan.Checks = append(p.plan.Checks, Check{Name: "Operands", Verdict: verdict, Message: operator.ID.Name + " must report a new version, but " + exemption})
	}
}

// checkReported decides the status that a reported operator would have once its workloads are written.
func (p *planner) checkReported(ctx context.Context, release step.Manifests, wanted configv1.ClusterOperator, live configv1.ClusterOperatorStatus) {
	in := operatorstatus.Input{Manifest: wanted.Status, Live: live, Reached: true, Images: release.Images, Earlier: release.Earlier, Now: time.Now()}
	var waits []operatorstatus.Workload
	for _, id := range operand.Workloads(wanted.Status.RelatedObjects) {
		w, err := p.predict(ctx, release, id)
		if err != nil {
			p.warn("How %s is doing cannot be told: %s", id, apply.Classify(err, nil).Message)
			return
		}
		if w.Exempt != "" && (w.Health == nil && !p.writes(id, Create) || w.Health != nil && w.Health.Wanted == 0 && !w.Health.Available && !w.Stopped) {
			p.plan.Checks = append(p.plan.Checks, Check{Name: "Operands", Verdict: Fails, Message: fmt.Sprintf("%s: %s has no pods: %s", wanted.Name, id, w.Exempt)})
			return
		}
		if w.Health == nil {
			continue // Another controller may be about to create it.
		}
		waits = append(waits, w)
		rolledOut := *w.Health
		rolledOut.Behind, rolledOut.Failure, rolledOut.Available = "", "", true
		w.Health, w.Pods = &rolledOut, workload.Survey{}
		in.Workloads = append(in.Workloads, w)
	}
	if outcome := operatorstatus.Decide(in); outcome.Exempt != "" {
		p.plan.Checks = append(p.plan.Checks, Check{Name: "Operands", Verdict: Fails, Message: wanted.Name + ": " + outcome.Pending})
	}
	in.Reached, in.Workloads = false, waits
	if pending := operatorstatus.Decide(in).Pending; pending != "" {
		p.warn("As things stand, the %s would wait for %s: %s", p.plan.Purpose.Noun(), wanted.Name, pending)
	}
}

// predict returns a workload as the update would leave it. New pods are taken to start, unless their node is in trouble.
func (p *planner) predict(ctx context.Context, release step.Manifests, id payload.ID) (operatorstatus.Workload, error) {
	w, err := release.Planned(id)
	if err != nil {
		return w, err
	}
	live, err := p.readWorkload(ctx, id)
	if err != nil {
		return w, err
	}
	if live != nil {
		w.Health = live.Health
	}
	if live != nil && live.Stopped && !w.Stopped {
		// One that the update writes is either scaled up, or left to its autoscaler.
		if w.Stopped = w.Exempt == ""; !w.Stopped {
			w.Stopped, err = livestate.ReadAutoscaled(ctx, p.cluster.Client, id)
			return w, err
		}
	}
	if w.Health != nil && w.Health.Behind != "" {
		if w.Pods, err = livestate.ReadSurvey(ctx, p.cluster.Client, id, live); err != nil {
			return w, err
		}
	}
	if !slices.ContainsFunc(p.plan.Objects, func(o Object) bool {
		return o.ID() == id && (o.Action == Create || touches(o.Fields, "spec.template"))
	}) {
		return w, nil
	}
	next := &workload.Health{Available: true, Images: w.Planned}
	if w.Health != nil && w.Health.DaemonSet != nil && w.Pods.Trouble == "" && w.Pods.Waiting != "" {
		next.Behind = "every node's pod must be replaced"
	} else {
		w.Pods = workload.Survey{}
	}
	w.Health = next
	return w, nil
}

func (p *planner) writes(id payload.ID, action Action) bool {
	return slices.ContainsFunc(p.plan.Objects, func(o Object) bool { return o.ID() == id && o.Action == action })
}

// readWorkload returns a live workload, or nil. It reads only one that the dry runs have not.
func (p *planner) readWorkload(ctx context.Context, id payload.ID) (*livestate.Summary, error) {
	if live, read := p.summaries.Load(id); read {
		return live.(*livestate.Summary), nil
	}
	live, err := apply.Writer{Client: p.cluster.Client.In(livestate.WorkloadResource(id), id.Namespace)}.Get(ctx, id.Name)
	if live == nil || err != nil {
		return nil, err
	}
	return livestate.Summarize(live), nil
}
