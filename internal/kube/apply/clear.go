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

// maxRehearsals bounds the dry runs in each search for the fields at fault.
const maxRehearsals = 200

// clear writes a manifest that is valid alone but not once merged with what is live, such as a new
// strategy beside the old one's defaults. It removes a live field only if a dry run shows that this
// alone ends one of the server's complaints and starts none. If that does not end them all, nothing
// is written and the refusal stands.
func (w Writer) clear(ctx context.Context, desired, live *unstructured.Unstructured, refusal error) (Written, error) {
	merged := ownership.Merge(live, desired)
	s := search{rehearse: func(object map[string]any) error {
		_, err := w.rehearsal().update(ctx, &unstructured.Unstructured{Object: object}, desired)
		return err
	}}
	// Most refusals are no clash, which one dry run without any of the suspects shows.
	bare := merged.Object
	suspects := suspectsOf(merged, desired, refusal)
	for _, path := range slices.Backward(suspects) {
		bare = without(bare, path).(map[string]any)
	}
	if len(suspects) == 0 {
		return Written{}, refusal
	}
	if err := s.rehearse(bare); err != nil && !apierrors.IsInvalid(err) {
		return Written{}, err
	} else if slices.ContainsFunc(causes(err), func(cause metav1.StatusCause) bool { return slices.Contains(causes(refusal), cause) }) {
		return Written{}, refusal
	}

	var cleared []string
	for left := refusal; left != nil; {
		var path []string
		if path, left = s.culprit(merged.Object, byNearness(suspectsOf(merged, desired, left), left), left); path == nil {
			return Written{}, cmp.Or(s.err, refusal)
		}
		merged.Object, cleared = without(merged.Object, path).(map[string]any), append(cleared, strings.Join(path, "."))
	}
	object, err := w.update(ctx, merged, desired)
	return Written{Object: object, Cleared: cleared}, err
}

// search tries leaving out one field at a time.
type search struct {
	rehearse   func(map[string]any) error
	rehearsals int
	// err is an error that is no verdict on a field. It ends the search.
	err error
}

// culprit returns the first of some fields without which the server complains less, narrowed to the
// smallest part of it that does as much, and what the server then still says.
func (s *search) culprit(object map[string]any, paths [][]string, refusal error) (path []string, left error) {
	for _, path := range paths {
		if s.rehearsals++; s.rehearsals > maxRehearsals || s.err != nil {
			break
		}
		left := s.rehearse(without(object, path).(map[string]any))
		if left != nil && !apierrors.IsInvalid(left) {
			s.err = left
		} else if complainsLess(left, refusal) {
			if part, leftByPart := s.culprit(object, extras(valueAt(object, path), nil, path), refusal); part != nil && len(causes(leftByPart)) <= len(causes(left)) {
				return part, leftByPart
			} else if s.err == nil && s.rehearsals <= maxRehearsals {
				return path, left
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

// suspectsOf returns the fields that merged has beyond the manifest, in the sections that a refusal names.
func suspectsOf(merged, desired *unstructured.Unstructured, refusal error) [][]string {
	return slices.DeleteFunc(extras(merged.Object, desired.Object, nil), func(path []string) bool {
		return path[0] == "metadata" || path[0] == "status" || nearness(path, refusal) == 0
	})
}

func byNearness(paths [][]string, refusal error) [][]string {
	slices.SortStableFunc(paths, func(a, b []string) int { return cmp.Compare(nearness(b, refusal), nearness(a, refusal)) })
	return paths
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
func splitField(field string) []string {
	if field == "<nil>" {
		return []string{"spec"} // A custom resource's oneOf gives no place.
	}
	return strings.FieldsFunc(field, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// extras returns the paths of what have holds and want does not, in order. Merge puts the manifest's items first.
func extras(have, want any, at []string) (paths [][]string) {
	visit := func(name string, child, wanted any, isWanted bool) {
		if path := append(slices.Clone(at), name); isWanted {
			paths = append(paths, extras(child, wanted, path)...)
		} else {
			paths = append(paths, path)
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
			visit(strconv.Itoa(i), item, valueAt(items, []string{strconv.Itoa(i)}), i < len(items))
		}
	}
	return paths
}

func valueAt(value any, path []string) any {
	for _, name := range path {
		if fields, isMap := value.(map[string]any); isMap {
			value = fields[name]
			continue
		}
		items, _ := value.([]any)
		i, _ := strconv.Atoi(name)
		if i >= len(items) {
			return nil
		}
		value = items[i]
	}
	return value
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
