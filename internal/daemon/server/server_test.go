package server_test

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/metrics"
	"github.com/clusterversionoperator/cluster-version-operator/internal/daemon/server"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

const scraper = "system:serviceaccount:openshift-monitoring:prometheus-k8s"

type cluster struct {
	ca    string
	spec  configv1.APIServerSpec
	ready error
}

func (c cluster) ClientCA() string                  { return c.ca }
func (c cluster) APIServer() configv1.APIServerSpec { return c.spec }
func (c cluster) Ready() error                      { return c.ready }

func withFiles(options server.Options, path string) server.Options {
	options.Listen, options.CertFile, options.KeyFile = "127.0.0.1:0", path+".crt", path+".key"
	return options
}

func serve(t *testing.T, options server.Options, c cluster, leading bool) string {
	t.Helper()
	if options.CertFile == "" {
		path := filepath.Join(t.TempDir(), "tls")
		testenv.NewCertificate(t, "server", nil).Save(t, path)
		options = withFiles(options, path)
	}
	s, err := server.Listen(options)
	testenv.Must(t, err)
	collector := &metrics.Collector{}
	if leading {
		collector.Publish(metrics.Snapshot{})
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Serve(ctx, collector, c, nil) }()
	t.Cleanup(func() { cancel(); testenv.Must(t, <-done) })
	return "https://" + s.Address()
}

func get(url string, config *tls.Config) (*http.Response, error) {
	config.InsecureSkipVerify = true
	response, err := (&http.Client{Transport: &http.Transport{TLSClientConfig: config}}).Get(url)
	if err == nil {
		err = response.Body.Close()
	}
	return response, err
}

func TestWhoMayRead(t *testing.T) {
	ca := testenv.NewCertificate(t, "ca", nil)
	trusting, prometheus := cluster{ca: ca.PEM}, testenv.NewCertificate(t, scraper, ca)
	for name, c := range map[string]struct {
		options server.Options
		cluster cluster
		standby bool
		client  *testenv.Certificate
		path    string
		want    int
	}{
		"Prometheus":     {cluster: trusting, client: prometheus, path: "/metrics", want: 200},
		"no credentials": {cluster: trusting, path: "/metrics", want: 401},
		"another CA":     {cluster: trusting, client: testenv.NewCertificate(t, scraper, testenv.NewCertificate(t, "ca", nil)), path: "/metrics", want: 401},
		"another name":   {cluster: trusting, client: testenv.NewCertificate(t, "admin", ca), path: "/metrics", want: 403},
		"no CA loaded":   {client: prometheus, path: "/metrics", want: 500},
		"HyperShift":     {options: server.Options{Anonymous: true}, path: "/metrics", want: 200},
		"another path":   {cluster: trusting, client: prometheus, path: "/debug/pprof/", want: 404},
		"a standby":      {cluster: trusting, standby: true, client: prometheus, path: "/metrics", want: 503},
		"standby ready":  {standby: true, path: "/readyz", want: 200},
		"not ready":      {cluster: cluster{ready: errors.New("no")}, path: "/readyz", want: 503},
		"alive, unready": {cluster: cluster{ready: errors.New("no")}, path: "/healthz", want: 200},
	} {
		config := &tls.Config{}
		if c.client != nil {
			config.Certificates = []tls.Certificate{c.client.Certificate}
		}
		response, err := get(serve(t, c.options, c.cluster, !c.standby)+c.path, config)
		if testenv.Must(t, err); response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, c.want)
		}
	}
}

func TestTLSPrecedence(t *testing.T) {
	const aes128, aes256 = tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
	modern := &configv1.TLSSecurityProfile{Type: configv1.TLSProfileModernType}
	custom := &configv1.TLSSecurityProfile{Type: configv1.TLSProfileCustomType, Custom: &configv1.CustomTLSProfile{
		TLSProfileSpec: configv1.TLSProfileSpec{MinTLSVersion: configv1.VersionTLS12, Ciphers: []string{"ECDHE-ECDSA-AES256-GCM-SHA384"}},
	}}
	strict := func(profile *configv1.TLSSecurityProfile) configv1.APIServerSpec {
		return configv1.APIServerSpec{TLSSecurityProfile: profile, TLSAdherence: configv1.TLSAdherencePolicyStrictAllComponents}
	}
	for name, c := range map[string]struct {
		options server.Options
		spec    configv1.APIServerSpec
		// cipher is all that a TLS 1.2 client offers.
		cipher uint16
		admit  bool
	}{
		"defaults":                     {cipher: aes128, admit: true},
		"a profile that does not bind": {spec: configv1.APIServerSpec{TLSSecurityProfile: modern}, cipher: aes128, admit: true},
		"a profile's version":          {spec: strict(modern), cipher: aes128},
		"a profile's cipher":           {spec: strict(custom), cipher: aes256, admit: true},
		"not a profile's cipher":       {spec: strict(custom), cipher: aes128},
		"the version flag":             {options: server.Options{MinVersion: "VersionTLS13"}, spec: strict(custom), cipher: aes256},
		"the cipher flag":              {options: server.Options{CipherSuites: []string{tls.CipherSuiteName(aes128)}}, spec: strict(custom), cipher: aes128, admit: true},
	} {
		_, err := get(serve(t, c.options, cluster{spec: c.spec}, true)+"/healthz", &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{c.cipher}})
		if (err == nil) != c.admit {
			t.Errorf("%s: error %v, want admitted=%t", name, err, c.admit)
		}
	}
}

func TestCertificateFollowsItsFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tls")
	url := serve(t, withFiles(server.Options{}, path), cluster{}, true)
	serves := func(want string) {
		t.Helper()
		response, err := get(url+"/healthz", &tls.Config{})
		testenv.Must(t, err)
		if got := response.TLS.PeerCertificates[0].Subject.CommonName; !strings.HasPrefix(got, want) {
			t.Fatalf("serving %q, want %q", got, want)
		}
	}
	serves("cluster-version-operator")
	testenv.NewCertificate(t, "first", nil).Save(t, path)
	serves("first")
	second := testenv.NewCertificate(t, "second", nil)
	testenv.Must(t, os.WriteFile(path+".crt", []byte(second.PEM), 0o600))
	serves("first")
	second.Save(t, path)
	serves("second")
}

func TestBadOptions(t *testing.T) {
	dir := t.TempDir()
	testenv.NewCertificate(t, "server", nil).Save(t, dir+"/tls")
	good := withFiles(server.Options{}, dir+"/tls")
	for want, options := range map[string]server.Options{
		"--serving-cert-file": {Listen: good.Listen},
		"typo.crt":            withFiles(good, dir+"/typo"),
		"nowhere":             withFiles(good, dir+"/nowhere/tls"),
		"tls.key and":         {Listen: good.Listen, CertFile: good.KeyFile, KeyFile: good.CertFile},
		"--listen":            {Listen: "9099", CertFile: good.CertFile, KeyFile: good.KeyFile},
		"--tls-min-version":   {MinVersion: "1.3"},
		"--tls-cipher-suites": {CipherSuites: []string{"ROT13"}},
	} {
		if _, err := server.Listen(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one that names %s", err, want)
		}
	}
}
