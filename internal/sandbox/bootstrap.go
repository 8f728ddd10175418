package sandbox

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/manifests"
)

const (
	clusterVersionCRD  = "clusterversions.config.openshift.io"
	clusterOperatorCRD = "clusteroperators.config.openshift.io"
	featureGateCRD     = "featuregates.config.openshift.io"

	machineConfigNamespace = "openshift-machine-config-operator"
	machineConfigOperator  = "machine-config-operator"
)

// bootstrap creates what an installer and the rest of OpenShift would, the ClusterVersion last.
func (s *Sandbox) bootstrap(ctx context.Context) error {
	crds, err := s.bootstrapCRDs()
	if err != nil {
		return err
	}
	if err := s.CreateCRDs(ctx, crds...); err != nil {
		return err
	}
	namespaces := missingNamespaces(s.Releases).Insert(Namespace)
	_, shipsMachineConfig := s.Releases[0].Find(release.ID{Group: appsv1.GroupName, Kind: "Deployment", Namespace: machineConfigNamespace, Name: machineConfigOperator})
	if !shipsMachineConfig {
		namespaces.Insert(machineConfigNamespace)
	}
	for name := range namespaces {
		if _, err := s.Kube.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	if !shipsMachineConfig {
		if _, err := s.Kube.AppsV1().Deployments(machineConfigNamespace).Create(ctx, machineConfigPlaceholder(), metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Name == featureGateCRD }) {
		if err := s.createFeatureGate(ctx); err != nil {
			return err
		}
	}
	_, err = s.Config.ConfigV1().ClusterVersions().Create(ctx, &configv1.ClusterVersion{
		ObjectMeta: metav1.ObjectMeta{Name: Name},
		Spec:       configv1.ClusterVersionSpec{ClusterID: configv1.ClusterID(uuid.NewUUID()), Channel: s.opts.Channel},
	}, metav1.CreateOptions{})
	return err
}

// bootstrapCRDs returns the CRDs that must exist before the first release is installed.
func (s *Sandbox) bootstrapCRDs() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	first := s.Releases[0]
	var crds []*apiextensionsv1.CustomResourceDefinition
	// Upstream's operator does not start without the last four.
	needed := []string{
		clusterVersionCRD, clusterOperatorCRD,
		featureGateCRD, "infrastructures.config.openshift.io", "proxies.config.openshift.io", "apiservers.config.openshift.io",
	}
	if first.Customizable { // Nothing is applied until its required parameters are set.
		needed = append(needed, settings.Resource().GroupResource().String())
	}
	for _, name := range needed {
		obj, ok := first.Find(release.CRD(name))
		if !ok && (name == clusterVersionCRD || name == clusterOperatorCRD) {
			own, err := s.ownManifests()
			if err != nil {
				return nil, err
			}
			if obj, ok = own.Find(release.CRD(name)); !ok {
				return nil, fmt.Errorf("there is no CRD %s for the feature set %q", name, s.opts.FeatureSet)
			}
		}
		if ok {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			if err := obj.Into(crd); err != nil {
				return nil, fmt.Errorf("%s: %w", obj.File, err)
			}
			crds = append(crds, crd)
		}
	}

	for _, open := range []struct {
		crd    *apiextensionsv1.CustomResourceDefinition
		always bool
	}{
		// OpenShift serves these two from its own API servers.
		{OpenCRD("image.openshift.io", "ImageStream", "imagestreams", apiextensionsv1.NamespaceScoped), false},
		{OpenCRD("oauth.openshift.io", "OAuthClient", "oauthclients", apiextensionsv1.ClusterScoped), false},
		// The operator's own manifests for OpenShift use these two.
		{OpenCRD("monitoring.coreos.com", "ServiceMonitor", "servicemonitors", apiextensionsv1.NamespaceScoped), false},
		{OpenCRD("monitoring.coreos.com", "PrometheusRule", "prometheusrules", apiextensionsv1.NamespaceScoped), false},
		// `oc adm upgrade status` lists these.
		{OpenCRD("machineconfiguration.openshift.io", "MachineConfigPool", "machineconfigpools", apiextensionsv1.ClusterScoped), true},
		{OpenCRD(configv1.GroupName, "FeatureGate", "featuregates", apiextensionsv1.ClusterScoped), s.opts.FeatureSet != ""},
	} {
		_, shipped := first.Find(release.CRD(open.crd.Name))
		if !shipped && (open.always || uses(s.Releases, schema.GroupKind{Group: open.crd.Spec.Group, Kind: open.crd.Spec.Names.Kind})) {
			crds = append(crds, open.crd)
		}
	}
	return crds, nil
}

