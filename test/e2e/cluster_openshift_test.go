package e2e

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/yaml"

	"github.com/clusterversionoperator/cluster-version-operator/bootstrap"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// asTheInstallerReads returns a directory with what cluster-bootstrap would create of some rendered files:
// the first document of each. It also checks that machine-config-operator could read them. Up to
// 4.19, that takes a file that begins with a brace to hold nothing but JSON.
func asTheInstallerReads(t *testing.T, dir string) string {
	t.Helper()
	files, err := filepath.Glob(dir + "/*")
	testenv.Must(t, err)
	read := t.TempDir()
	for _, file := range files {
		content, err := os.ReadFile(file)
		testenv.Must(t, err)
		if bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) && !json.Valid(content) {
			t.Errorf("%s begins as JSON, and is not", filepath.Base(file))
		}
		first, err := yaml.YAMLToJSON(content)
		testenv.Must(t, err)
		testenv.Must(t, os.WriteFile(filepath.Join(read, filepath.Base(file)), first, 0o600))
	}
	return read
}

// TestLifeOnOpenShift starts the operator as OpenShift's installer does, from what render writes.
func TestLifeOnOpenShift(t *testing.T) {
	t.Parallel()
	c := newBareCluster(t)
	first, out := c.Releases[0], t.TempDir()
	create := func(manifest string) {
		t.Helper()
		cmd := c.OCCommand(t, "apply", "--server-side", "--force-conflicts", "-f", "-")
		cmd.Stdin = strings.NewReader(manifest)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	testenv.Must(t, c.CreateCRDs(t.Context(),
		sandbox.OpenCRD("monitoring.coreos.com", "ServiceMonitor", "servicemonitors", apiextensionsv1.NamespaceScoped),
		sandbox.OpenCRD("monitoring.coreos.com", "PrometheusRule", "prometheusrules", apiextensionsv1.NamespaceScoped),
		sandbox.OpenCRD(configv1.GroupName, "APIServer", "apiservers", apiextensionsv1.ClusterScoped),
		sandbox.OpenCRD(configv1.GroupName, "Infrastructure", "infrastructures", apiextensionsv1.ClusterScoped),
	))
	create("{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster}}")
	c.refuses(t, "is an OpenShift cluster", "install", first.Image)
	c.refuses(t, "is an OpenShift cluster", "uninstall")

	c.OC(t, "create", "namespace", "openshift-config")
	c.OC(t, "create", "namespace", "openshift-config-managed")
	c.OC(t, "create", "-n", "openshift-config", "configmap", "openshift-install", "--from-literal=version=v4.20.0")
	testenv.Must(t, os.CopyFS(first.Dir+"/bootstrap", bootstrap.FS()))
	if out, err := exec.Command(testenv.Daemon(t), "render", "--payload-dir", first.Dir, "--output-dir", out, "--release-image", first.Image).CombinedOutput(); err != nil {
		t.Fatalf("render: %v\n%s", err, out)
	}
	c.OC(t, "create", "-f", asTheInstallerReads(t, out+"/manifests"))
	c.OC(t, "get", "--namespace", sandbox.Namespace, "networkpolicy/default-deny", "networkpolicy/cluster-version-operator")
	c.OC(t, "create", "--dry-run=server", "-f", out+"/bootstrap")
	testenv.Eventually(t, func() error {
		_, err := c.Config.ConfigV1().ClusterVersions().Create(t.Context(), &configv1.ClusterVersion{
			ObjectMeta: metav1.ObjectMeta{Name: sandbox.Name},
			Spec:       configv1.ClusterVersionSpec{ClusterID: configv1.ClusterID(uuid.NewUUID()), Upstream: configv1.URL(c.UpdateService)},
		}, metav1.CreateOptions{})
		return err
	})
	c.Complete(t, first)
	pod := c.leader(t, first)
	address := pod.Status.PodIP + ":9099"

	ca, keys := testenv.NewCertificate(t, "ca", nil), t.TempDir()+"/client"
	client := testenv.NewCertificate(t, "system:serviceaccount:openshift-monitoring:prometheus-k8s", ca)
	client.Save(t, keys)
	answers := func(want int, token string, config *tls.Config) func() error {
		return func() error {
			if status, _, err := getMetrics(address, token, config); status != want {
				return errors.Join(fmt.Errorf("status %d, want %d", status, want), err)
			}
			return nil
		}
	}
	asPrometheus := func(version uint16) *tls.Config {
		return &tls.Config{Certificates: []tls.Certificate{client.Certificate}, MaxVersion: version}
	}

	t.Run("client certificates", func(t *testing.T) {
		testenv.Must(t, answers(http.StatusUnauthorized, "", asPrometheus(0))())
		testenv.Must(t, answers(http.StatusUnauthorized, strings.TrimSpace(c.OC(t, "whoami", "--show-token")), &tls.Config{})())
		testenv.Must(t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
			configMaps := c.Kube.CoreV1().ConfigMaps(metav1.NamespaceSystem)
			trust, err := configMaps.Get(t.Context(), "extension-apiserver-authentication", metav1.GetOptions{})
			if err == nil {
				trust.Data["client-ca-file"] += ca.PEM
				_, err = configMaps.Update(t.Context(), trust, metav1.UpdateOptions{})
			}
			return err
		}))
		startScraper(t, c.Cluster, address, fmt.Sprintf("tls_config: {cert_file: %q, key_file: %q, insecure_skip_verify: true}", keys+".crt", keys+".key")).
			finds(t, `cluster_installer{type="openshift-install", version="v4.20.0", invoker="<missing>"}`)
	})

	t.Run("TLS profile", func(t *testing.T) {
		testenv.Must(t, answers(http.StatusOK, "", asPrometheus(tls.VersionTLS12))())
		create("{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec: {tlsAdherence: StrictAllComponents, tlsSecurityProfile: {type: Modern}}}")
		testenv.Eventually(t, answers(0, "", asPrometheus(tls.VersionTLS12)))
		testenv.Must(t, answers(http.StatusOK, "", asPrometheus(tls.VersionTLS13))())
	})

	t.Run("a successor on the same node", func(t *testing.T) {
		c.OC(t, "rollout", "restart", "--namespace", sandbox.Namespace, "deployment/cluster-version-operator")
		testenv.Eventually(t, func() error {
			if next := c.leader(t, first); next.UID != pod.UID {
				pod = next
				return nil
			}
			return errors.New("the first pod still leads")
		})
		testenv.Eventually(t, answers(http.StatusOK, "", asPrometheus(0)))
		if restarts := pod.Status.ContainerStatuses[0].RestartCount; restarts > 0 {
			t.Errorf("the successor was restarted %d times", restarts)
		}
	})

	t.Run("log level", func(t *testing.T) {
		c.OC(t, "create", "-f", first.Dir+"/manifests/0000_00_cluster-version-operator_01_clusterversionoperators-TechPreviewNoUpgrade.crd.yaml")
		c.OC(t, "wait", "--for=condition=Established", "crd/clusterversionoperators.operator.openshift.io")
		create("{apiVersion: operator.openshift.io/v1alpha1, kind: ClusterVersionOperator, metadata: {name: cluster}, spec: {operatorLogLevel: Debug}}")
		c.OC(t, "wait", "--for=jsonpath={.status.observedGeneration}=1", "clusterversionoperator/cluster")
		if log := process.Tail(c.Node.LogFile(pod.Name), 100); !strings.Contains(log, "verbosity=4") {
			t.Errorf("the log does not show the new level:\n%s", log)
		}
	})
}
