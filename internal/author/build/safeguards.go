package build

import (
	"encoding/json"
	"fmt"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/safeguard"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
)

// declareSafeguards stores reversibleTo and the deadlines in the metadata, with those that are inherited.
func (b *builder) declareSafeguards() (err error) {
	var s safeguard.Safeguards
	if b.base != nil {
		if s, err = safeguard.Declared(b.base); err != nil {
			return fmt.Errorf("the release to build on: %w", err)
		}
	}
	if b.Spec.ReversibleTo != nil {
		s.ReversibleTo = b.Spec.ReversibleTo
	} else if len(s.ReversibleTo) > 0 && (len(b.Spec.Components) > 0 || b.Version != b.base.Version) {
		s.ReversibleTo = nil
		b.note("The inherited reversibleTo is dropped, as it does not speak for another version or for added components.")
	}
	if s.Deadlines == nil {
		s.Deadlines = map[string]settings.Duration{}
	}
	for _, c := range b.Spec.Components {
		if c.Deadline != "" {
			s.Deadlines[c.Name] = c.Deadline
		}
	}
	if len(s.ReversibleTo) == 0 && len(s.Deadlines) == 0 {
		delete(b.metadata.Metadata, names.SafeguardsKey)
		return nil
	}
	s.APIVersion = names.APIVersion
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	b.metadata.set(names.SafeguardsKey, string(text))
	return b.checkOperator(settings.SinceGates, "the release has reversibleTo or a deadline, but its operator would ignore them")
}
