package startflags

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// SetFromDir sets a flag from each file of a directory, as a mounted ConfigMap has them. The
// files beat the command line, which in a cluster is the release's and not the administrator's.
func SetFromDir(flags *pflag.FlagSet, dir string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("--flags-dir: %w", err)
	}
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		file := filepath.Join(dir, entry.Name())
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := setFromFile(flags, entry.Name(), content); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// isHidden is true of the files that a kubelet keeps in a mounted volume.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func setFromFile(flags *pflag.FlagSet, name string, content []byte) error {
	switch {
	case flags.Lookup(name) == nil:
		return fmt.Errorf("there is no flag --%s", name)
	case name == "release-image" || name == "flags-dir":
		return fmt.Errorf("--%s can be given only on the command line", name)
	}
	return flags.Set(name, strings.TrimSpace(string(text.Decode(content))))
}
