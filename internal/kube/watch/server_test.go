package watch

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/testenv"
)

// server serves one ConfigMap and one Secret, at whatever resource versions a test chooses. A real API server
// cannot be made to hold an event back or to go back in time at a given moment.
type server struct {
	mu sync.Mutex
	// revision is the store's version and version the object's, which is absent if that is zero.
	revision, version int
	// secret is the Secret's version, or unlistable.
	secret int
	// refusal, if set, is the code with which lists of ConfigMaps are answered.
	refusal       int
	lists, writes int
	watches       []chan metav1.WatchEvent
}

const unlistable = -1

func spec() Spec {
	return Spec{Resource: corev1.SchemeGroupVersion.WithResource("configmaps"), Namespace: "n", Name: "a"}
}

func object(version int) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	o.SetAPIVersion("v1")
	o.SetKind("ConfigMap")
	o.SetNamespace("n")
	o.SetName("a")
	o.SetResourceVersion(strconv.Itoa(version))
	return o
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	out, ours := json.NewEncoder(w), path.Base(r.URL.Path) == "configmaps"
	if r.URL.Query().Get("watch") == "true" {
		events := make(chan metav1.WatchEvent, 10)
		if ours {
			s.with(func() { s.watches = append(s.watches, events) })
		}
		for http.NewResponseController(w).Flush() == nil {
			select {
			case event, open := <-events:
				if !open || out.Encode(event) != nil {
					return
				}
			case <-r.Context().Done():
				return
			}
		}
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion("v1")
	list.SetKind("ConfigMapList")
	list.SetResourceVersion(strconv.Itoa(s.revision))
	switch {
	case r.Method != http.MethodGet:
		s.writes++
		_ = out.Encode(object(s.version))
		return
	case ours && s.refusal != 0:
		w.WriteHeader(s.refusal)
		return
	case path.Base(r.URL.Path) == "secrets" && s.secret == unlistable:
		w.WriteHeader(http.StatusInternalServerError)
		return
	case r.URL.Query().Get("fieldSelector") == "metadata.name=created":
	case path.Base(r.URL.Path) == "secrets":
		list.Items = append(list.Items, *object(s.secret))
	case ours:
		if s.lists++; s.version != 0 {
			list.Items = append(list.Items, *object(s.version))
		}
	}
	_ = out.Encode(list)
}

func (s *server) with(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *server) await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	await(t, what, func() (ok bool) {
		s.with(func() { ok = holds() })
		return ok
	})
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	testenv.Eventually(t, func() error {
		if !holds() {
			return errors.New("waiting for " + what)
		}
		return nil
	})
}

// send delivers an event once a watch is open.
func (s *server) send(t *testing.T, kind string, version int) {
	t.Helper()
	raw, err := object(version).MarshalJSON()
	testenv.Must(t, err)
	event := metav1.WatchEvent{Type: kind}
	event.Object.Raw = raw
	s.await(t, "a watch", func() bool { return len(s.watches) > 0 })
	s.with(func() { s.watches[0] <- event })
}

// cut ends the watches, and changes the server meanwhile.
func (s *server) cut(t *testing.T, change func()) {
	t.Helper()
	s.await(t, "a watch", func() bool { return len(s.watches) > 0 })
	s.with(func() {
		change()
		for _, events := range s.watches {
			close(events)
		}
		s.watches = nil
	})
}

// subject is a source of the object's resource version, with a guard over it.
type subject struct {
	*Source[string]
	client   *kube.Client
	hub      *Hub
	restored chan struct{}

	mu       sync.Mutex
	notified []string
}

func (s *server) watch(t *testing.T) *subject {
	t.Helper()
	listener := httptest.NewServer(s)
	sub := &subject{restored: make(chan struct{})}
	guard := NewRestoreGuard(func() { close(sub.restored) }, spec())
	var err error
	sub.client, err = kube.New(&rest.Config{Host: listener.URL, WrapTransport: guard.Wrap})
	testenv.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	hub := NewHub(ctx, sub.client, func(string) {})
	sub.hub = hub
	hub.Guard(guard)
	t.Cleanup(func() {
		cancel()
		hub.Wait()
		listener.Close()
	})
	sub.mu.Lock()
	defer sub.mu.Unlock()
	sub.Source = Start(hub, spec(), (*unstructured.Unstructured).GetResourceVersion, func(key Key) {
		sub.mu.Lock()
		defer sub.mu.Unlock()
		if key != (Key{}) {
			sub.notified = append(sub.notified, sub.One())
		}
	})
	return sub
}

// heard returns the version that the source held at each notice.
func (s *subject) heard() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notified)
}

func (s *subject) hears(t *testing.T, want ...string) {
	t.Helper()
	if await(t, "notices", func() bool { return len(s.heard()) >= len(want) }); !slices.Equal(s.heard(), want) {
		t.Fatalf("the notices were %q, want %q", s.heard(), want)
	}
}

func (s *subject) write(t *testing.T) error {
	_, err := s.client.Dynamic.Resource(spec().Resource).Namespace("n").Update(t.Context(), object(1), metav1.UpdateOptions{})
	return err
}
