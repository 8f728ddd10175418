package desiredstate

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/library-go/pkg/crypto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/kinds"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/manifestfile"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

func proxyContainers(m *payload.Manifest) []string {
	names, _ := m.Annotation("config.openshift.io/inject-proxy")
	if !kinds.Of(m.ID.GroupKind()).InjectProxy {
		return nil
	}
	return strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == ' ' })
}

func container(object *unstructured.Unstructured, name string) map[string]any {
	for _, c := range workload.Containers(object) {
		if c["name"] == name {
			return c
		}
	}
	return nil
}

func appendEnv(container map[string]any, name, value string) {
	variable := map[string]any{"name": name}
	if value != "" {
		variable["value"] = value
	}
	env, _ := container["env"].([]any)
	container["env"] = append(env, variable)
}

func injectProxy(object *unstructured.Unstructured, names []string, proxy configv1.ProxyStatus) error {
	if proxy.HTTPProxy == "" && proxy.HTTPSProxy == "" && proxy.NoProxy == "" {
		return nil
	}
	for _, name := range names {
		c := container(object, name)
		if c == nil {
			return fmt.Errorf("annotation config.openshift.io/inject-proxy names container %q, which the pod does not have", name)
		}
		appendEnv(c, "HTTP_PROXY", proxy.HTTPProxy)
		appendEnv(c, "HTTPS_PROXY", proxy.HTTPSProxy)
		appendEnv(c, "NO_PROXY", proxy.NoProxy)
	}
	return nil
}

// injectAPIServer points the operator's pod at the load balancer, which outlives any one API server.
func injectAPIServer(object *unstructured.Unstructured, address string) error {
	c := container(object, names.Operator)
	if address == "" || c == nil {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return errors.New(`status.apiServerInternalURI of Infrastructure "cluster" is not a URL with a host`)
	}
	for _, setting := range [][2]string{{"KUBERNETES_SERVICE_PORT", cmp.Or(parsed.Port(), "443")}, {"KUBERNETES_SERVICE_HOST", parsed.Hostname()}} {
		found := false
		for _, variable := range workload.Maps(c, "env") {
			if variable["name"] == setting[0] {
				variable["value"], found = setting[1], true
				delete(variable, "valueFrom")
			}
		}
		if !found {
			appendEnv(c, setting[0], setting[1])
		}
	}
	return nil
}

// TLS is a TLS profile in the form that operators' configuration files take.
type TLS struct {
	MinVersion string
	// Ciphers is a comma-separated list of IANA names.
	Ciphers string
}

// TLSFor resolves APIServer's spec.tlsSecurityProfile, which is Intermediate when nil.
func TLSFor(profile *configv1.TLSSecurityProfile) TLS {
	spec := configv1.TLSProfiles[configv1.TLSProfileIntermediateType]
	switch {
	case profile == nil:
	case profile.Type == configv1.TLSProfileCustomType && profile.Custom != nil:
		spec = &profile.Custom.TLSProfileSpec
	case configv1.TLSProfiles[profile.Type] != nil:
		spec = configv1.TLSProfiles[profile.Type]
	}
	return TLS{MinVersion: string(spec.MinTLSVersion), Ciphers: strings.Join(crypto.OpenSSLToIANACipherSuites(spec.Ciphers), ",")}
}

func wantsTLS(m *payload.Manifest) bool {
	value, _ := m.Annotation("config.openshift.io/inject-tls")
	return value == "true" && m.ID.GroupKind() == kinds.ConfigMap
}

func injectTLS(object *unstructured.Unstructured, profile TLS) error {
	data, _ := object.Object["data"].(map[string]any)
	if profile == (TLS{}) {
		return nil
	}
	for key, value := range data {
		content, _ := value.(string)
		var config unstructured.Unstructured
		if yaml.Unmarshal([]byte(content), &config) != nil {
			continue
		}
		switch (metav1.TypeMeta{APIVersion: config.GetAPIVersion(), Kind: config.GetKind()}) {
		case metav1.TypeMeta{APIVersion: "operator.openshift.io/v1alpha1", Kind: "GenericOperatorConfig"},
			metav1.TypeMeta{APIVersion: "config.openshift.io/v1", Kind: "GenericControllerConfig"}:
		default:
			continue
		}
		dropNullFields(config.Object)
		ciphers := strings.FieldsFunc(profile.Ciphers, func(r rune) bool { return r == ',' })
		err := errors.Join(
			unstructured.SetNestedField(config.Object, profile.MinVersion, "servingInfo", "minTLSVersion"),
			unstructured.SetNestedStringSlice(config.Object, ciphers, "servingInfo", "cipherSuites"))
		if err != nil {
			return fmt.Errorf("data[%q]: servingInfo is not a map", key)
		}
		injected, err := manifestfile.ToYAML(config.Object)
		if err != nil {
			return fmt.Errorf("data[%q]: %w", key, err)
		}
		data[key] = string(injected)
	}
	return nil
}
