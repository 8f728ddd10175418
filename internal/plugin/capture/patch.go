package capture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"
	kjson "sigs.k8s.io/json"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/redact"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/yamlpath"
	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
	"github.com/clusterversionoperator/cluster-version-operator/internal/rollout/customize"
	"github.com/clusterversionoperator/cluster-version-operator/pkg/payload"
)

// addPatch adds the patch that turns an object's manifest into what is wanted, if they differ.
func (c *capture) addPatch(o *object, m *payload.Manifest) {
	given, err := c.desired(o, m)
	var fields map[string]any
	if err == nil {
		fields, err = createPatch(given, o.wanted)
	}
	if err == nil && len(fields) == 0 {
		return
	}
	patch := settings.Patch{Name: c.nameFor(o), Target: o.target()}
	if err == nil {
		patch.Patch, err = json.Marshal(fields)
	}
	add := func(s *settings.Customization) { s.Patches = append(s.Patches, patch) }
	if err == nil && c.try(add) != nil {
		patch.AllowImageChange = true
		err = c.try(add)
	}
	switch {
	case err != nil:
		o.warn("no patch can keep it as it is: %v", err)
		return
	case patch.AllowImageChange:
		o.warn("it runs an image that the release has not signed in that place, which patch %s keeps through every update. Take that out to run the release's", patch.Name)
	case bytes.Contains(patch.Patch, []byte("@sha256:")):
		o.warn("patch %s repeats one of the release's images, so it will not fit a release with another", patch.Name)
	}
	var overruled []string
	c.readPlaceholders(o, fields, func(r reading) { overruled = append(overruled, r.name) })
	if slices.Sort(overruled); len(overruled) > 0 {
		o.warn("patch %s also covers a field that parameter %s sets, so that field no longer follows the parameter", patch.Name, strings.Join(slices.Compact(overruled), " or "))
	}
	yamlpath.Maps(fields, func(path yamlpath.Path, entries map[string]any) {
		if slices.Contains(path, "annotations") && slices.ContainsFunc(slices.Collect(maps.Keys(entries)), isChecksum) {
			o.warn("patch %s fixes a checksum so that no pod restarts now. Take that out later, or a new configuration will restart none either", patch.Name)
		}
	})
}

func (c *capture) nameFor(o *object) string {
	stem := strings.ToLower(strings.Join(slices.DeleteFunc([]string{"keep", o.ID.Kind, o.ID.Namespace, o.ID.Name}, func(s string) bool { return s == "" }), "-"))
	stem = text.Line(stem, 240)
	name := stem
	for n := 2; slices.ContainsFunc(c.Settings.Patches, func(p settings.Patch) bool { return p.Name == name }); n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	return name
}

// createPatch returns a patch of the type that settings have for the kind. It fails if that would quote a confidential value.
func createPatch(given, wanted *unstructured.Unstructured) (patch map[string]any, err error) {
	if typed, _ := scheme.Scheme.New(given.GroupVersionKind()); typed != nil {
		patch, err = customize.StrategicPatch(given.Object, wanted.Object, typed)
	} else {
		patch, err = createMergePatch(given.Object, wanted.Object)
	}
	if err != nil {
		return nil, errors.New("its lists cannot be merged") // The library's errors quote the object.
	}
	hidden := redact.Texts(redact.Mark(wanted.Object))
	yamlpath.Strings(patch, func(path yamlpath.Path, value string) string {
		if slices.Contains(hidden, value) && path[0] != "metadata" || holdsPassword(value) {
			err = fmt.Errorf("it would hold the confidential value at %s", path)
		}
		return value
	})
	return patch, err
}

func createMergePatch(given, wanted map[string]any) (patch map[string]any, err error) {
	from, fromErr := json.Marshal(given)
	to, toErr := json.Marshal(wanted)
	body, err := jsonpatch.CreateMergePatch(from, to)
	if err := cmp.Or(fromErr, toErr, err); err != nil {
		return nil, err
	}
	return patch, kjson.UnmarshalCaseSensitivePreserveInts(body, &patch)
}
