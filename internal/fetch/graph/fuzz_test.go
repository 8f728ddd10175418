package graph

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(`{"nodes":[{"version":"1.0.0","payload":"a"},{"version":"1.0.1","payload":"b"},{"version":"1.1.0","payload":"c"}],"edges":[[0,1],[0,2]]}`)
	f.Add(`{"nodes":[{"version":"1.0.0","payload":"a"}],"edges":[[0,-1]],"conditionalEdges":[{"edges":[{"from":"1.0.0","to":"2"}],"risks":[{}]}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		g, err := Parse([]byte(data))
		if err != nil {
			return
		}
		if updates, err := g.Updates(Query{Version: "1.0.0"}); err == nil && !slices.IsSortedFunc(updates.Plain, CompareNewestFirst) {
			t.Errorf("the updates are not sorted: %v", updates.Plain)
		}
	})
}

func FuzzSplitServices(f *testing.F) {
	f.Add(" https://a/x,y,, oci://b/r,file:///g,")
	f.Fuzz(func(t *testing.T, list string) {
		for _, service := range SplitServices(list) {
			if service == "" || service != strings.TrimSpace(service) {
				t.Errorf("%q has the item %q", list, service)
			}
		}
	})
}
