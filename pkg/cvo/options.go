package cvo

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"time"

	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/capability"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/clusterconfig"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/startflags"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Options configure the operator. Each matches a flag or variable of the start command, whose name
// errors use. Config, ReleaseImage and Profile are required.
type Options struct {
	Config *rest.Config
	// Namespace holds the Lease, events and records, and Name names the ClusterVersion and the Lease.
	// They default to openshift-cluster-version and version.
	Namespace, Name string
	// Identity starts the name under which the Lease is held. It defaults to the host name.
	Identity string
	// LeaseDuration defaults to OpenShift's.
	LeaseDuration time.Duration
	// PodName, if set, names the pod that the process runs in, and takes the place of Identity. A Lease
	// that an earlier container of that pod holds is taken at once.
	PodName string
	// InCluster says that the process runs as the operator's own Deployment, and so is replaced by an update.
	InCluster bool

	// ReleaseImage is the pull spec that the payload in PayloadDir stands for. PayloadDir defaults to /.
	ReleaseImage, PayloadDir string
	// Profile and Exclude are matched against the inclusion annotations.
	Profile, Exclude         string
	AlwaysEnableCapabilities []string
	// HyperShift says that the operator runs outside the cluster, and is restarted for each update.
	HyperShift bool
	Serving    Serving

	// UpdateService is a comma-separated list that beats spec.upstream.
	UpdateService string
	// UpdateCheckInterval defaults to three minutes.
	UpdateCheckInterval time.Duration
	AutoUpdate          bool
	Outside             Outside
	Prometheus          Prometheus
}

// Outside says how to reach registries, signature stores and update services, besides what
// OpenShift's own objects say.
type Outside struct {
	// CacheDir keeps pulled releases across restarts. Without one they are kept in memory.
	CacheDir string
	// Mirrors is a comma-separated list of MIRROR or SOURCE=MIRROR.
	Mirrors                        string
	InsecureRegistries             []string
	PullSecretFile, CABundleFile   string
	HTTPProxy, HTTPSProxy, NoProxy string
	UserAgent                      string
}

// Prometheus says where risks are evaluated.
type Prometheus struct {
	URL string
	// Namespace and Service, if set, name the Service whose cluster IP is dialled in place of the URL's host.
	Namespace, Service      string
	CABundleFile, TokenFile string
}

// configuration is Options, checked and parsed.
type configuration struct {
	Options
	policy        clusterconfig.Policy
	pull          pull.Config
	files         pull.Files
	prometheusURL *url.URL
}

func (o Options) parse() (configuration, error) {
	o.Namespace, o.Name = cmp.Or(o.Namespace, names.Namespace), cmp.Or(o.Name, names.ClusterVersion)
	o.PayloadDir, o.UpdateCheckInterval = cmp.Or(o.PayloadDir, "/"), cmp.Or(o.UpdateCheckInterval, 3*time.Minute)
	c := configuration{
		Options: o, policy: clusterconfig.Policy{Profile: o.Profile, Exclude: o.Exclude},
		files: pull.Files{PullSecret: o.Outside.PullSecretFile, CABundle: o.Outside.CABundleFile},
	}
	var err error
	switch {
	case o.Config == nil:
		return c, errors.New("no API server is configured")
	case o.ReleaseImage == "":
		return c, errors.New("--release-image is required")
	case o.LeaseDuration != 0 && (o.LeaseDuration < 2*time.Second || o.LeaseDuration%time.Second != 0):
		return c, fmt.Errorf("--lease-duration: %s is not a whole number of seconds, from 2s up", o.LeaseDuration)
	case o.UpdateCheckInterval < 0:
		return c, errors.New("--update-check-interval must be positive")
	}
	if c.policy.AlwaysEnabled, err = capability.Parse(o.AlwaysEnableCapabilities); err != nil {
		return c, fmt.Errorf("--always-enable-capabilities: %w", err)
	}
	for _, service := range graph.SplitServices(o.UpdateService) {
		if _, err := graph.ParseService(service); err != nil {
			return c, fmt.Errorf("--update-service: %w", err)
		}
	}
	if c.prometheusURL, err = url.Parse(o.Prometheus.URL); err != nil || o.Prometheus.URL != "" && c.prometheusURL.Host == "" {
		return c, fmt.Errorf("--metrics-url: %q is not a URL with a host", graph.Redact(o.Prometheus.URL))
	}
	if c.pull, err = o.Outside.parse(); err == nil {
		_, err = c.files.AddTo(c.pull)
	}
	// Under every other profile the pod is on the host's network, and uses the node's resolver.
	c.pull.Egress.ClusterDNS = o.InCluster && o.Profile == payload.KubernetesProfile
	return c, err
}

func (o Outside) parse() (pull.Config, error) {
	config, err := startflags.Outside(o).Registries()
	if err != nil {
		return config, err
	}
	config.Egress.HTTPProxy, config.Egress.HTTPSProxy, config.Egress.NoProxy, config.Egress.UserAgent = o.HTTPProxy, o.HTTPSProxy, o.NoProxy, o.UserAgent
	for flag, proxy := range map[string]string{"--http-proxy": o.HTTPProxy, "--https-proxy": o.HTTPSProxy} {
		if parsed, err := url.Parse(proxy); proxy != "" && (err != nil || parsed.Host == "") {
			return config, fmt.Errorf("%s: %q is not a URL such as http://proxy.example.com:3128", flag, graph.Redact(proxy))
		}
	}
	return config, nil
}
