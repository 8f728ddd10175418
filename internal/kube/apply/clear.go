package apply

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/ownership"
)

// maxDryRuns bounds the dry runs in each search for the fields at fault.
const maxDryRuns = 200

// clearConflicts writes a manifest that is valid alone but not once merged with what is live, such as a new
// strategy beside the old one's defaults. It removes a live field only if a dry run shows that this
// alone ends one of the server's complaints and starts none. If that does not end them all, nothing
// is written and the refusal stands.
func (w Writer) clearConflicts(ctx context.Context, desired, live *unstructured.Unstructured, refusal error) (Written, error) {
	merged := ownership.Merge(live, desired)
	s := search{dryRun: func(object map[string]any) error {
		_, err := w.asDryRun().update(ctx, &unstructured.Unstructured{Object: object}, desired)
		return err
	}}
	// Most refusals are no clash, which one dry run without any of the candidates shows.
	bare := merged.Object
	candidates := candidatesOf(merged, desired, refusal)
	for _, candidate := range slices.Backward(candidates) {
		bare = without(bare, candidate.path).(map[string]any)
	}
	if len(candidates) == 0 {
		return Written{}, refusal
	}
	if err := s.dryRun(bare); err != nil && !apierrors.IsInvalid(err) {
		return Written{}, err
	} else if slices.ContainsFunc(causes(err), func(cause metav1.StatusCause) bool { return slices.Contains(causes(refusal), cause) }) {
		return Written{}, refusal
	}

	var cleared []string
	for left := refusal; left != nil; {
		var path []string
		if path, left = s.findConflict(merged.Object, byNearness(candidatesOf(merged, desired, left), left), left); path == nil {
			return Written{}, cmp.Or(s.err, refusal)
		}
		merged.Object, cleared = without(merged.Object, path).(map[string]any), append(cleared, strings.Join(path, "."))
	}
	object, err := w.update(ctx, merged, desired)
	return Written{Object: object, Cleared: cleared}, err
}

// search tries leaving out one field at a time.
type search struct {
	dryRun  func(map[string]any) error
	dryRuns int
	// err is an error that is no verdict on a field. It ends the search.
	err error
}

// findConflict returns the first of some fields without which the server complains less, narrowed to the
// smallest part of it that does as much, and what the server then still says.
func (s *search) findConflict(object map[string]any, fields []field, refusal error) (path []string, left error) {
	for _, f := range fields {
		if s.dryRuns++; s.dryRuns > maxDryRuns || s.err != nil {
			break
		}
		left := s.dryRun(without(object, f.path).(map[string]any))
		if left != nil && !apierrors.IsInvalid(left) {
			s.err = left
		} else if complainsLess(left, refusal) {
			if part, leftByPart := s.findConflict(object, extras(f.value, nil, f.path), refusal); part != nil && len(causes(leftByPart)) <= len(causes(left)) {
				return part, leftByPart
			} else if s.err == nil && s.dryRuns <= maxDryRuns {
				return f.path, left
			}
		}
	}
	return nil, refusal
}

// complainsLess reports whether a refusal, which may be nil, has fewer causes than another and no new one.
func complainsLess(after, before error) bool {
	count := map[[2]string]int{}
	for _, cause := range causes(before) {
		count[[2]string{cause.Field, string(cause.Type)}]++
	}
	for _, cause := range causes(after) {
		key := [2]string{cause.Field, string(cause.Type)}
		if count[key]--; count[key] < 0 {
			return false
		}
	}
	return after == nil || len(causes(after)) > 0 && len(causes(after)) < len(causes(before))
}

// candidatesOf returns the fields that merged has beyond the manifest, in the sections that a refusal names.
func candidatesOf(merged, desired *unstructured.Unstructured, refusal error) []field {
	return slices.DeleteFunc(extras(merged.Object, desired.Object, nil), func(f field) bool {
		return f.path[0] == "metadata" || f.path[0] == "status" || nearness(f.path, refusal) == 0
	})
}

func byNearness(fields []field, refusal error) []field {
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(nearness(b.path, refusal), nearness(a.path, refusal)) })
	return fields
}

// nearness is the longest start that a path shares with a cause. A top-level section alone counts
// only if the cause, or the path, names no more than that.
func nearness(path []string, refusal error) (longest int) {
	for _, cause := range causes(refusal) {
		blamed, shared := splitField(cause.Field), 0
		for shared < min(len(blamed), len(path)) && blamed[shared] == path[shared] {
			shared++
		}
		if shared >= min(2, len(blamed), len(path)) {
			longest = max(longest, shared)
		}
	}
	return longest
}

// splitField reads a validation error's path, such as spec.ports[1].name.
func splitField(path string) []string {
	if path == "<nil>" {
		return []string{"spec"} // A custom resource's oneOf gives no place.
	}
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// field is a value in an object, with the keys and list indexes that lead to it.
type field struct {
	path  []string
	value any
}

// extras returns what have holds and want does not, in order. Merge puts the manifest's items first.
func extras(have, want any, at []string) (found []field) {
	visit := func(name string, child, wanted any, isWanted bool) {
		if path := append(slices.Clone(at), name); isWanted {
			found = append(found, extras(child, wanted, path)...)
		} else {
			found = append(found, field{path, child})
		}
	}
	switch v := have.(type) {
	case map[string]any:
		fields, _ := want.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(v)) {
			wanted, isWanted := fields[name]
			visit(name, v[name], wanted, isWanted)
		}
	case []any:
		items, _ := want.([]any)
		for i, item := range v {
			var wanted any
			if i < len(items) {
				wanted = items[i]
			}
			visit(strconv.Itoa(i), item, wanted, i < len(items))
		}
	}
	return found
}

// without returns a value less one of the paths that extras gives. It copies only what lies on the way.
func without(value any, path []string) any {
	if fields, isMap := value.(map[string]any); isMap {
		if fields = maps.Clone(fields); len(path) == 1 {
			delete(fields, path[0])
		} else {
			fields[path[0]] = without(fields[path[0]], path[1:])
		}
		return fields
	}
	items := slices.Clone(value.([]any))
	i, _ := strconv.Atoi(path[0])
	if len(path) == 1 {
		return slices.Delete(items, i, i+1)
	}
	items[i] = without(items[i], path[1:])
	return items
}
