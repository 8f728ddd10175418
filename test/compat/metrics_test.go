package compat

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/sandboxtest"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/standin"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// prepareRisks gives the second release a conditional update, and has its risk listed in status.
func prepareRisks(t *testing.T, c *sandboxtest.Cluster) {
	c.Updates.SetRisks(c.Releases[1].Version, c.Releases[2].Version, configv1.ConditionalUpdateRisk{
		Name: "Example", Message: "This risk always applies.", URL: "https://example.com/risks/Example",
		MatchingRules: []configv1.ClusterCondition{{Type: "Always"}},
	})
	gate, err := c.Config.ConfigV1().FeatureGates().Get(t.Context(), "cluster", metav1.GetOptions{})
	testenv.Must(t, err)
	for i := range gate.Status.FeatureGates {
		gate.Status.FeatureGates[i].Enabled = []configv1.FeatureGateAttributes{{Name: "ClusterUpdateAcceptRisks"}}
	}
	_, err = c.Config.ConfigV1().FeatureGates().UpdateStatus(t.Context(), gate, metav1.UpdateOptions{})
	testenv.Must(t, err)
}

// testMetrics scrapes each operator in turn on a cluster that is at a release. The released one must
// serve every metric that its source names, so that none escapes for want of the right cluster.
func testMetrics(t *testing.T, c *sandboxtest.Cluster, released, today *build, at *release.Release) {
	named := released.usedStrings(t, `^cluster_[a-z_]+$`)
	if named.Len() == 0 {
		t.Fatal("found no metrics in the last release")
	}
	served := serveMetrics(t, c, released, at, named)
	serveMetrics(t, c, today, at, served)
	t.Logf("compared %d metrics, types and labels", served.Len())
}

// serveMetrics runs an operator until a scrape has all that is wanted, and returns that scrape.
func serveMetrics(t *testing.T, c *sandboxtest.Cluster, b *build, at *release.Release, wanted sets.Set[string]) (served sets.Set[string]) {
	address, certificate := freeAddress(t), testenv.NewCertificate(t, operatorName, nil)
	files := c.Path("serving-" + b.name)
	certificate.Save(t, files)
	startOperator(t, c, b, b, "--listen="+address, "--serving-cert-file="+files+".crt", "--serving-key-file="+files+".key", "--serving-token-auth")
	defer func() { testenv.Must(t, c.StopOperator()) }()

	// Some series begin with the first repair, and with the first change of an operator's condition.
	provokeRepair(t, c, at)
	c.Behave(t, "dns", standin.Degrade)
	c.Condition(t, "Failing", configv1.ConditionTrue, "dns")
	c.Behave(t, "dns", standin.Healthy)
	c.Condition(t, "Failing", configv1.ConditionFalse)

	testenv.Eventually(t, func() (err error) {
		if served, err = scrape(address, certificate, c.Plane.Config(controlplane.Admin).BearerToken); err != nil {
			return err
		}
		if missing := wanted.Difference(served); missing.Len() > 0 {
			return fmt.Errorf("the operator (%s) does not serve:\n%s", b.name, lines(missing))
		}
		return nil
	})
	return served
}

// scrape returns a line for each metric, for its type, and for each of its labels.
func scrape(address string, certificate *testenv.Certificate, token string) (sets.Set[string], error) {
	request, err := http.NewRequest(http.MethodGet, "https://"+address+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	roots := x509.NewCertPool()
	roots.AddCert(certificate.Leaf)
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the scrape got %s", response.Status)
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(response.Body)
	served := sets.New[string]()
	for name, family := range families {
		served.Insert(name, name+" is a "+family.GetType().String())
		for _, series := range family.GetMetric() {
			for _, label := range series.GetLabel() {
				served.Insert(name + " has the label " + label.GetName())
			}
		}
	}
	return served, err
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