// ownManifests returns a release that holds the operator's own manifests, for payloads that lack them.
func (s *Sandbox) ownManifests() (*release.Release, error) {
	dir, err := s.Sample(manifests.Versions()[0])
	if err != nil {
		return nil, err
	}
	return release.Load(dir, s.Releases[0].Image, s.opts.FeatureSet)
}

func uses(releases []*release.Release, kind schema.GroupKind) bool {
	return slices.ContainsFunc(releases, func(r *release.Release) bool {
		return slices.ContainsFunc(r.Objects, func(o release.Object) bool { return o.GroupKind() == kind })
	})
}

// missingNamespaces returns the OpenShift namespaces that a release uses but does not ship.
func missingNamespaces(releases []*release.Release) sets.Set[string] {
	missing := sets.New[string]()
	for _, r := range releases {
		for _, o := range r.Objects {
			if strings.HasPrefix(o.Namespace, "openshift") && !o.Delete {
				if _, shipped := r.Find(release.Namespace(o.Namespace)); !shipped {
					missing.Insert(o.Namespace)
				}
			}
		}
	}
	return missing
}

// OpenCRD returns a CRD that serves a kind at v1 and accepts any content.
func OpenCRD(group, kind, plural string, scope apiextensionsv1.ResourceScope) *apiextensionsv1.CustomResourceDefinition {
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: group, Scope: scope, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: "v1", Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	}
}

// CreateCRDs creates those of the CRDs that do not exist, and waits until all are served.
func (s *Sandbox) CreateCRDs(ctx context.Context, crds ...*apiextensionsv1.CustomResourceDefinition) error {
	client, err := apiextensions.NewForConfig(s.Plane.Config(controlplane.Admin))
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if _, err := client.CustomResourceDefinitions().Create(ctx, crd, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	for _, crd := range crds {
		version := crd.Spec.Versions[max(0, slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Served }))]
		served := func(context.Context) (bool, error) {
			list, err := s.Kube.Discovery().ServerResourcesForGroupVersion(crd.Spec.Group + "/" + version.Name)
			return err == nil && slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == crd.Spec.Names.Plural }), nil
		}
		if err := wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, time.Minute, true, served); err != nil {
			return fmt.Errorf("waiting for CRD %s to be served: %w", crd.Name, err)
		}
	}
	return nil
}

// createFeatureGate creates the FeatureGate, with an entry that enables nothing for each release.
func (s *Sandbox) createFeatureGate(ctx context.Context) error {
	client := s.Config.ConfigV1().FeatureGates()
	gate := &configv1.FeatureGate{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	gate.Spec.FeatureSet = configv1.FeatureSet(s.opts.FeatureSet)
	gate, err := client.Create(ctx, gate, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	versions := sets.New[string]()
	for _, r := range s.Releases {
		versions.Insert(r.Version)
	}
	for _, version := range sets.List(versions) {
		gate.Status.FeatureGates = append(gate.Status.FeatureGates, configv1.FeatureGateDetails{Version: version})
	}
	_, err = client.UpdateStatus(ctx, gate, metav1.UpdateOptions{})
	return err
}

// machineConfigPlaceholder returns the Deployment that `oc adm upgrade status` insists on reading.
func machineConfigPlaceholder() *appsv1.Deployment {
	labels := map[string]string{"k8s-app": machineConfigOperator}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{
			Name:        machineConfigOperator,
			Annotations: map[string]string{"kubernetes.io/description": "A stand-in of the sandbox, for oc adm upgrade status."},
		},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(0)),
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: machineConfigOperator, Image: "registry.example.com/sandbox/stand-in"}}},
			},
		},
	}
}
