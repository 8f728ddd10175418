package customize

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/healthrule"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/operand"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/kube/workload"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/desiredstate"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/order"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

var pinnedImage = regexp.MustCompile(`[^\s"'=,]*@sha256:[0-9a-f]{64}`)

// images returns, for each place in a value that holds text, the images that it names: all of a field
// called image, and elsewhere the pull specs with a digest, as in an operator's arguments. Each map
// is listed too, with a dot at the end of its path.
func images(value any) map[string][]string {
	found := map[string][]string{}
	var walk func(path string, value any, isImage bool)
	walk = func(path string, value any, isImage bool) {
		switch v := value.(type) {
		case string:
			if isImage {
				found[path] = append(found[path], v)
			} else if found[path] = slices.Clip(found[path]); strings.Contains(v, "@sha256:") {
				found[path] = append(found[path], pinnedImage.FindAllString(v, -1)...)
			}
		case map[string]any:
			found[path+"."] = nil
			for key, child := range v {
				// A mapping called image gives its parts, or that of a volume its reference.
				isPart := isImage && slices.Contains([]string{"registry", "repository", "name", "tag", "digest", "reference"}, key)
				walk(path+"."+key, child, isPart || key == "image" && !strings.HasSuffix(path, ".labels") && !strings.HasSuffix(path, ".annotations"))
			}
		case []any:
			for _, item := range v {
				fields, _ := item.(map[string]any)
				if name, named := fields["name"].(string); named {
					walk(path+"[name="+name+"]", item, false)
				} else {
					walk(path+"[]", item, false)
				}
			}
		}
	}
	walk("", value, false)
	return found
}

// changedImage returns the first place at which an object names other images than it did. An image may go
// only with what holds it, such as its container: a controller would otherwise choose another.
func changedImage(had, has map[string][]string) (field string, changed bool) {
	for _, path := range slices.Sorted(maps.Keys(has)) {
		if strings.HasSuffix(path, ".") {
			path += "image"
		}
		if !slices.Equal(slices.Sorted(slices.Values(had[path])), slices.Sorted(slices.Values(has[path]))) {
			return strings.TrimPrefix(path, "."), true
		}
	}
	return "", false
}

// checkImages refuses a patch whose result has other images than are allowed, also where it takes several patches to get there.
func (d *draft) checkImages(after map[string]any, allowChange bool) error {
	if allowChange {
		d.allowedImages = images(after)
		return nil
	} else if d.allowedImages == nil {
		d.allowedImages = images(d.edit())
	}
	if field, changed := changedImage(d.allowedImages, images(after)); changed {
		return fmt.Errorf("it changes the image at %s, which needs allowImageChange: true", field)
	}
	return nil
}

// newContainerWithoutImage finds the container that a strategic merge adds when a patch names one that is not there.
func newContainerWithoutImage(before, after *unstructured.Unstructured) (name string, found bool) {
	had := workload.Containers(before)
	for _, c := range workload.Containers(after) {
		name, _ := c["name"].(string)
		if c["image"] == nil && !slices.ContainsFunc(had, func(old map[string]any) bool { return old["name"] == name }) {
			return name, true
		}
	}
	return "", false
}

// reportPatchedImages has reported ClusterOperators expect the images that patches have put in place of
// their operands'. Such an operand's version is its pull spec, since the release's version would be untrue.
func (w *work) reportPatchedImages() {
	if !slices.ContainsFunc(w.settings.Patches, func(p settings.Patch) bool { return p.AllowImageChange }) {
		return
	}
	for _, d := range w.drafts {
		if !d.applied || !order.Reported(d.Manifest) {
			continue
		}
		status, err := desiredstate.OperatorStatus(d.Manifest)
		if err != nil {
			continue // Its step reports that.
		}
		replaced := slices.Concat(w.replacedImages(operand.Workloads(status.RelatedObjects)), w.replacedInRuled(d.ID.Name))
		for i, version := range workload.Maps(d.edit(), "status", "versions") {
			if j := slices.IndexFunc(replaced, func(r [2]string) bool { return operand.Matches(status.Versions[i], r[0], w.release.Images) }); j >= 0 && version["name"] != operand.Operator {
				version["version"] = operand.AsPullSpec(replaced[j][1])
			}
		}
	}
}

// replacedImages returns the old and the new image of each container of some workloads that has changed.
func (w *work) replacedImages(workloads []payload.ID) (replaced [][2]string) {
	for _, d := range w.drafts {
		if d.content == nil || !slices.Contains(workloads, d.ID) {
			continue
		}
		original, _ := d.Object() // It was decoded when the release was loaded.
		had, has := workload.Judge(original).Images, workload.Judge(&unstructured.Unstructured{Object: d.content}).Images
		for _, name := range slices.Sorted(maps.Keys(has)) {
			if had[name] != "" && had[name] != has[name] {
				replaced = append(replaced, [2]string{had[name], has[name]})
			}
		}
	}
	return replaced
}

// replacedInRuled is replacedImages for the objects whose health rules feed a ClusterOperator.
func (w *work) replacedInRuled(clusterOperator string) (replaced [][2]string) {
	var compare func(before, after any)
	compare = func(before, after any) {
		switch had := before.(type) {
		case string:
			if has, _ := after.(string); has != "" && has != had && pinnedImage.MatchString(had) {
				replaced = append(replaced, [2]string{had, has})
			}
		case map[string]any:
			has, _ := after.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(had)) {
				compare(had[key], has[key])
			}
		case []any:
			has, _ := after.([]any)
			for i := range min(len(had), len(has)) {
				compare(had[i], has[i])
			}
		}
	}
	for _, d := range w.drafts {
		if _, name := healthrule.Of(d.Manifest); d.content != nil && name == clusterOperator && builtIn(d.GVK()) == nil {
			original, _ := d.Object() // It was decoded when the release was loaded.
			compare(original.Object, d.content)
		}
	}
	return replaced
}
