package build

import (
	"errors"
	"slices"
	"strings"
)

// checkArchitectures keeps a rebuilt release from gaining architectures, or losing some unnoticed.
func (b *builder) checkArchitectures() error {
	switch multi := len(b.Architectures) > 1; {
	case multi && !b.base.MultiArch:
		return errors.New("it is for one architecture, but the operator's image is for several; pick one with --arch")
	case !b.base.MultiArch || len(b.Architectures) == 0:
	case !multi && !b.OneArchitecture:
		return errors.New("it is for several architectures, but the new one would be for " + b.Architectures[0] + " alone; " +
			"give a manifest list as the operator's image, or ask for that with --arch")
	case !multi:
		b.note("The release to build on is for several architectures, but the new one will be for %s alone.", b.Architectures[0])
	default:
		lost := slices.DeleteFunc(slices.Clone(b.FromArchitectures), func(a string) bool { return slices.Contains(b.Architectures, a) })
		if len(lost) > 0 {
			b.note("The new release will not be for %s, which the operator's image lacks.", strings.Join(lost, ", "))
		}
	}
	return nil
}
