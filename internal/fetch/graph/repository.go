package graph

import (
	"encoding/json"
	"slices"

	"github.com/blang/semver/v4"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
)

// FromRepository builds the graph of the query's channel and architecture
// from the releases tagged in a repository. A release that names no channel is
// in all. Images whose metadata is unreadable are left out, so that one bad
// push does not hide the rest. If two share a version, a tag equal to the
// version decides, and then the order given.
func FromRepository(tagged []pull.Tagged, q Query) *Graph {
	type releaseMetadata struct {
		Version  string   `json:"version"`
		Previous []string `json:"previous"`
		Next     []string `json:"next"`
		Metadata Metadata `json:"metadata"`
	}
	g := &Graph{}
	var releases []releaseMetadata
	for _, image := range tagged {
		var r releaseMetadata
		if json.Unmarshal(text.Decode(image.Metadata), &r) != nil {
			continue
		}
		node := Node{Version: r.Version, Payload: image.Image, Metadata: r.Metadata}
		if r.Metadata[names.ArchitectureKey] != Multi {
			delete(r.Metadata, names.ArchitectureKey)
		}
		_, err := semver.Parse(r.Version)
		channels := node.channels()
		if err != nil || (r.Metadata[names.ArchitectureKey] == Multi) != (q.Architecture == Multi) || len(channels) > 0 && !slices.Contains(channels, q.Channel) {
			continue
		}
		if i := g.find(r.Version); i < 0 {
			g.Nodes, releases = append(g.Nodes, node), append(releases, r)
		} else if image.Tag == r.Version {
			g.Nodes[i], releases[i] = node, r
		}
	}

	// The running release need not be tagged any more, as long as another names it.
	if g.find(q.Version) < 0 && slices.ContainsFunc(releases, func(r releaseMetadata) bool { return slices.Contains(r.Previous, q.Version) }) {
		g.Nodes = append(g.Nodes, Node{Version: q.Version})
	}
	index := map[string]int{}
	for i, node := range g.Nodes {
		index[node.Version] = i
	}
	for i, r := range releases {
		for _, version := range r.Previous {
			if from, ok := index[version]; ok {
				g.Edges = append(g.Edges, []int{from, i})
			}
		}
		for _, version := range r.Next {
			if to, ok := index[version]; ok {
				g.Edges = append(g.Edges, []int{i, to})
			}
		}
	}
	return g
}
