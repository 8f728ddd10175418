package installer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/util/retry"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/cvstatus"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/apply"
	"github.com/clusterversionoperator/cluster-version-operator/internal/plugin/client"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/progress"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/request"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Options hold what an installation adds to the release. Empty ones change nothing.
type Options struct {
	Channel, Upstream string
	// Capabilities count only for a new ClusterVersion.
	Capabilities *configv1.ClusterVersionCapabilitiesSpec
	// PullSecret is in the .dockerconfigjson format.
	PullSecret []byte
	Network    Network
}

// ErrSuperseded says that the release was installed, and the cluster has been updated since.
var ErrSuperseded = errors.New("the cluster has been updated since this release was installed")

// Install creates what the operator of a release needs in order to start, and the ClusterVersion.
// The release must have been loaded for the profile that Profile returns.
func (in Installer) Install(ctx context.Context, release *payload.Release, options Options) error {
	profile, err := in.Profile(ctx, options.Network)
	if err != nil {
		return err
	}
	selected := release.Select(payload.Filter{Profile: profile})
	first, deployment, err := bootstrapManifests(release.Version, selected)
	if err != nil {
		return err
	}
	if err := cmp.Or(accept.CheckNotEmpty(release, selected, profile, true), accept.CheckHostNetwork(release, selected, profile)); err != nil {
		return err
	}
	if err := in.checkKubernetes(ctx); err != nil {
		return err
	}
	if err := in.refuseOpenShift(ctx, "which has an operator already: update it to a release that holds this one"); err != nil {
		return err
	}
	state, err := in.state(ctx)
	if err != nil {
		return err
	}
	if len(state.history()) == 0 {
		// The operator will put a lost history back from its record, if it can read that.
		configMap, err := client.Find[corev1.ConfigMap](ctx, in.Cluster, client.RecordSpec())
		if err != nil {
			return err
		} else if configMap != nil {
			record, _ := progress.Decode(configMap)
			state.recovered = record.RecoverHistory()
		}
	}
	if err := mayInstall(state, release.Image); err != nil {
		return err
	}
	for _, m := range first {
		if err := in.apply(ctx, m); err != nil {
			return err
		}
	}
	if err := in.setNetwork(ctx, profile, options.Network); err != nil {
		return err
	}
	if err := in.ensureServingCert(ctx); err != nil {
		return fmt.Errorf("creating Secret %s/%s: %w", names.Namespace, names.ServingCertSecret, err)
	}
	if err := in.savePullSecret(ctx, options.PullSecret); err != nil {
		return fmt.Errorf("saving the pull secret: %w", err)
	}
	if state.ClusterVersion == nil {
		err = in.createVersion(ctx, options)
	} else {
		err = in.changeVersion(ctx, options)
	}
	if err != nil {
		return err
	}
	return in.apply(ctx, deployment)
}

// bootstrapManifests returns the operator's own objects of run level 00, and its Deployment apart.
func bootstrapManifests(version string, selected []*payload.Manifest) (first []*payload.Manifest, deployment *payload.Manifest, err error) {
	for _, m := range selected {
		level, _ := m.RunLevel()
		if write.Deletes(m) || level != "00" || path.Dir(m.File) != "manifests" {
			continue
		}
		if _, ours := m.Annotation(names.ProfileAnnotationPrefix + payload.KubernetesProfile); m.ID != desiredstate.OperatorID {
			first = append(first, m)
		} else if ours {
			deployment = m
		}
	}
	if deployment == nil {
		return nil, nil, fmt.Errorf("release %s holds no operator for plain Kubernetes: rebuild it with `kubectl cvo release new --from-release`", version)
	}
	return first, deployment, nil
}

