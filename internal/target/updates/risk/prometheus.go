package risk

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

const (
	queryDeadline = 5 * time.Minute
	maxReplyBytes = 8 << 20
)

// Prometheus asks the cluster's monitoring about risks. It uses no proxy, and
// reads its files at each request, so that they can be rotated.
type Prometheus struct {
	// URL is the server's base. It may carry a query string.
	URL *url.URL
	// CAFile holds the roots for HTTPS. Empty means the system's.
	CAFile string
	// TokenFile holds a bearer token, which is sent only over HTTPS.
	TokenFile string
	// Address, if set, returns the IP address to dial in place of the URL's host.
	Address func(context.Context) (string, error)
}

// Matches runs an instant query that must yield one sample, 1 or 0.
func (p *Prometheus) Matches(ctx context.Context, query string) (bool, error) {
	var data struct {
		ResultType string          `json:"resultType"`
		Result     json.RawMessage `json:"result"`
	}
	if err := p.get(ctx, "api/v1/query", url.Values{"query": {query}}, &data); err != nil {
		return false, err
	}
	var samples []struct {
		Value [2]json.RawMessage `json:"value"`
	}
	if data.ResultType != "vector" || json.Unmarshal(data.Result, &samples) != nil {
		return false, fmt.Errorf("the query gave a %.40q result instead of a vector", data.ResultType)
	}
	if len(samples) != 1 {
		return false, fmt.Errorf("the query gave %d samples instead of one", len(samples))
	}
	text := strings.Trim(string(samples[0].Value[1]), `"`)
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value != 0 && value != 1 {
		return false, fmt.Errorf("the query gave %.40s instead of 0 or 1", text)
	}
	return value == 1, nil
}

// Alerts returns the firing alerts that endanger an update, one for each name, sorted.
func (p *Prometheus) Alerts(ctx context.Context) ([]Local, error) {
	var data struct {
		Alerts []struct {
			Labels      map[string]string `json:"labels"`
			Annotations map[string]string `json:"annotations"`
			State       string            `json:"state"`
		} `json:"alerts"`
	}
	if err := p.get(ctx, "api/v1/alerts", nil, &data); err != nil {
		return nil, err
	}
	risks := map[string]Local{}
	for _, alert := range data.Alerts {
		name := alert.Labels["alertname"]
		if alert.State != "firing" || name == "" || !endangersUpdates(alert.Labels) {
			continue
		}
		risk := Local{Name: name, Alert: true, Message: strings.TrimSpace(fmt.Sprintf("The alert %s is firing. %s", name,
			cmp.Or(alert.Annotations["description"], alert.Annotations["summary"], alert.Annotations["message"])))}
		if runbook, err := url.ParseRequestURI(alert.Annotations["runbook_url"]); err == nil && runbook.Host != "" {
			risk.URL = alert.Annotations["runbook_url"]
		}
		// The server's order varies, and status must not.
		if old, ok := risks[name]; !ok || risk.Message+risk.URL < old.Message+old.URL {
			risks[name] = risk
		}
	}
	return slices.SortedFunc(maps.Values(risks), func(a, b Local) int { return strings.Compare(a.Name, b.Name) }), nil
}

func endangersUpdates(labels map[string]string) bool {
	switch labels["alertname"] {
	case "PodDisruptionBudgetAtLimit", "KubeContainerWaiting", "KubeletHealthState", "KubeNodeNotReady",
		"KubeNodeReadinessFlapping", "KubeNodeUnreachable", "VirtHandlerDaemonSetRolloutFailing", "VMCannotBeEvicted":
		return true
	}
	return labels["severity"] == "critical" || labels["openShiftUpdatePrecheck"] == "true"
}

// get decodes the data of a reply into the value that data points to.
func (p *Prometheus) get(ctx context.Context, path string, parameters url.Values, data any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, queryDeadline, fmt.Errorf("no answer after %s", queryDeadline))
	defer cancel()
	u := p.URL.JoinPath(path)
	query := u.Query()
	maps.Copy(query, parameters)
	u.RawQuery = query.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return egress.Cause(err)
	}
	if password, ok := u.User.Password(); ok {
		req.SetBasicAuth(u.User.Username(), password)
	}
	transport, err := p.prepare(req)
	if err != nil {
		return err
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return fmt.Errorf("asking %s: %w", u.Host, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(egress.Limit(resp.Body, maxReplyBytes))
	if err != nil {
		return fmt.Errorf("reading the reply of %s: %w", u.Host, err)
	}
	reply := struct {
		Status string `json:"status"`
		Error  string `json:"error"`
		Data   any    `json:"data"`
	}{Data: data}
	if err := json.Unmarshal(body, &reply); err != nil || reply.Status != "success" || resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %d: %.500s", u.Host, resp.StatusCode, cmp.Or(reply.Error, "not a reply of the Prometheus API"))
	}
	return nil
}

// prepare adds the token to req, and returns the transport to send it with.
func (p *Prometheus) prepare(req *http.Request) (*http.Transport, error) {
	transport := &http.Transport{DisableKeepAlives: true, TLSHandshakeTimeout: egress.DefaultTimeout, TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}}
	if p.Address != nil {
		ip, err := p.Address(req.Context())
		if err != nil {
			return nil, err
		}
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			_, port, _ := net.SplitHostPort(address)
			return (&net.Dialer{Timeout: egress.DefaultTimeout}).DialContext(ctx, network, net.JoinHostPort(ip, port))
		}
	}
	if req.URL.Scheme != "https" {
		return transport, nil
	}
	if p.CAFile != "" {
		bundle, err := os.ReadFile(p.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--metrics-ca-bundle-file: %w", err)
		}
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(strings.TrimPrefix(string(bundle), "\ufeff"))) {
			return nil, errors.New("--metrics-ca-bundle-file: " + p.CAFile + " holds no PEM certificate")
		}
	}
	if p.TokenFile != "" {
		token, err := os.ReadFile(p.TokenFile)
		if err != nil {
			return nil, fmt.Errorf("--metrics-token-file: %w", err)
		}
		req.Header.Set("Authorization", "Bearer "+strings.Trim(string(token), "\ufeff \r\n"))
	}
	return transport, nil
}
