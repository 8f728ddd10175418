package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/version"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/cvo"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

type startFlags struct {
	cvo.Options
	kubeconfig, nodeName, flagsDir string
	useDNS                         bool
}

func startCommand() *cobra.Command {
	var f startFlags
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Apply a release to the cluster, keep it in place, and update it",
		Example: `  PAYLOAD_OVERRIDE=./payload cluster-version-operator start --kubeconfig=admin.kubeconfig \\
      --release-image=registry.example.com/platform/release@sha256:... --listen=`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readFlagsDir(cmd.Flags(), f.flagsDir); err != nil {
				return err
			}
			options, err := f.options()
			if err != nil {
				return err
			}
			klog.InfoS("Starting the cluster-version operator", "build", version.String())
			return cvo.Run(cmd.Context(), options)
		},
	}
	f.register(cmd.Flags())
	return cmd
}

func (f *startFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "kubeconfig file (default: $KUBECONFIG, ~/.kube/config, then the pod's service account)")
	flags.StringVar(&f.ReleaseImage, "release-image", "", "pull spec that the payload on disk stands for (required)")
	flags.StringVar(&f.nodeName, "node-name", os.Getenv("NODE_NAME"), "accepted for upstream's callers; releases are pulled without a pod")
	flags.StringVar(&f.flagsDir, "flags-dir", "", "directory with a file for each flag to set, named after it; beats the command line")
	flags.DurationVar(&f.LeaseDuration, "lease-duration", 0, "how long a dead leader holds the lease (default 137s, or 270s with a single control plane node)")
	flags.StringSliceVar(&f.AlwaysEnableCapabilities, "always-enable-capabilities", nil, "capabilities that the spec cannot turn off")
	flags.BoolVar(&f.HyperShift, "hypershift", false, "run for a hosted control plane")

	flags.StringVar(&f.Serving.Listen, "listen", "0.0.0.0:9099", "address for metrics and probes; empty serves none")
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
	flags.BoolVar(&f.useDNS, "use-dns-for-services", false, "resolve --metrics-url by DNS, instead of dialling the cluster IP of --metrics-service")
	flags.StringVar(&f.Prometheus.Namespace, "metrics-namespace", "openshift-monitoring", "namespace of --metrics-service")
	flags.StringVar(&f.Prometheus.Service, "metrics-service", "thanos-querier", "Service of the PromQL server")
	flags.StringVar(&f.Prometheus.CABundleFile, "metrics-ca-bundle-file", "/etc/tls/service-ca/service-ca.crt", "PEM roots for the PromQL server; empty means the system's")
	flags.StringVar(&f.Prometheus.TokenFile, "metrics-token-file", "/var/run/secrets/kubernetes.io/serviceaccount/token", "bearer token for the PromQL server; empty sends none")
}

// options adds the environment to the flags.
func (f *startFlags) options() (cvo.Options, error) {
	options := f.Options
	switch {
	case f.ReleaseImage == "":
		return options, errors.New("--release-image is required")
	case f.Prometheus.URL == "":
		return options, errors.New("--metrics-url must not be empty")
	case f.useDNS:
		options.Prometheus.Namespace, options.Prometheus.Service = "", ""
	case f.Prometheus.Namespace == "" || f.Prometheus.Service == "":
		return options, errors.New("--metrics-namespace and --metrics-service are required without --use-dns-for-services")
	}
	options.Outside.UserAgent = "ClusterVersionOperator/" + version.String()
	options.Namespace, options.Name, options.PodName = os.Getenv("CVO_NAMESPACE"), os.Getenv("CVO_NAME"), os.Getenv("POD_NAME")
	options.PayloadDir, options.Exclude, options.Profile = os.Getenv("PAYLOAD_OVERRIDE"), os.Getenv("EXCLUDE_MANIFESTS"), clusterProfile()

	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.kubeconfig
	var err error
	if options.Config, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig(); err != nil {
		return options, fmt.Errorf("--kubeconfig: %w", err)
	}
	options.Config.UserAgent = cmp.Or(options.Config.UserAgent, rest.DefaultKubernetesUserAgent())
	// Upstream's Deployment gives no POD_NAME, and alone among its callers no kubeconfig.
	options.InCluster = !f.HyperShift && (options.PodName != "" || f.kubeconfig == "" && os.Getenv("KUBECONFIG") == "" && os.Getenv("KUBERNETES_SERVICE_HOST") != "")
	return options, nil
}

// clusterProfile is CLUSTER_PROFILE, which may be set and empty.
func clusterProfile() string {
	if profile, set := os.LookupEnv("CLUSTER_PROFILE"); set {
		return profile
	}
	return payload.DefaultProfile
}
