package plan

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/installation"
	"github.com/clusterversionoperator/cluster-version-operator/internal/inventory"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/objects"
	"github.com/clusterversionoperator/cluster-version-operator/internal/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/ownership"
	"github.com/clusterversionoperator/cluster-version-operator/internal/shape"
	"github.com/clusterversionoperator/cluster-version-operator/internal/step"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// concurrency bounds the requests in flight.
const concurrency = 8

// rehearsal is one step of the update, and what came of trying it.
type rehearsal struct {
	Object
	manifest *payload.Manifest
	// stage, group and index are its place in the update.
	stage, group, index int
	// vacated is set if an earlier step deletes the object.
	vacated bool

	// refusal is set if the server refused it as things stand, and flawed if no server would take it.
	refusal *apply.Refusal
	flawed  bool
	// asked holds the fields that change by the manifest's word, whatever today's schema makes of them.
	asked          []Field
	storedVersions []string
}

// steps lists the steps that stand for an object. Of an object that is given twice, the last counts.
func steps(manifests []*payload.Manifest) []*rehearsal {
	var all []*rehearsal
	deleted := map[payload.ID]bool{}
	for i, stage := range order.Arrange(manifests, order.Update) {
		for j, group := range stage {
			for _, s := range group.Steps {
				if m := s.Manifest; s.Role == order.Enforce || s.Role.Counts() && step.Removes(m) {
					all = append(all, &rehearsal{Object: objectFor(m), manifest: m, stage: i, group: j, index: len(all), vacated: deleted[m.ID]})
					deleted[m.ID] = step.Removes(m)
				}
			}
		}
	}
	return all
}

// precedes reports whether r gets its turn even while other keeps failing.
func (r *rehearsal) precedes(other *rehearsal) bool {
	return r.index < other.index || r.stage == other.stage && r.group != other.group
}

// actor is who the dry runs are sent as. Its user is empty if that is whoever asked for the plan.
type actor struct {
	user   string
	client *kube.Client
}

func (p *planner) impersonate(ctx context.Context, user string) (actor, error) {
	config := rest.CopyConfig(p.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user}
	client, err := kube.New(config)
	if err == nil {
		_, err = installation.Version(ctx, client)
	}
	return actor{user, client}, err
}

// actors returns who writes up to the operator's own Deployment, and who after it. Admission may
// treat them otherwise than it treats an administrator.
func (p *planner) actors(ctx context.Context) (first, successor actor, err error) {
	if p.As != "" {
		if first, err = p.impersonate(ctx, p.As); err != nil {
			err = fmt.Errorf("--as: %w", err)
		}
		return first, first, err
	}
	unchecked := func(format string, args ...any) {
		p.plan.Checks = append(p.plan.Checks, Check{Name: "Identity", Verdict: Unchecked, Message: fmt.Sprintf(format, args...)})
	}
	first = actor{client: p.client}
	if p.installed.User == "" {
		unchecked("the operator has no Deployment, so the dry runs were sent as you; name its user with --as")
		return first, first, nil
	}
	if operator, err := p.impersonate(ctx, p.installed.User); err != nil {
		unchecked("the dry runs were sent as you, and not as the operator: %v", err)
	} else {
		first = operator
	}
	next, shipped := shippedOperator(p.selection.Applied)
	if !shipped || next.User == p.installed.User || first.user == "" {
		return first, first, nil
	}
	if successor, err = p.impersonate(ctx, next.User); err != nil {
		unchecked("the release's operator runs as %s, which has no rights yet; a webhook that admits only listed users must list it", next.User)
		successor = first
	}
	return first, successor, nil
}

