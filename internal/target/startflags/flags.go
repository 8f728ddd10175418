// Package startflags defines the flags and variables of `cluster-version-operator start`. The daemon
// reads its own with it, and the plugin those of a cluster's operator.
package startflags

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// APIServersFlag is the flag that `kubectl cvo install --host-network` sets.
const APIServersFlag = "api-servers"

// Flags are the values of the flags. pkg/cvo's Options say what each means.
type Flags struct {
	Kubeconfig, ReleaseImage, FlagsDir string
	LeaseDuration                      time.Duration
	AlwaysEnableCapabilities           []string
	HyperShift                         bool
	APIServers                         []string
	Serving                            Serving

	UpdateService       string
	UpdateCheckInterval time.Duration
	AutoUpdate          bool
	Outside             Outside
	Prometheus          Prometheus
	UseDNS              bool
}

// Serving says how metrics and probes are served.
type Serving struct {
	Listen            string
	CertFile, KeyFile string
	MinTLSVersion     string
	CipherSuites      []string
	TokenAuth         bool
	ProbeSocket       string
}

// Outside says how to reach registries, signature stores and update services.
type Outside struct {
	CacheDir                       string
	Mirrors                        string
	InsecureRegistries             []string
	PullSecretFile, CABundleFile   string
	HTTPProxy, HTTPSProxy, NoProxy string
	// UserAgent has no flag.
	UserAgent string
}

// Prometheus says where risks are evaluated.
type Prometheus struct {
	URL                     string
	Namespace, Service      string
	CABundleFile, TokenFile string
}

// Register defines the flags.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.StringVar(&f.Kubeconfig, "kubeconfig", "", "kubeconfig file (default: $KUBECONFIG, ~/.kube/config, then the pod's service account)")
	flags.StringSliceVar(&f.APIServers, APIServersFlag, nil, "HOST:PORT of the API servers, tried in order before the usual address")
	flags.StringVar(&f.ReleaseImage, "release-image", "", "pull spec that the payload on disk stands for (required)")
	flags.String("node-name", os.Getenv("NODE_NAME"), "accepted for upstream's callers; releases are pulled without a pod")
	flags.StringVar(&f.FlagsDir, "flags-dir", "", "directory with a file for each flag to set, named after it; beats the command line")
	flags.DurationVar(&f.LeaseDuration, "lease-duration", 0, "how long a dead leader holds the lease (default 137s, or 270s with a single control plane node)")
	flags.StringSliceVar(&f.AlwaysEnableCapabilities, "always-enable-capabilities", nil, "capabilities that the spec cannot turn off")
	flags.BoolVar(&f.HyperShift, "hypershift", false, "run for a hosted control plane")

	flags.StringVar(&f.Serving.Listen, "listen", "0.0.0.0:9099", "address for metrics and probes; empty serves none")
	flags.StringVar(&f.Serving.ProbeSocket, "probe-socket", "", "Unix socket for the probe command; with it, only the leader opens --listen, once that is free")
	flags.StringVar(&f.Serving.CertFile, "serving-cert-file", "", "certificate for --listen, read again when it changes")
	flags.StringVar(&f.Serving.KeyFile, "serving-key-file", "", "key of --serving-cert-file")
	flags.BoolVar(&f.Serving.TokenAuth, "serving-token-auth", false, "also admit metrics clients whose bearer token may get /metrics")
	flags.StringVar(&f.Serving.MinTLSVersion, "tls-min-version", "", "such as VersionTLS13; beats the cluster's TLS profile")
	flags.StringSliceVar(&f.Serving.CipherSuites, "tls-cipher-suites", nil, "Go's names of the ciphers for TLS 1.2; beats the cluster's TLS profile")

	flags.StringVar(&f.UpdateService, "update-service", "", "comma-separated update services, tried in order; beats spec.upstream")
	flags.DurationVar(&f.UpdateCheckInterval, "update-check-interval", 3*time.Minute, "time between two looks for updates")
	flags.BoolVar(&f.AutoUpdate, "enable-auto-update", false, "take the newest recommended update without being asked")

	flags.StringVar(&f.Outside.CacheDir, "cache-dir", "", "directory that keeps pulled releases across restarts (default: memory)")
	flags.StringVar(&f.Outside.Mirrors, "mirrors", "", "comma-separated MIRROR or SOURCE=MIRROR for release images, tried in order")
	flags.StringSliceVar(&f.Outside.InsecureRegistries, "insecure-registries", nil, "registries that may use plain HTTP or any certificate")
	flags.StringVar(&f.Outside.PullSecretFile, "pull-secret-file", "", "registry credentials, in the .dockerconfigjson format")
	flags.StringVar(&f.Outside.CABundleFile, "ca-bundle-file", "", "more PEM roots for registries, signature stores and update services")
	flags.StringVar(&f.Outside.HTTPProxy, "http-proxy", "", "proxy for http:// requests that leave the cluster; beats the Proxy object")
	flags.StringVar(&f.Outside.HTTPSProxy, "https-proxy", "", "proxy for https:// requests that leave the cluster; beats the Proxy object")
	flags.StringVar(&f.Outside.NoProxy, "no-proxy", "", "comma-separated hosts, domains and networks that are reached directly")

	flags.StringVar(&f.Prometheus.URL, "metrics-url", "https://thanos-querier.openshift-monitoring.svc.cluster.local:9091", "PromQL server that evaluates update risks")
	flags.BoolVar(&f.UseDNS, "use-dns-for-services", false, "resolve --metrics-url by DNS, instead of dialling the cluster IP of --metrics-service")
	flags.StringVar(&f.Prometheus.Namespace, "metrics-namespace", "openshift-monitoring", "namespace of --metrics-service")
	flags.StringVar(&f.Prometheus.Service, "metrics-service", "thanos-querier", "Service of the PromQL server")
	flags.StringVar(&f.Prometheus.CABundleFile, "metrics-ca-bundle-file", "/etc/tls/service-ca/service-ca.crt", "PEM roots for the PromQL server; empty means the system's")
	flags.StringVar(&f.Prometheus.TokenFile, "metrics-token-file", "/var/run/secrets/kubernetes.io/serviceaccount/token", "bearer token for the PromQL server; empty sends none")
}

// Registries parses --mirrors and --insecure-registries.
func (o Outside) Registries() (pull.Config, error) {
	var config pull.Config
	for _, scope := range o.InsecureRegistries {
		if scope = strings.TrimSpace(scope); scope != "" {
			config.Insecure = append(config.Insecure, scope)
		}
	}
	// No image name can hold a comma, so every comma separates.
	for item := range strings.SplitSeq(o.Mirrors, ",") {
		if strings.TrimSpace(item) == "" {
			continue
		}
		rule, insecure, err := pull.ParseMirror(item)
		if err != nil {
			return config, fmt.Errorf("--mirrors: %w", err)
		}
		config.Mirrors, config.Insecure = append(config.Mirrors, rule), append(config.Insecure, insecure...)
	}
	return config, nil
}

// Environment holds the variables that choose a release's manifests.
type Environment struct{ Profile, Exclude string }

// ReadEnvironment reads them with a function such as os.LookupEnv. A profile may be set and empty.
func ReadEnvironment(lookup func(name string) (string, bool)) Environment {
	env := Environment{Profile: payload.DefaultProfile}
	if profile, set := lookup("CLUSTER_PROFILE"); set {
		env.Profile = profile
	}
	env.Exclude, _ = lookup("EXCLUDE_MANIFESTS")
	return env
}
