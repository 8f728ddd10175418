package orphans

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// Named returns the orphans that are named as KIND, KIND/NAME or KIND/NAMESPACE/NAME. A name that
// matches none is an error, and so is one that means one object and matches several.
func Named(found []Orphan, names []string, aliases map[schema.GroupKind][]string) ([]Orphan, error) {
	chosen := map[payload.ID]bool{}
	for _, name := range names {
		kind, object, single := strings.Cut(name, "/")
		kind, group, grouped := strings.Cut(strings.ToLower(kind), ".")
		count := 0
		for _, o := range found {
			ofKind := strings.EqualFold(kind, o.Kind) || slices.Contains(aliases[o.ID().GroupKind()], kind)
			if ofKind && (!grouped || group == o.Group) && (!single || object == o.Name || object == o.Namespace+"/"+o.Name) {
				chosen[o.ID()] = true
				count++
			}
		}
		if count == 0 {
			return nil, fmt.Errorf("no orphan matches %q; name them as KIND, KIND/NAME or KIND/NAMESPACE/NAME", name)
		} else if single && count > 1 {
			return nil, fmt.Errorf("%d orphans match %q; name one as KIND/NAMESPACE/NAME, or with KIND.GROUP", count, name)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(o Orphan) bool { return !chosen[o.ID()] }), nil
}
