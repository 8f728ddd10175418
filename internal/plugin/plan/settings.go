package plan

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/settingsfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// inForce returns the cluster's release as its settings have made it.
func (p *planner) inForce(release *accept.Selected) *accept.Selected {
	if p.installed.Runner == Upstream {
		return release
	}
	if customized := p.selector.InForce(release, p.record, time.Now()); customized != nil {
		return customized
	} else if customized, err := p.selector.Customize(release, p.storedSettings.At(time.Now())); err == nil {
		return customized
	}
	return release
}

// customize applies the settings to the target. If they do not fit it, no object can be planned.
func (p *planner) customize(context.Context) error {
	with := p.snapshot.Settings.At(time.Now())
	if p.plan.Operator == (Handover{Upstream, Upstream}) {
		if p.Settings != nil {
			p.warn("Upstream's operator ignores %s, so %s has no effect.", settings.Kind, p.Settings.Name)
		}
		return nil
	}
	unread := p.Settings == nil && slices.Contains(p.forbidden, settings.Resource().GroupResource())
	if unread {
		with = p.currentSelection.Settings
		p.warn("You may not read %s, so the plan may lack the cluster's parameters and patches; give a copy with --settings.", settings.Kind)
	}
	customized, err := p.selector.Customize(p.plainSelection, with)
	if err == nil && p.Settings != nil && p.installing() {
		err = p.Settings.CheckKnown(p.target.Version, p.selection.Selected)
	}
	if err != nil {
		p.plan.noteSettings(p.Settings, with, customize.Result{}, customize.Result{}, err)
		if unread {
			p.plan.Checks[len(p.plan.Checks)-1].Verdict = Unchecked
		}
		return nil
	}
	before := p.currentSelection.Customization
	p.plan.noteSettings(p.Settings, with, before, customized.Customization, nil)
	if overrides := len(with.Patches)+len(with.IgnoredFields) > 0; p.upstreamFinishes() && !with.IsZero() {
		p.warn("The release brings upstream's operator, which ignores %s and undoes what they change.", settings.Kind)
		return nil
	} else if overrides && p.Settings != nil && p.snapshot.IsOpenShift(p.selection.Selection) {
		p.warn("On OpenShift, patches and ignored fields make Upgradeable False.")
	}
	p.selection = customized
	return nil
}

// noteSettings adds the check of the settings, and what they switch. err says why they do not fit the target.
func (p *Plan) noteSettings(file *settingsfile.File, with settings.Customization, before, after customize.Result, err error) {
	if p.unplanned = err != nil; p.unplanned {
		p.Checks = append(p.Checks, Check{Name: "Settings", Verdict: Fails, Message: misfit(file, err)})
		return
	} else if file != nil || !with.IsZero() {
		p.Checks = append(p.Checks, Check{Name: "Settings", Verdict: Passes})
	}
	for _, c := range after.Components {
		i := slices.IndexFunc(before.Components, func(old customize.Component) bool { return old.Name == c.Name })
		if i < 0 || before.Components[i].Enabled != c.Enabled {
			p.Components = append(p.Components, Component{c.Name, c.Enabled})
		}
	}
	for _, c := range before.Components {
		stillOptional := slices.ContainsFunc(after.Components, func(next customize.Component) bool { return next.Name == c.Name })
		if !c.Enabled && !stillOptional && slices.ContainsFunc(after.Applied, func(m *payload.Manifest) bool { return customize.ComponentOf(m) == c.Name }) {
			p.Components = append(p.Components, Component{c.Name, true})
		}
	}
	if len(after.Undeclared) > 0 {
		p.Warnings = append(p.Warnings, "These settings have no effect, as the release does not declare them: "+strings.Join(after.Undeclared, ", ")+".")
	}
}

// misfit says why settings do not fit, and where they are from or how to give others.
func misfit(file *settingsfile.File, err error) string {
	if file != nil {
		return "with " + file.Name + ": " + err.Error()
	}
	return err.Error() + "; --settings FILE gives settings to plan with"
}
