package updates_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates"
	"github.com/clusterversionoperator/cluster-version-operator/internal/target/updates/risk"
)

func TestFind(t *testing.T) {
	replies := map[string]string{
		"/graph": `{"nodes":[{"version":"1.0.0","payload":"r@0"},{"version":"1.0.1","payload":"r@1"},{"version":"1.0.2","payload":"r@2"}],"edges":[[0,1]],
			"conditionalEdges":[{"edges":[{"from":"1.0.0","to":"1.0.2"}],"risks":[
				{"name":"Slow","message":"m","url":"https://risk.test","matchingRules":[{"type":"PromQL","promql":{"promql":"slow"}}]}]}]}`,
		"/up/api/v1/query":  `{"status":"success","data":{"resultType":"vector","result":[{"value":[1,"0"]}]}}`,
		"/up/api/v1/alerts": `{"status":"success","data":{"alerts":[{"state":"firing","labels":{"alertname":"Down","severity":"critical"}}]}}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if replies[r.URL.Path] == "" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(w, replies[r.URL.Path])
	}))
	defer server.Close()

	for title, c := range map[string]struct {
		service, prometheus string
		gated               bool
		files               pull.Files
		want                string
	}{
		"the risk does not apply":       {service: "/graph", prometheus: "/up", want: "2 available"},
		"an alert fires":                {service: "/graph", prometheus: "/up", gated: true, want: "0 available"},
		"Prometheus is down":            {service: "/graph", prometheus: "/down", gated: true, want: "1 available"},
		"the service is down":           {service: "/down", prometheus: "/up", want: graph.ResponseFailed},
		"a flag's file cannot be found": {service: "/graph", prometheus: "/up", files: pull.Files{CABundle: t.TempDir() + "/absent"}, want: graph.RemoteFailed},
	} {
		t.Run(title, func(t *testing.T) {
			address, _ := url.Parse(server.URL + c.prometheus)
			changed := make(chan struct{}, 100)
			finder := updates.New(t.Context(), updates.Options{Interval: time.Hour, Files: c.files, Prometheus: &risk.Prometheus{URL: address}}, func() { changed <- struct{}{} })
			in := updates.Input{Version: &configv1.ClusterVersion{}, Gated: c.gated, Query: graph.Query{
				Services: []string{server.URL + c.service}, Channel: "stable", ClusterID: "id", Version: "1.0.0", Architecture: "amd64",
			}}
			found := finder.Find(in, time.Now())
			for ; found == nil || found.Lists.Pending; found = finder.Find(in, time.Now()) {
				select {
				case <-changed:
				case <-time.After(time.Minute):
					t.Fatalf("timed out with %+v", found)
				}
			}
			got := fmt.Sprint(len(found.Lists.Available), " available")
			if found.Err != nil {
				got = found.Err.Reason
			}
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			in.Query.Channel = "fast"
			if found := finder.Find(in, time.Now()); found != nil {
				t.Errorf("another channel got the old answer: %+v", found)
			}
		})
	}
}
