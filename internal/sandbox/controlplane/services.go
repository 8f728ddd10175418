package controlplane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"time"

	certutil "k8s.io/client-go/util/cert"
)

// Services is the API server's way to the Services of the cluster. There is no pod network, so it
// sends each such connection as an HTTP CONNECT to a Unix socket, and never dials an address.
type Services struct {
	// Socket is where a stand-in may listen.
	Socket string
	// CA is the PEM certificate that the API server trusts for a webhook without a caBundle.
	CA []byte

	key       *ecdsa.PrivateKey
	authority *x509.Certificate
}

const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection:
    proxyProtocol: HTTPConnect
    transport:
      uds:
        udsName: %q
`

// routeServices sets up c.Services, and writes the files that tell the API server of it.
func (c *ControlPlane) routeServices() (err error) {
	s := &Services{Socket: c.path("services.sock")}
	if s.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return err
	}
	if s.authority, err = certutil.NewSelfSignedCACert(certutil.Config{CommonName: "sandbox-stand-in"}, s.key); err != nil {
		return err
	}
	s.CA, c.Services = pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: s.authority.Raw}), s
	return errors.Join(
		os.WriteFile(c.path("services-ca.crt"), s.CA, 0o600),
		os.WriteFile(c.path("egress.yaml"), fmt.Appendf(nil, egressConfig, s.Socket), 0o600),
	)
}

// Certificate returns a serving certificate for a host, signed by CA.
func (s *Services) Certificate(host string) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		DNSNames: []string{host}, NotBefore: time.Now().Add(-time.Hour), NotAfter: s.authority.NotAfter,
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, s.authority, key.Public(), s.key)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