// mayInstall allows the cluster's own release, and another one only in place of a first install that
// never finished. Anything else would be an update that skips the signature and the preconditions.
func mayInstall(s State, image string) error {
	history := s.history()
	if len(history) == 0 {
		history = s.recovered
	}
	choice := accept.Choose(history, request.Target{}, request.Target{Image: image}, false)
	wouldMove := choice.Candidate.Image == image
	_, installed := cvstatus.LastCompleted(history)
	switch {
	case choice.Current.Image == image:
		return nil
	case wouldMove && !installed:
		return nil // A first attempt that never finished may be corrected.
	case s.Deployment == nil, s.ClusterVersion == nil:
		return fmt.Errorf("this cluster is at release %s: install %s again, and then update", text.Line(history[0].Version, 100), text.Line(history[0].Image, 400))
	case installed && !wouldMove:
		return fmt.Errorf("%w, to %s", ErrSuperseded, text.Line(history[0].Version, 100))
	}
	return fmt.Errorf("this cluster is at release %s already; to move it to another, request an update", text.Line(history[0].Version, 100))
}

// apply writes an object as the operator will, so that the operator finds nothing to change.
func (in Installer) apply(ctx context.Context, m *payload.Manifest) error {
	err := in.onceServed(ctx, func() error {
		return retry.RetryOnConflict(retry.DefaultBackoff, func() error { return in.tryApply(ctx, m) })
	})
	if err == nil {
		return nil
	}
	if given, _ := m.Object(); given != nil && redact.IsSecret(given.Object) {
		err = errors.New(apply.Classify(err, given).Message)
	}
	return fmt.Errorf("writing %s: %w", m.ID, err)
}

func (in Installer) tryApply(ctx context.Context, m *payload.Manifest) error {
	object, err := write.Locate(ctx, in.Cluster.Client, m)
	if err != nil {
		return err
	}
	desired, err := object.Desired(desiredstate.Inputs{})
	if err != nil {
		return fmt.Errorf("%s: %w", m.File, err)
	}
	before, err := object.Get(ctx)
	if err != nil {
		return err
	}
	// The inventory is the operator's to keep. Without an entry, every enforced object is written.
	facts := write.Facts{Manifest: m, Digest: desiredstate.Digest(m, desiredstate.Inputs{}), Mode: order.Install}
	if before != nil {
		facts.Live = livestate.Summarize(before)
	}
	decision := write.Decide(facts)
	if decision.Action == write.Keep {
		return nil
	}
	written, err := object.Write(ctx, decision, desired, before)
	switch {
	case err != nil:
	case before == nil:
		fmt.Fprintf(in.Out, "Created %s\n", m.ID)
	case written.Recreated || before.GetGeneration() != written.Object.GetGeneration():
		fmt.Fprintf(in.Out, "Changed %s\n", m.ID)
	}
	return err
}

// changeVersion sets those of the channel and the update service that are given.
func (in Installer) changeVersion(ctx context.Context, options Options) error {
	if options.Channel == "" && options.Upstream == "" {
		return nil
	}
	type spec struct {
		Channel  string `json:"channel,omitempty"`
		Upstream string `json:"upstream,omitempty"`
	}
	patch, err := json.Marshal(map[string]spec{"spec": {options.Channel, options.Upstream}})
	if err == nil {
		_, err = in.Cluster.PatchVersion(ctx, patch)
	}
	if err == nil && options.Channel != "" {
		fmt.Fprintf(in.Out, "Set the cluster's channel to %q\n", options.Channel)
	}
	if err == nil && options.Upstream != "" {
		fmt.Fprintln(in.Out, "Set the cluster's update service to that of --upstream") // The URL may hold a password.
	}
	return err
}

func (in Installer) createVersion(ctx context.Context, options Options) error {
	spec := configv1.ClusterVersionSpec{
		ClusterID: configv1.ClusterID(uuid.NewUUID()), Channel: options.Channel, Upstream: configv1.URL(options.Upstream), Capabilities: options.Capabilities,
	}
	if err := in.onceServed(ctx, func() error { return in.Cluster.CreateVersion(ctx, spec) }); err != nil {
		return fmt.Errorf("creating the ClusterVersion: %w", err)
	}
	fmt.Fprintf(in.Out, "Created clusterversion %q\n", names.ClusterVersion)
	return nil
}
