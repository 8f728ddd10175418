package server

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/library-go/pkg/crypto"
	"k8s.io/client-go/util/cert"
	"k8s.io/klog/v2"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
)

// overrides are the TLS settings that flags fix.
type overrides struct {
	minVersion uint16
	ciphers    []uint16
}

func parseOverrides(options Options) (o overrides, err error) {
	if options.MinVersion != "" {
		if o.minVersion, err = crypto.TLSVersion(options.MinVersion); err != nil {
			return o, fmt.Errorf("--tls-min-version: %q is not one of %s", options.MinVersion, strings.Join(crypto.ValidTLSVersions(), ", "))
		}
	}
	for _, name := range options.CipherSuites {
		cipher, err := crypto.CipherSuite(strings.TrimSpace(name))
		if err != nil {
			return o, fmt.Errorf("--tls-cipher-suites: %w", err)
		}
		o.ciphers = append(o.ciphers, cipher)
	}
	return o, nil
}

// config returns the defaults, overridden by the cluster's TLS profile if the cluster enforces it, and then by o.
func (o overrides) config(spec configv1.APIServerSpec) *tls.Config {
	config := crypto.SecureTLSConfig(&tls.Config{})
	if crypto.ShouldHonorClusterTLSProfile(spec.TLSAdherence) {
		profile := desiredstate.TLSFor(spec.TLSSecurityProfile)
		if version, err := crypto.TLSVersion(profile.MinVersion); err == nil {
			config.MinVersion = version
		}
		config.CipherSuites = []uint16{} // Not nil, which would allow them all.
		for name := range strings.SplitSeq(profile.Ciphers, ",") {
			if cipher, err := crypto.CipherSuite(name); err == nil {
				config.CipherSuites = append(config.CipherSuites, cipher)
			}
		}
	}
	config.MinVersion = cmp.Or(o.minVersion, config.MinVersion)
	if o.ciphers != nil {
		config.CipherSuites = o.ciphers
	}
	return config
}

// certificate follows a pair of files.
type certificate struct {
	certFile, keyFile string

	mu              sync.Mutex
	certPEM, keyPEM []byte
	pair            tls.Certificate
}

// loadCertificate reads the pair. An empty directory is a Secret that has not been issued yet, and
// the probes must not wait for it: a self-signed certificate stands in until then.
func loadCertificate(certFile, keyFile string) (*certificate, error) {
	if certFile == "" || keyFile == "" {
		return nil, errors.New("--serving-cert-file and --serving-key-file are required, unless --listen is empty")
	}
	c := &certificate{certFile: certFile, keyFile: keyFile}
	err := c.reload()
	if errors.Is(err, fs.ErrNotExist) && isEmptyMount(filepath.Dir(certFile)) {
		klog.Background().Info("Serving a self-signed certificate until the real one appears", "file", certFile)
		var chain, key []byte
		if chain, key, err = cert.GenerateSelfSignedCertKey(names.Operator, nil, nil); err == nil {
			c.pair, err = tls.X509KeyPair(chain, key)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("--serving-cert-file and --serving-key-file: %w", err)
	}
	return c, nil
}

// isEmptyMount reports whether a directory holds nothing but a kubelet's own entries.
func isEmptyMount(dir string) bool {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "..") {
			return false
		}
	}
	return err == nil
}

// current returns what the files hold, or the last good pair while they are being replaced.
func (c *certificate) current() tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.reload(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		klog.Background().Error(err, "Keeping the previous serving certificate")
	}
	return c.pair
}

func (c *certificate) reload() error {
	certPEM, certErr := text.ReadFile(c.certFile)
	keyPEM, keyErr := text.ReadFile(c.keyFile)
	if err := cmp.Or(certErr, keyErr); err != nil || c.certPEM != nil && bytes.Equal(certPEM, c.certPEM) && bytes.Equal(keyPEM, c.keyPEM) {
		return err
	}
	c.certPEM, c.keyPEM = certPEM, keyPEM
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", c.certFile, c.keyFile, err)
	}
	c.pair = pair
	return nil
}
