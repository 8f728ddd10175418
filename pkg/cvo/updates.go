package cvo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/precondition/upgradeable"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates/risk"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func (l *loop) newFinder(ctx context.Context) *updates.Finder {
	options := l.config.Prometheus
	prometheus := &risk.Prometheus{URL: l.config.prometheusURL, CAFile: options.CABundleFile, TokenFile: options.TokenFile}
	if options.Service != "" {
		prometheus.Address = func(ctx context.Context) (string, error) {
			service, err := l.client.Core.Services(options.Namespace).Get(ctx, options.Service, metav1.GetOptions{})
			if err != nil {
				return "", err
			}
			if ip := service.Spec.ClusterIP; ip != "" && ip != corev1.ClusterIPNone {
				return ip, nil
			}
			return "", errors.New("service " + options.Namespace + "/" + options.Service + " has no cluster IP")
		}
	}
	return updates.New(ctx, updates.Options{Interval: l.config.UpdateCheckInterval, Files: l.config.files, Prometheus: prometheus, Hosted: l.config.HyperShift}, l.enqueue)
}

// find looks up the updates from the release that runs.
func (l *loop) find(p *pass, r *running, blockers []upgradeable.Blocker) {
	if p.found = nil; r == nil || !p.reach.Known {
		return
	}
	spec := p.Version.Spec
	query := graph.Query{
		Services: graph.SplitServices(cmp.Or(l.config.UpdateService, string(spec.Upstream))),
		Channel:  spec.Channel, Version: r.Release.Version, Architecture: runtime.GOARCH,
	}
	if len(query.Services) == 0 && p.IsOpenShift(r.Selection) {
		query.Services = []string{graph.DefaultService}
	}
	if request.ValidClusterID(spec.ClusterID) {
		query.ClusterID = string(spec.ClusterID)
	}
	query.Migrating = !r.Release.MultiArch && spec.DesiredUpdate != nil && spec.DesiredUpdate.Architecture == configv1.ClusterVersionArchitectureMulti
	if r.Release.MultiArch || query.Migrating {
		query.Architecture = graph.Multi
	}
	p.found = l.finder.Find(updates.Input{Version: p.Version, Query: query, Pull: p.reach.Pull, Gated: p.gated, Blockers: blockers}, p.now)
}

// desired describes a release for status, with what the update service adds to it.
func (p *pass) desired(release *payload.Release) configv1.Release {
	desired := configv1.Release{Version: release.Version, Image: release.Image, URL: configv1.URL(release.URL), Channels: release.Channels}
	if release.MultiArch {
		desired.Architecture = configv1.ClusterVersionArchitectureMulti
	}
	known := p.Version.Status.Desired
	if p.found != nil {
		known = p.found.Updates.Current
	}
	if digest := pull.Digest(release.Image); known.Image == release.Image || digest != "" && pull.Digest(known.Image) == digest {
		desired.URL, desired.Architecture = cmp.Or(desired.URL, known.URL), cmp.Or(desired.Architecture, known.Architecture)
		if len(desired.Channels) == 0 {
			desired.Channels = known.Channels
		}
	}
	return desired
}

// autoUpdate asks for the newest recommended update, as an administrator would.
func (l *loop) autoUpdate(ctx context.Context, p *pass) error {
	if !l.config.AutoUpdate && !p.Settings.AutoUpdate || p.Settings.Paused || p.found == nil || !l.running.report().Settled {
		return nil
	}
	release, ok := request.Automatic(p.Version)
	if !ok {
		return nil
	}
	var patch struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			DesiredUpdate configv1.Update `json:"desiredUpdate"`
		} `json:"spec"`
	}
	patch.Metadata.ResourceVersion = p.Version.ResourceVersion
	patch.Spec.DesiredUpdate = configv1.Update{Version: release.Version, Image: release.Image}
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	stored, err := l.client.Dynamic.Resource(clusterconfig.Resource("clusterversions")).Patch(ctx, l.config.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: names.FieldManager})
	if err != nil {
		return fmt.Errorf("asking for the update to %s: %w", release.Version, err)
	}
	l.cluster.Version.Observe(stored)
	l.events.normal("AutomaticUpdate", "Asked for the newest recommended update, "+accept.Describe(request.Target{Version: release.Version, Image: release.Image}))
	l.enqueue()
	return nil
}

// saveSignatures keeps an accepted release's signatures in the cluster, so that going back to it
// needs no store. Failing to is no reason to hold the update up.
func (l *loop) saveSignatures(ctx context.Context, p *pass, fetched accept.Fetched) {
	if len(fetched.Signatures) == 0 {
		return
	}
	saved := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: signature.Namespace, Name: signature.SavedName, Labels: map[string]string{signature.Label: ""}}}
	if i := slices.IndexFunc(p.reach.Signatures, func(c *corev1.ConfigMap) bool { return c.Name == signature.SavedName }); i >= 0 {
		saved = p.reach.Signatures[i].DeepCopy()
	}
	data := signature.Save(saved.BinaryData, pull.Digest(fetched.Release.Image), fetched.Signatures)
	if maps.EqualFunc(data, saved.BinaryData, slices.Equal) {
		return
	}
	saved.BinaryData = data
	l.background.Go(func() {
		// An update soon replaces this process, so the write outlasts a shutdown.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
		defer cancel()
		var err error
		if client := l.client.Core.ConfigMaps(signature.Namespace); saved.ResourceVersion == "" {
			_, err = client.Create(ctx, saved, metav1.CreateOptions{FieldManager: names.FieldManager})
		} else {
			_, err = client.Update(ctx, saved, metav1.UpdateOptions{FieldManager: names.FieldManager})
		}
		if err != nil && !apierrors.IsNotFound(err) {
			klog.FromContext(ctx).Error(err, "Cannot save the release's signatures", "configmap", klog.KObj(saved))
		}
	})
}
