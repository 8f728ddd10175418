// Package updates runs the sandbox's update service and signature store.
package updates

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/clusterversionoperator/cluster-version-operator/internal/author/sign"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/graph"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/pull"
	"github.com/clusterversionoperator/cluster-version-operator/internal/fetch/signature"
)

const (
	graphPath = "/graph"
	storePath = "/signatures"
)

// Service serves the graph of the releases tagged in one repository, and their signatures.
type Service struct {
	// Signer holds the key that the sample releases trust. It is new in each sandbox.
	Signer *sign.Signer

	url, repository string
	server          *http.Server
	catalog         pull.Catalog

	mu         sync.Mutex
	risks      map[graph.Edge][]configv1.ConditionalUpdateRisk
	signatures map[string][]byte // By path within the store.
}

// Start starts a service on loopback.
func Start(repository string) (*Service, error) {
	signer, err := sign.GenerateSigner("sandbox")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the update service: %w", err)
	}
	s := &Service{
		Signer: signer, url: "http://" + listener.Addr().String(), repository: repository,
		risks: map[graph.Edge][]configv1.ConditionalUpdateRisk{}, signatures: map[string][]byte{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+graphPath, s.serveGraph)
	mux.HandleFunc("GET "+storePath+"/", s.serveSignature)
	s.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // Returns when the server is closed.
	return s, nil
}

// Close stops the service.
func (s *Service) Close() error { return s.server.Close() }

// GraphURL returns the address of the update service.
func (s *Service) GraphURL() string { return s.url + graphPath }

// StoreURL returns the address of the signature store.
func (s *Service) StoreURL() string { return s.url + storePath }

// SetRisks makes an update conditional, or with no risks plain again.
func (s *Service) SetRisks(from, to string, risks ...configv1.ConditionalUpdateRisk) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.risks[graph.Edge{From: from, To: to}] = risks
}

// Sign signs an image with the sandbox's key, and publishes the signature.
func (s *Service) Sign(image string) error {
	signed, err := s.Signer.Sign(image)
	if err == nil {
		s.Publish(image, signed)
	}
	return err
}

// Publish makes signed the only signature of an image in the store. Nil withdraws it.
func (s *Service) Publish(image string, signed []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.signatures[signature.Path(pull.Digest(image), 1)] = signed
}

func (s *Service) serveSignature(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	signed := s.signatures[strings.TrimPrefix(r.URL.Path, storePath+"/")]
	s.mu.Unlock()
	if signed == nil {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(signed)
}

func (s *Service) serveGraph(w http.ResponseWriter, r *http.Request) {
	tagged, err := s.catalog.List(r.Context(), s.repository, pull.Config{})
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	g := graph.FromRepository(tagged, graph.Query{Channel: r.FormValue("channel"), Architecture: r.FormValue("arch")})
	g.Nodes = append([]graph.Node{}, g.Nodes...) // An empty channel has a list of no nodes, rather than null.
	s.mu.Lock()
	g.Edges = slices.DeleteFunc(g.Edges, func(ends []int) bool {
		edge := graph.Edge{From: g.Nodes[ends[0]].Version, To: g.Nodes[ends[1]].Version}
		if len(s.risks[edge]) > 0 {
			g.ConditionalEdges = append(g.ConditionalEdges, graph.ConditionalEdges{Edges: []graph.Edge{edge}, Risks: s.risks[edge]})
		}
		return len(s.risks[edge]) > 0
	})
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(g)
}
