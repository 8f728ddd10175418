package orphans

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestNamed(t *testing.T) {
	found := []Orphan{{Kind: "ConfigMap", Namespace: "a", Name: "old"}, {Kind: "ConfigMap", Namespace: "b", Name: "old"}, {Group: "apps", Kind: "Deployment", Namespace: "c", Name: "web"}}
	aliases := map[schema.GroupKind][]string{{Kind: "ConfigMap"}: {"configmaps", "cm"}, {Group: "apps", Kind: "Deployment"}: {"deployments", "deploy"}}
	for name, want := range map[string]string{
		"configmaps": "a b ", "ConfigMap/b/old": "b ", "deploy/web": "c ", "deployments.apps": "c ",
		"cm/old": "2 orphans match", "cm/": "no orphan matches", "deploy.example.com": "no orphan matches",
	} {
		named, err := Named(found, []string{name}, aliases)
		var got strings.Builder
		for _, o := range named {
			got.WriteString(o.Namespace + " ")
		}
		if got.String() != want && (err == nil || len(want) < 5 || !strings.HasPrefix(fmt.Sprint(err), want)) {
			t.Errorf("%s: got %q, %v; want %q", name, got.String(), err, want)
		}
	}
}
