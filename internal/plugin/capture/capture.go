// Package capture turns the ways in which a cluster's objects differ from a release into settings, so that
// installing the release loses none of them. It asks the server with dry runs, and changes nothing.
package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/parameter"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/pinning"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// concurrency bounds the requests in flight.
const concurrency = 8

// Input is a release as a cluster selects it, before any settings.
type Input struct {
	Release           *payload.Release
	Selected, Applied []*payload.Manifest
	Inputs            desiredstate.Inputs
	// Settings are those to start from. Where the live objects differ, those win.
	Settings settings.Customization
	Cluster  *kube.Client
	Images   *pinning.Resolver
}

// Result is the settings, and what their reader should know.
type Result struct {
	Settings settings.Customization
	Warnings []string
}

// capture holds what is known while the settings are worked out.
type capture struct {
	Input
	warnings []string
	declared parameter.Declarations
	objects  []*object
	// guessed has the required parameters that were first read from live objects, defaults and all.
	guessed map[string]json.RawMessage
}

// object is one of the release's that exists.
type object struct {
	write.Object
	live *unstructured.Unstructured
	// wanted is what to write in order to keep it as it is. It is nil for one that is not compared.
	wanted *unstructured.Unstructured
	// ignored are the paths that cannot be kept by a value.
	ignored  []string
	warnings []string
}

// Settings works out the settings.
func Settings(ctx context.Context, in Input) (Result, error) {
	c := &capture{Input: in}
	var err error
	if c.declared, err = parameter.Declared(in.Release); err != nil {
		return Result{}, err
	}
	if err := c.read(ctx); err != nil {
		return Result{}, err
	}
	c.switchOnComponents()
	c.guessRequiredParameters()
	manifests, err := c.customize(c.Settings)
	if err != nil {
		return Result{}, fmt.Errorf("%w; give what the live objects do not tell with --settings", err)
	}
	if err := c.each(ctx, func(ctx context.Context, o *object) error { return c.compare(ctx, o, manifests[o.Manifest.ID]) }); err != nil {
		return Result{}, err
	}
	c.chooseParameters()
	if manifests, err = c.customize(c.Settings); err != nil {
		return Result{}, err
	}
	for _, o := range c.objects {
		if o.wanted != nil {
			c.addPatch(o, manifests[o.Manifest.ID])
		}
		c.addIgnoredFields(o)
		for _, warning := range o.warnings {
			c.warnings = append(c.warnings, o.ID.String()+": "+warning)
		}
	}
	return Result{c.Settings, c.warnings}, nil
}

func (o *object) warn(format string, args ...any) {
	o.warnings = append(o.warnings, fmt.Sprintf(format, args...))
}

func (c *capture) each(ctx context.Context, do func(context.Context, *object) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, o := range c.objects {
		group.Go(func() error {
			if err := do(ctx, o); err != nil {
				return fmt.Errorf("%s: %w", o.Manifest.ID, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// read finds the objects that exist, other than the operator's own.
func (c *capture) read(ctx context.Context) error {
	last := byID(c.Applied)
	for _, m := range c.Applied {
		if last[m.ID] == m && !write.Deletes(m) && !m.FromOperator() && m.ID.GroupKind() != kinds.ClusterOperator {
			c.objects = append(c.objects, &object{Object: write.Object{Manifest: m}})
		}
	}
	err := c.each(ctx, func(ctx context.Context, o *object) (err error) {
		if o.Object, err = write.Locate(ctx, c.Cluster, o.Manifest); meta.IsNoMatchError(err) {
			return nil
		} else if err == nil {
			o.Writer.DryRun = true
			o.live, err = o.Get(ctx)
		}
		return err
	})
	c.objects = slices.DeleteFunc(c.objects, func(o *object) bool { return o.live == nil })
	return err
}

func byID(manifests []*payload.Manifest) map[payload.ID]*payload.Manifest {
	found := map[payload.ID]*payload.Manifest{}
	for _, m := range manifests {
		found[m.ID] = m
	}
	return found
}

// customize returns the manifests that the cluster gets with some settings.
func (c *capture) customize(with settings.Customization) (map[payload.ID]*payload.Manifest, error) {
	result, err := customize.Apply(c.Release, c.Selected, c.Applied, with)
	return byID(result.Applied), err
}

// switchOnComponents switches on those that are off only by default, and that the cluster runs.
func (c *capture) switchOnComponents() {
	components := map[string]bool{}
	for _, o := range c.objects {
		name, _ := o.Manifest.Annotation(names.ComponentAnnotation)
		if slices.Contains(c.declared.Components, parameter.Component{Name: name}) && !kinds.Of(o.ID.GroupKind()).NeverPruned {
			components[name] = true
		}
	}
	maps.Copy(components, c.Settings.Components)
	c.Settings.Components = components
}

// target selects the object alone.
func (o *object) target() settings.Target {
	id := o.Manifest.ID
	return settings.Target{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name}
}

// try keeps changed settings if they fit the release.
func (c *capture) try(change func(*settings.Customization)) error {
	next := c.Settings
	next.Patches, next.IgnoredFields = slices.Clip(next.Patches), slices.Clip(next.IgnoredFields)
	change(&next)
	_, err := c.customize(next)
	if err == nil {
		c.Settings = next
	}
	return err
}

func (c *capture) addIgnoredFields(o *object) {
	paths := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(o.ignored))), func(path string) bool {
		return slices.ContainsFunc(c.Settings.IgnoredFields, func(known settings.IgnoredFields) bool {
			known.Target.Group = cmp.Or(known.Target.Group, o.ID.Group)
			return known.Target == o.target() && slices.Contains(known.Paths, path)
		})
	})
	if len(paths) == 0 {
		return
	}
	if err := c.try(func(s *settings.Customization) {
		s.IgnoredFields = append(s.IgnoredFields, settings.IgnoredFields{Target: o.target(), Paths: paths})
	}); err != nil {
		o.warn("its fields cannot be ignored: %v", err)
	}
}
