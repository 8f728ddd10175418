package client

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

func TestArchitectures(t *testing.T) {
	cluster := func(pods string) *rest.Config {
		return testenv.StaticServer(t, map[string]string{
			"/api/v1/nodes": `{apiVersion: meta.k8s.io/v1, kind: PartialObjectMetadataList, items: [
  {metadata: {name: a, labels: {kubernetes.io/arch: arm64}}}, {metadata: {name: b, labels: {kubernetes.io/arch: s390x}}}]}`,
			"/api/v1/namespaces/" + names.Namespace + "/pods": "{apiVersion: v1, kind: PodList, items: [" + pods + "]}",
		})
	}
	forbidding := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	defer forbidding.Close()
	for want, config := range map[string]*rest.Config{
		"[]":            {Host: forbidding.URL},
		"[arm64 s390x]": cluster("{spec: {nodeName: b}}"),
		"[s390x]":       cluster("{spec: {nodeName: b}, status: {conditions: [{type: Ready, status: 'True'}]}}"),
	} {
		connected, err := kube.New(config)
		testenv.Must(t, err)
		if got, err := (&Client{Client: connected}).Architectures(t.Context()); err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
}
