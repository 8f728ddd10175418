package installer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/livestate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/write"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/accept"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Options hold what an installation adds to the release. Empty ones change nothing.
type Options struct {
	Channel, Upstream string
	// Capabilities count only for a new ClusterVersion.
	Capabilities *configv1.ClusterVersionCapabilitiesSpec
	// PullSecret is in the .dockerconfigjson format.
	PullSecret []byte
}

// ErrSuperseded says that the release was installed, and the cluster has been updated since.
var ErrSuperseded = errors.New("the cluster has been updated since this release was installed")

// Install creates what the operator of a release needs in order to start, and the ClusterVersion.
// The release must have been loaded for payload.KubernetesProfile.
func (c *Cluster) Install(ctx context.Context, release *payload.Release, options Options) error {
	first, deployment, err := bootstrapManifests(release)
	if err != nil {
		return err
	}
	if err := accept.CheckNotEmpty(release, release.Select(payload.Filter{Profile: payload.KubernetesProfile}), payload.KubernetesProfile, true); err != nil {
		return err
	}
	state, err := c.survey(ctx)
	if errors.Is(err, errOpenShift) {
		return fmt.Errorf("%w, which has an operator already: update it to a release that holds this one", err)
	} else if err != nil {
		return err
	}
	if err := mayInstall(state, release.Image); err != nil {
		return err
	}
	for _, m := range first {
		if err := c.apply(ctx, m); err != nil {
			return err
		}
	}
	if err := c.ensureServingCert(ctx); err != nil {
		return fmt.Errorf("creating Secret %s/%s: %w", namespace, names.ServingCertSecret, err)
	}
	if err := c.savePullSecret(ctx, options.PullSecret); err != nil {
		return fmt.Errorf("saving the pull secret: %w", err)
	}
	if err := c.ensureClusterVersion(ctx, state.ClusterVersion != nil, options); err != nil {
		return fmt.Errorf("writing the ClusterVersion: %w", err)
	}
	return c.apply(ctx, deployment)
}

// bootstrapManifests returns the operator's own objects of run level 00, and its Deployment apart.
func bootstrapManifests(release *payload.Release) (first []*payload.Manifest, deployment *payload.Manifest, err error) {
	for _, m := range release.Select(payload.Filter{Profile: payload.KubernetesProfile}) {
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
		return nil, nil, fmt.Errorf("release %s holds no operator for plain Kubernetes: rebuild it with `kubectl cvo release new --from-release`", release.Version)
	}
	return first, deployment, nil
}

// mayInstall refuses whatever would be an update without its checks.
func mayInstall(s State, image string) error {
	history := s.history()
	known := slices.ContainsFunc(history, func(h configv1.UpdateHistory) bool { return h.Image == image })
	installed := slices.ContainsFunc(history, func(h configv1.UpdateHistory) bool { return h.State == configv1.CompletedUpdate })
	switch {
	case !installed && !known:
		return nil // A first attempt that never finished may be corrected.
	case history[0].Image == image:
		return nil
	case s.Deployment == nil:
		return fmt.Errorf("this cluster is at release %s: install %s again, and then update", text.Line(history[0].Version, 100), text.Line(history[0].Image, 400))
	case installed && known:
		return fmt.Errorf("%w, to %s", ErrSuperseded, text.Line(history[0].Version, 100))
	}
	return fmt.Errorf("this cluster is at release %s already; to move it to another, request an update", text.Line(history[0].Version, 100))
}

// apply writes an object as the operator will, so that the operator finds nothing to change.
func (c *Cluster) apply(ctx context.Context, m *payload.Manifest) error {
	err := onceServed(ctx, func() error {
		return retry.RetryOnConflict(retry.DefaultBackoff, func() error { return c.tryApply(ctx, m) })
	})
	if err != nil {
		return fmt.Errorf("writing %s: %w", m.ID, err)
	}
	return nil
}

func (c *Cluster) tryApply(ctx context.Context, m *payload.Manifest) error {
	object, err := write.Locate(ctx, c.objects, m)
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
		fmt.Fprintf(c.out, "Created %s\n", m.ID)
	case written.Recreated || before.GetGeneration() != written.Object.GetGeneration():
		fmt.Fprintf(c.out, "Changed %s\n", m.ID)
	}
	return err
}

// onceServed repeats a write for as long as a new CRD may take to be served.
func onceServed(ctx context.Context, try func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, 30*time.Second, true, func(context.Context) (bool, error) {
		last = try()
		return !meta.IsNoMatchError(last) && !apierrors.IsNotFound(last), nil
	})
	if last != nil {
		return last
	}
	return err
}

func (c *Cluster) ensureClusterVersion(ctx context.Context, exists bool, options Options) error {
	client := c.config.ClusterVersions()
	if exists {
		if options.Channel == "" && options.Upstream == "" {
			return nil
		}
		type spec struct {
			Channel  string `json:"channel,omitempty"`
			Upstream string `json:"upstream,omitempty"`
		}
		patch, err := json.Marshal(map[string]spec{"spec": {options.Channel, options.Upstream}})
		if err == nil {
			_, err = client.Patch(ctx, clusterVersion, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
		}
		if err == nil && options.Channel != "" {
			fmt.Fprintf(c.out, "Set the cluster's channel to %q\n", options.Channel)
		}
		if err == nil && options.Upstream != "" {
			fmt.Fprintln(c.out, "Set the cluster's update service to that of --upstream") // The URL may hold a password.
		}
		return err
	}
	return onceServed(ctx, func() error {
		_, err := client.Create(ctx, &configv1.ClusterVersion{ObjectMeta: metav1.ObjectMeta{Name: clusterVersion}, Spec: configv1.ClusterVersionSpec{
			ClusterID: configv1.ClusterID(uuid.NewUUID()), Channel: options.Channel, Upstream: configv1.URL(options.Upstream), Capabilities: options.Capabilities,
		}}, metav1.CreateOptions{FieldManager: fieldManager})
		if err == nil {
			fmt.Fprintf(c.out, "Created clusterversion %q\n", clusterVersion)
		}
		return err
	})
}
