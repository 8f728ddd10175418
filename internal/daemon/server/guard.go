package server

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"net/http"
	"strings"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	authentication "k8s.io/client-go/kubernetes/typed/authentication/v1"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

// scraper is the common name in the client certificate of OpenShift's Prometheus.
const scraper = "system:serviceaccount:openshift-monitoring:prometheus-k8s"

// guard passes on the requests of clients that may read the metrics.
type guard struct {
	clientCA func() string
	// tokens is nil if only certificates count.
	tokens *reviewer
	next   http.Handler
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status := http.StatusUnauthorized
	if chain := r.TLS.PeerCertificates; len(chain) > 0 {
		status = authorizeCertificate(chain, g.clientCA())
	}
	if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok && g.tokens != nil && status != http.StatusOK {
		status = g.tokens.authorize(r.Context(), token)
	}
	if status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
		return
	}
	g.next.ServeHTTP(w, r)
}

// authorizeCertificate returns an HTTP status.
func authorizeCertificate(chain []*x509.Certificate, ca string) int {
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	if !options.Roots.AppendCertsFromPEM([]byte(ca)) {
		return http.StatusInternalServerError
	}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return http.StatusUnauthorized
	}
	if chain[0].Subject.CommonName != scraper {
		return http.StatusForbidden
	}
	return http.StatusOK
}

// How long the API server's answer about a token is used.
const allowedFor, refusedFor = 5 * time.Minute, 5 * time.Second

// reviewer asks the API server about bearer tokens.
type reviewer struct {
	authentication authentication.AuthenticationV1Interface
	authorization  authorization.AuthorizationV1Interface
	// Refusals are kept apart, so that a flood of bad tokens does not push out the good ones.
	allowed, refused *cache.LRUExpireCache
}

func newReviewer(config *rest.Config) (r *reviewer, err error) {
	config = rest.CopyConfig(config)
	// Anyone who reaches the port can cause a review, so these have a rate limit.
	config.QPS, config.Burst, config.Timeout = 5, 10, 10*time.Second
	r = &reviewer{allowed: cache.NewLRUExpireCache(64), refused: cache.NewLRUExpireCache(256)}
	if r.authentication, err = authentication.NewForConfig(config); err != nil {
		return nil, err
	}
	r.authorization, err = authorization.NewForConfig(config)
	return r, err
}

// authorize returns an HTTP status.
func (r *reviewer) authorize(ctx context.Context, token string) int {
	key := sha256.Sum256([]byte(token))
	if _, ok := r.allowed.Get(key); ok {
		return http.StatusOK
	}
	if status, ok := r.refused.Get(key); ok {
		return status.(int)
	}
	status, err := r.review(ctx, token)
	switch {
	case err != nil:
		klog.FromContext(ctx).V(2).Info("Cannot review a metrics client's token", "reason", err)
		return http.StatusServiceUnavailable
	case status == http.StatusOK:
		r.allowed.Add(key, status, allowedFor)
	default:
		r.refused.Add(key, status, refusedFor)
	}
	return status
}

func (r *reviewer) review(ctx context.Context, token string) (int, error) {
	who, err := r.authentication.TokenReviews().Create(ctx, &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
	if err != nil || !who.Status.Authenticated {
		return http.StatusUnauthorized, err
	}
	user := who.Status.User
	question := authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: "/metrics"},
	}
	for key, values := range user.Extra {
		question.Extra[key] = authorizationv1.ExtraValue(values)
	}
	access, err := r.authorization.SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{Spec: question}, metav1.CreateOptions{})
	if err != nil || !access.Status.Allowed {
		return http.StatusForbidden, err
	}
	return http.StatusOK, nil
}
