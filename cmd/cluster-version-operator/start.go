package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/version"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/startflags"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/cvo"
)

func startCommand() *cobra.Command {
	var f startflags.Flags
	cmd := &cobra.Command{
		Use:   "start",
		Short: "Apply a release to the cluster, keep it in place, and update it",
		Example: `  PAYLOAD_OVERRIDE=./payload cluster-version-operator start --kubeconfig=admin.kubeconfig \\
      --release-image=registry.example.com/platform/release@sha256:... --listen=`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := startflags.SetFromDir(cmd.Flags(), f.FlagsDir); err != nil {
				return err
			}
			options, err := startOptions(f)
			if err != nil {
				return err
			}
			klog.InfoS("Starting the cluster-version operator", "build", version.String())
			return cvo.Run(cmd.Context(), options)
		},
	}
	f.Register(cmd.Flags())
	return cmd
}

// startOptions adds the environment to the flags.
func startOptions(f startflags.Flags) (cvo.Options, error) {
	env := startflags.ReadEnvironment(os.LookupEnv)
	options := cvo.Options{
		ReleaseImage: f.ReleaseImage, PayloadDir: os.Getenv("PAYLOAD_OVERRIDE"), Profile: env.Profile, Exclude: env.Exclude,
		LeaseDuration: f.LeaseDuration, AlwaysEnableCapabilities: f.AlwaysEnableCapabilities, HyperShift: f.HyperShift,
		UpdateService: f.UpdateService, UpdateCheckInterval: f.UpdateCheckInterval, AutoUpdate: f.AutoUpdate,
		Serving: cvo.Serving(f.Serving), Outside: cvo.Outside(f.Outside), Prometheus: cvo.Prometheus(f.Prometheus),
	}
	switch {
	case f.ReleaseImage == "":
		return options, errors.New("--release-image is required")
	case f.Prometheus.URL == "":
		return options, errors.New("--metrics-url must not be empty")
	case f.UseDNS:
		options.Prometheus.Namespace, options.Prometheus.Service = "", ""
	case f.Prometheus.Namespace == "" || f.Prometheus.Service == "":
		return options, errors.New("--metrics-namespace and --metrics-service are required without --use-dns-for-services")
	}
	options.Outside.UserAgent = "ClusterVersionOperator/" + version.String()
	options.Namespace, options.Name, options.PodName = os.Getenv("CVO_NAMESPACE"), os.Getenv("CVO_NAME"), os.Getenv("POD_NAME")

	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.Kubeconfig
	var err error
	if options.Config, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig(); err != nil {
		return options, fmt.Errorf("--kubeconfig: %w", err)
	}
	if err := kube.PreferAddresses(options.Config, f.APIServers); err != nil {
		return options, fmt.Errorf("--api-servers: %w", err)
	}
	options.Config.UserAgent = cmp.Or(options.Config.UserAgent, rest.DefaultKubernetesUserAgent())
	// Upstream's Deployment gives no POD_NAME, and alone among its callers no kubeconfig.
	options.InCluster = !f.HyperShift && (options.PodName != "" || f.Kubeconfig == "" && os.Getenv("KUBECONFIG") == "" && os.Getenv("KUBERNETES_SERVICE_HOST") != "")
	return options, nil
}
