package risk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/egress"
)

const (
	queryDeadline = 5 * time.Minute
	maxReplyBytes = 8 << 20
)

// Prometheus asks the cluster's monitoring about risks and gates. It uses no proxy, and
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
	// Chosen, if set, returns the server that UpdateSettings names. If that has a URL, it replaces all but TokenFile.
	Chosen func() settings.Prometheus

	// ca is the chosen server's bundle.
	ca string
}

// inUse returns the server to ask now.
func (p *Prometheus) inUse() (*Prometheus, error) {
	var chosen settings.Prometheus
	if p.Chosen != nil {
		chosen = p.Chosen()
	}
	if chosen.URL == "" {
		return p, nil
	}
	address, err := url.Parse(chosen.URL)
	if err != nil {
		return nil, fmt.Errorf("spec.prometheus.url of UpdateSettings: %w", egress.Cause(err))
	}
	server := &Prometheus{URL: address, ca: chosen.CA}
	if chosen.SendToken {
		server.TokenFile = p.TokenFile
	}
	return server, nil
}

// Range runs a range query. A warning is an error, since it may stand for series that are missing.
func (p *Prometheus) Range(ctx context.Context, query string, start, end time.Time, step time.Duration) (model.Matrix, error) {
	var result model.Value
	var warnings promv1.Warnings
	err := p.call(ctx, func(ctx context.Context, client promv1.API) (err error) {
		result, warnings, err = client.QueryRange(ctx, query, promv1.Range{Start: start, End: end, Step: step})
		return err
	})
	matrix, isMatrix := result.(model.Matrix)
	switch {
	case err != nil && (p.Chosen == nil || p.Chosen().URL == ""):
		return nil, fmt.Errorf("%w; spec.prometheus.url of UpdateSettings can name another server", err)
	case err != nil:
		return nil, err
	case len(warnings) > 0:
		return nil, fmt.Errorf("the answer came with a warning: %.500s", slices.Min(warnings))
	case !isMatrix || slices.Contains(matrix, nil):
		return nil, errors.New("the answer is not that of a range query")
	}
	return matrix, nil
}

// Matches runs an instant query that must yield one sample, 1 or 0.
func (p *Prometheus) Matches(ctx context.Context, query string) (bool, error) {
	var result model.Value
	err := p.call(ctx, func(ctx context.Context, client promv1.API) (err error) {
		result, _, err = client.Query(ctx, query, time.Time{})
		return err
	})
	if err != nil {
		return false, err
	}
	samples, isVector := result.(model.Vector)
	switch {
	case result == nil:
		return false, errors.New("the query gave no result")
	case !isVector:
		return false, fmt.Errorf("the query gave a %q result instead of a vector", result.Type())
	case len(samples) != 1:
		return false, fmt.Errorf("the query gave %d samples instead of one", len(samples))
	case samples[0] == nil, samples[0].Histogram != nil, samples[0].Timestamp == 0 && samples[0].Value == 0:
		// The library reads an absent value as 0, which would pass for "the risk does not apply".
		return false, errors.New("the query gave a sample without a number instead of 0 or 1")
	case samples[0].Value != 0 && samples[0].Value != 1:
		return false, fmt.Errorf("the query gave %.40s instead of 0 or 1", samples[0].Value)
	}
	return samples[0].Value == 1, nil
}

// Alerts returns the firing alerts that endanger an update, one for each name, sorted.
func (p *Prometheus) Alerts(ctx context.Context) ([]Local, error) {
	var result promv1.AlertsResult
	err := p.call(ctx, func(ctx context.Context, client promv1.API) (err error) {
		result, err = client.Alerts(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	risks := map[string]Local{}
	for _, alert := range result.Alerts {
		name := string(alert.Labels[model.AlertNameLabel])
		if alert.State != promv1.AlertStateFiring || name == "" || !endangersUpdates(alert.Labels) {
			continue
		}
		risk := Local{Name: name, Alert: true, Message: strings.TrimSpace(fmt.Sprintf("The alert %s is firing. %s", name,
			cmp.Or(alert.Annotations["description"], alert.Annotations["summary"], alert.Annotations["message"])))}
		runbook := string(alert.Annotations["runbook_url"])
		if u, err := url.ParseRequestURI(runbook); err == nil && u.Host != "" {
			risk.URL = runbook
		}
		// The server's order varies, and status must not.
		if old, ok := risks[name]; !ok || risk.Message+risk.URL < old.Message+old.URL {
			risks[name] = risk
		}
	}
	return slices.SortedFunc(maps.Values(risks), func(a, b Local) int { return strings.Compare(a.Name, b.Name) }), nil
}

func endangersUpdates(labels model.LabelSet) bool {
	switch labels["alertname"] {
	case "PodDisruptionBudgetAtLimit", "KubeContainerWaiting", "KubeletHealthState", "KubeNodeNotReady",
		"KubeNodeReadinessFlapping", "KubeNodeUnreachable", "VirtHandlerDaemonSetRolloutFailing", "VMCannotBeEvicted":
		return true
	}
	return labels["severity"] == "critical" || labels["openShiftUpdatePrecheck"] == "true"
}

// call makes one request, and words its error for a condition's message.
func (p *Prometheus) call(ctx context.Context, request func(context.Context, promv1.API) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, queryDeadline, fmt.Errorf("no answer after %s", queryDeadline))
	defer cancel()
	p, err := p.inUse()
	if err != nil {
		return err
	}
	transport, err := p.newTransport(ctx)
	if err != nil {
		return err
	}
	// A redirect would take the token to another server.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client, err := api.NewClient(api.Config{Address: p.URL.String(), Client: &http.Client{Transport: transport, CheckRedirect: noRedirects}})
	if err != nil {
		return egress.Cause(err)
	}
	err = request(ctx, promv1.NewAPI(client))
	refusal, refused := errors.AsType[*promv1.Error](err)
	switch {
	case err == nil:
		return nil
	case refused:
		return fmt.Errorf("%s answered %d: %.500s", p.URL.Host, transport.status, serverMessage(refusal))
	case ctx.Err() != nil:
		return fmt.Errorf("asking %s: %w", p.URL.Host, context.Cause(ctx))
	case transport.status == 0:
		return fmt.Errorf("asking %s: %w", p.URL.Host, egress.Cause(err))
	}
	return fmt.Errorf("reading the reply of %s: %.500s", p.URL.Host, err.Error())
}

// serverMessage returns Prometheus's own words, and never the page of a proxy in front of it.
func serverMessage(refusal *promv1.Error) string {
	var reply struct{ Error string }
	switch refusal.Type {
	case promv1.ErrBadResponse, promv1.ErrClient, promv1.ErrServer:
		_ = json.Unmarshal([]byte(refusal.Detail), &reply) // The library leaves the body of most statuses unread.
	default:
		reply.Error = refusal.Msg
	}
	return cmp.Or(reply.Error, "not a reply of the Prometheus API")
}