// rehearse tries every step, and then judges each refusal by what the steps before it will have done.
func (p *planner) rehearse(ctx context.Context) error {
	first, successor, err := p.actors(ctx)
	if err != nil {
		return err
	}
	p.plan.DryRunAs = first.user
	all, inputs := steps(p.selection.Applied), p.snapshot.Inputs(p.selection)
	own := slices.IndexFunc(all, func(r *rehearsal) bool { return r.manifest.ID == shape.OperatorID })
	group, trying := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, r := range all {
		t := trial{planner: p, rehearsal: r, actor: first, inputs: inputs}
		if own >= 0 && r.index > own {
			t.actor = successor
		}
		group.Go(func() error { return t.run(trying) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	p.checkStoredVersions(all)
	j := newJudge(all, p.target.Images, first.user != "")
	j.admission = &admission{client: p.client}
	for _, r := range all {
		if r.Verdict, r.Message = j.verdict(ctx, r); r.Verdict != Passes && r.asked != nil {
			r.Fields = r.asked
		}
		if r.Action == Adopt && p.plan.Operator.To == Upstream && p.installed.Inventory == nil {
			r.Action = None
		}
		// A deletion that has nothing to delete is not an object of the cluster.
		if r.Action != None || r.Verdict != Passes || !step.Removes(r.manifest) {
			p.plan.add(r.Object)
		}
	}
	return nil
}

// trial is the dry run of one step.
type trial struct {
	*planner
	*rehearsal
	actor  actor
	inputs shape.Inputs
	// live and desired are nil until known.
	live, desired *unstructured.Unstructured
}

// run returns an error only if the cluster is out of reach.
func (t *trial) run(ctx context.Context) error {
	err := t.try(ctx)
	for tries := 0; apierrors.IsConflict(err) && tries < 4; tries++ {
		err = t.try(ctx)
	}
	var network net.Error
	if errors.As(err, &network) && !network.Timeout() || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if err != nil {
		t.refusal = new(apply.Classify(err, t.redactable()))
	}
	return nil
}

// redactable returns an object with every value that a refusal must not quote, old and new.
func (t *trial) redactable() *unstructured.Unstructured {
	data := map[string]any{}
	for i, object := range []*unstructured.Unstructured{t.live, t.desired} {
		if object != nil {
			values, _ := object.Object["data"].(map[string]any)
			for key, value := range values {
				data[fmt.Sprint(i, key)] = value
			}
		}
	}
	object := &unstructured.Unstructured{Object: map[string]any{"data": data}}
	object.SetGroupVersionKind(t.manifest.GVK())
	return object
}

func (t *trial) flaw(err error) error {
	t.flawed = true
	return err
}

func (t *trial) try(ctx context.Context) error {
	if step.Removes(t.manifest) {
		return t.remove(ctx)
	}
	resource, err := t.client.Resource(ctx, t.manifest.GVK())
	if meta.IsNoMatchError(err) {
		return errors.Join(err, t.unserved(ctx))
	} else if err != nil {
		return err
	}
	if err := t.read(ctx, resource); err != nil {
		return err
	}
	var live *objects.Summary
	if t.live != nil {
		if live = objects.Summarize(t.live); live.CRD != nil {
			t.storedVersions = live.CRD.StoredVersions
		}
	}
	var entry inventory.Entry
	known := false
	if t.installed.Inventory != nil && !t.vacated {
		entry, known = t.installed.Inventory.Get(t.ID())
	}
	if createOnly := t.manifest.CreateOnly(); createOnly && live != nil || !createOnly && !step.Due(t.manifest, shape.Digest(t.manifest, t.inputs), entry, live) {
		t.Action = None
		return nil
	}
	if err := t.shape(); err != nil {
		return err
	}
	err = t.write(ctx, resource)
	if err == nil && !known && t.Action == Change && len(t.Fields) == 0 {
		t.Action = Adopt
	}
	return err
}

func (t *trial) read(ctx context.Context, resource kube.Resource) (err error) {
	if !resource.Namespaced {
		t.Namespace = ""
	} else if t.Namespace == "" {
		return t.flaw(errors.New("it has no metadata.namespace, which its kind requires"))
	}
	if !t.vacated {
		t.live, err = apply.Writer{Client: t.client.In(resource, t.Namespace)}.Get(ctx, t.Name)
	}
	return err
}

// shape makes the object to write, and notes what it asks for.
func (t *trial) shape() (err error) {
	if t.Action = Change; t.live == nil {
		t.Action = Create
	}
	if t.desired, err = shape.Object(t.manifest, t.inputs); err != nil {
		return t.flaw(err)
	}
	t.desired.SetNamespace(t.Namespace)
	if t.live == nil {
		t.Fields = diff(nil, t.desired)
	}
	return nil
}

// ask notes the changes that the manifest asks of a live object, for when the server cannot say.
func (t *trial) ask() {
	if t.live != nil {
		merged := ownership.Merge(t.live, t.desired)
		t.asked = diff(t.live, merged)
		t.Restarts = restarts(merged, t.asked)
	}
}

// unserved finds what would be done to an object whose API version is not served. It may exist in another.
func (t *trial) unserved(ctx context.Context) error {
	if resource, err := t.client.AnyVersion(ctx, t.manifest.GVK()); err == nil {
		_ = t.read(ctx, resource) // The version is what the step reports.
	}
	if t.live != nil && t.manifest.CreateOnly() {
		return nil
	}
	if err := t.shape(); err != nil {
		return err
	}
	t.ask()
	return nil
}

func (t *trial) write(ctx context.Context, resource kube.Resource) error {
	t.Warnings = nil
	writer := apply.Writer{Client: t.actor.client.In(resource, t.Namespace), DryRun: true, Warn: func(message string) { t.Warnings = append(t.Warnings, message) }}
	if t.vacated || t.manifest.CreateOnly() {
		// The server finds that the name is taken only after validation and admission have passed.
		if _, err := writer.Create(ctx, t.desired); !apierrors.IsAlreadyExists(err) {
			return err
		}
		return nil
	}
	written, err := writer.Write(ctx, t.desired.DeepCopy(), t.live)
	if err != nil || written.Recreated || len(t.Warnings) > 0 {
		t.ask()
	}
	switch {
	case err != nil:
	case written.Recreated:
		t.Action, t.Fields = Replace, t.asked
	case t.live != nil:
		t.Fields = diff(t.live, written.Object)
		t.Restarts = restarts(written.Object, t.Fields)
	}
	return err
}

func (t *trial) remove(ctx context.Context) error {
	if _, err := t.manifest.Removal(); err != nil {
		return t.flaw(err)
	}
	resource, err := t.client.AnyVersion(ctx, t.manifest.GVK())
	if meta.IsNoMatchError(err) {
		return nil
	} else if err == nil {
		err = t.read(ctx, resource)
	}
	if err != nil || t.live == nil {
		return err
	}
	t.Action = Delete
	_, err = apply.Writer{Client: t.actor.client.In(resource, t.Namespace), DryRun: true}.Delete(ctx, t.Name, "")
	return err
}
