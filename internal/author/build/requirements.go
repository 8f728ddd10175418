package build

import (
	"encoding/json"
	"fmt"

	"github.com/clusterversionoperator/cluster-version-operator/internal/api/names"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/requirement"
	"github.com/clusterversionoperator/cluster-version-operator/internal/api/settings"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/lint"
)

// declareRequirements stores the release file's requires in the metadata, in place of any that is inherited.
func (b *builder) declareRequirements() (err error) {
	stored := requirement.Stored{APIVersion: names.APIVersion}
	if b.Spec.Requires != nil {
		stored.Requirements = *b.Spec.Requires
	} else if b.base != nil {
		if stored.Requirements, err = requirement.Declared(b.base); err != nil {
			return fmt.Errorf("the release to build on: %w", err)
		}
	}
	if stored.IsZero() {
		delete(b.metadata.Metadata, names.RequirementsKey)
		return nil
	}
	text, err := json.Marshal(stored)
	if err != nil {
		return err
	}
	b.metadata.set(names.RequirementsKey, string(text))
	return b.checkOperator(settings.SinceGates, lint.OperatorIgnoresRequirements)
}
