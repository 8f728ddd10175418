package e2e

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	promapi "github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/process"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// bareCluster is a sandbox in which the operator runs as its Deployment.
type bareCluster struct{ *sandboxtest.Cluster }

func newBareCluster(t *testing.T) bareCluster {
	c := bareCluster{sandboxtest.New(t, sandbox.Options{InCluster: true})}
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		deployment, _ := c.Kube.AppsV1().Deployments(sandbox.Namespace).Get(context.Background(), "cluster-version-operator", metav1.GetOptions{})
		t.Logf("the operator's Deployment: %+v", deployment.Status)
		pods, _ := c.Kube.CoreV1().Pods(sandbox.Namespace).List(context.Background(), metav1.ListOptions{})
		for _, pod := range pods.Items {
			t.Logf("pod %s: %s", pod.Name, workload.PodTrouble(&pod))
		}
		logs, _ := filepath.Glob(c.Node.LogFile("cluster-version-operator-*"))
		for _, log := range logs {
			t.Logf("end of %s:\n%s", filepath.Base(log), process.Tail(log, 15))
		}
	})
	return c
}

func (c bareCluster) pods(t *testing.T) []corev1.Pod {
	t.Helper()
	pods, err := c.Kube.CoreV1().Pods(sandbox.Namespace).List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	return pods.Items
}

// leader waits until a pod of the release holds the Lease, and returns it.
func (c bareCluster) leader(t *testing.T, r *release.Release) (leader corev1.Pod) {
	t.Helper()
	testenv.Eventually(t, func() error {
		lease, err := c.Kube.CoordinationV1().Leases(sandbox.Namespace).Get(t.Context(), sandbox.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		holder := ptr.Deref(lease.Spec.HolderIdentity, "")
		for _, leader = range c.pods(t) {
			if strings.HasPrefix(holder, leader.Name+"_") && leader.Spec.Containers[0].Image == r.Image && leader.DeletionTimestamp == nil {
				return nil
			}
		}
		return fmt.Errorf("the Lease is held by %q, which is no pod of %s", holder, r.Version)
	})
	return leader
}

func (c bareCluster) podCount(t *testing.T, want int) error {
	if got := len(c.pods(t)); got != want {
		return fmt.Errorf("the operator has %d pods, want %d", got, want)
	}
	return nil
}

// refuses runs the plugin, which must fail and say want.
func (c bareCluster) refuses(t *testing.T, want string, args ...string) {
	t.Helper()
	if out, err := c.CVOCommand(t, args...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
		t.Errorf("kubectl cvo %v gave error %v, want one that says %q:\n%s", args, err, want, out)
	}
}

// releaseOn adds a sample that is built on another program as its operator.
func (c bareCluster) releaseOn(t *testing.T, version, program string) *release.Release {
	t.Helper()
	testenv.Must(t, c.UseOperator(t.Context(), program))
	r, err := c.AddRelease(t.Context(), c.Variant(t, version, nil))
	testenv.Must(t, err)
	return r
}

// operatorBuild links the operator with a version of its own.
func operatorBuild(t *testing.T, version string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "cluster-version-operator")
	cmd := exec.Command("go", "build", "-trimpath", "-o", program,
		"-ldflags=-s -w -X github.com/clusterversionoperator/cluster-version-operator/internal/base/version.stamp="+version, "./cmd/cluster-version-operator")
	cmd.Dir = testenv.Root(t)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// getMetrics asks for /metrics without checking the server's certificate.
func getMetrics(address, token string, config *tls.Config) (status int, body string, err error) {
	request, err := http.NewRequest(http.MethodGet, "https://"+address+"/metrics", nil)
	if err != nil {
		return 0, "", err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	config.InsecureSkipVerify = true
	response, err := (&http.Transport{TLSClientConfig: config, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return response.StatusCode, string(text), err
}

// scraper is a real Prometheus that scrapes the operator.
type scraper struct{ promv1.API }

// startScraper takes the settings of the job, as the entries of a YAML flow mapping.
func startScraper(t *testing.T, c *sandboxtest.Cluster, target, settings string) scraper {
	t.Helper()
	return scraperAt(t, startPrometheus(t, c, fmt.Sprintf(
		"scrape_configs: [{job_name: cluster-version-operator, scrape_interval: 1s, scheme: https, static_configs: [{targets: [%q]}], %s}]", target, settings)))
}

func scraperAt(t *testing.T, url string) scraper {
	t.Helper()
	client, err := promapi.NewClient(promapi.Config{Address: url})
	testenv.Must(t, err)
	return scraper{promv1.NewAPI(client)}
}

// startPrometheus starts a real one, and returns its URL once it answers queries.
func startPrometheus(t *testing.T, c *sandboxtest.Cluster, config string) string {
	t.Helper()
	dir, address := t.TempDir(), freeAddress(t)
	testenv.Must(t, os.WriteFile(dir+"/prometheus.yaml", []byte(config), 0o600))
	child, err := c.Plane.Group.Start("prometheus", exec.Command(testenv.Prometheus(t),
		"--config.file="+dir+"/prometheus.yaml", "--storage.tsdb.path="+dir+"/data", "--web.listen-address="+address))
	testenv.Must(t, err)
	t.Cleanup(child.Kill)
	scraperAt(t, "http://"+address).finds(t, "vector(1)")
	return "http://" + address
}

// finds waits until each query has a result.
func (s scraper) finds(t *testing.T, queries ...string) {
	t.Helper()
	for _, query := range queries {
		testenv.Eventually(t, func() error {
			value, _, err := s.Query(t.Context(), query, model.Now().Time())
			if vector, _ := value.(model.Vector); len(vector) > 0 {
				return nil
			}
			targets, _ := s.Targets(t.Context())
			return errors.Join(fmt.Errorf("%s has no result; the targets are %+v", query, targets.Active), err)
		})
	}
}
