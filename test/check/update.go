// Package check judges an update from outside the operator: by the API server's audit log and by
// the objects that it leaves behind.
package check

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/restmapper"

	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/controlplane"
	"github.com/clusterversionoperator/cluster-version-operator/internal/sandbox/release"
)

// Update is the record of one update.
type Update struct {
	From, To *release.Release
	Mapper   meta.RESTMapper
	// Log holds everyone's requests since just before the update was asked for.
	Log controlplane.Requests
}

// Record gathers the record of an update that was asked for after since.
func Record(s *sandbox.Sandbox, from, to *release.Release, since controlplane.Mark) (Update, error) {
	mapper, err := Mapper(s)
	if err != nil {
		return Update{}, err
	}
	log, err := s.Plane.Audit(since)
	return Update{From: from, To: to, Mapper: mapper, Log: log}, err
}

// Mapper returns a mapper for the kinds that the cluster serves now.
func Mapper(s *sandbox.Sandbox) (meta.RESTMapper, error) {
	groups, err := restmapper.GetAPIGroupResources(s.Kube.Discovery())
	if err != nil {
		return nil, err
	}
	return restmapper.NewDiscoveryRESTMapper(groups), nil
}

// All returns every violation of Order, Deletions, Progress, Completion and Reruns.
func (u Update) All() error {
	return errors.Join(u.Order(), u.Deletions(), u.Progress(), u.Completion(), u.Reruns())
}

// address is an object as the audit log names it.
type address struct{ group, resource, namespace, name string }

func addressOf(r controlplane.Request) address {
	return address{r.Group, r.Resource, r.Namespace, r.Name}
}

// address returns the zero address for a kind that is not served.
func (u Update) address(id release.ID) address {
	mapping, err := u.Mapper.RESTMapping(id.GroupKind())
	if err != nil {
		return address{}
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		id.Namespace = ""
	}
	return address{id.Group, mapping.Resource.Resource, id.Namespace, id.Name}
}

func byOperator(r controlplane.Request) bool {
	return r.User == controlplane.Operator || r.User == controlplane.SecondOperator || r.User == controlplane.OperatorAccount
}

// created reports whether a successful write made its object.
func created(r controlplane.Request) bool { return r.Code == http.StatusCreated && r.Subresource == "" }

// deleted reports whether a successful write deleted its object, or began to.
func deleted(r controlplane.Request) bool { return r.Verb == "delete" }

// changes returns everyone's successful writes, by object.
func (u Update) changes() map[address]controlplane.Requests {
	changes := map[address]controlplane.Requests{}
	for _, r := range u.Log.Writes().Where(controlplane.Request.Succeeded) {
		changes[addressOf(r)] = append(changes[addressOf(r)], r)
	}
	return changes
}

// PayloadWrites returns the operator's writes to objects of the target release.
func (u Update) PayloadWrites() controlplane.Requests {
	payload := map[address]bool{}
	for _, o := range u.To.Objects {
		payload[u.address(o.ID)] = true
	}
	return u.Log.Writes().Where(func(r controlplane.Request) bool { return byOperator(r) && payload[addressOf(r)] })
}

// Changed reports whether a manifest of the target differs from that of the release before.
func (u Update) Changed(o release.Object) bool {
	old, ok := u.From.Find(o.ID)
	return !ok || !bytes.Equal(old.JSON, o.JSON)
}

// Deletions returns an error for each deletion without cause. The causes are a manifest that says
// so, and a changed role binding or a Job that is due, which may be replaced once.
func (u Update) Deletions() error {
	allowed := map[address]bool{}
	for _, o := range u.To.Objects {
		if o.Delete || o.Kind == "Job" && u.due(o) || strings.HasSuffix(o.Kind, "RoleBinding") && u.Changed(o) {
			allowed[u.address(o.ID)] = true
		}
	}
	var errs []error
	for _, r := range u.Log.Writes() {
		if !byOperator(r) || !strings.HasPrefix(r.Verb, "delete") || !r.Succeeded() || isRecord(r.Namespace, r.Name) {
			continue
		}
		if !allowed[addressOf(r)] {
			errs = append(errs, fmt.Errorf("deleted without cause: %s", r))
		}
		delete(allowed, addressOf(r))
	}
	return errors.Join(errs...)
}

// isRecord reports whether an object is one in which the operator keeps its own notes.
func isRecord(namespace, name string) bool {
	return namespace == sandbox.Namespace && strings.HasPrefix(name, "cvo-")
}
