package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/clusterversionoperator/cluster-version-operator/internal/base/text"
)

// readFlagsDir sets a flag from each file of a directory, as a mounted ConfigMap has them. The
// files beat the command line, which in a cluster is the release's and not the administrator's.
func readFlagsDir(flags *pflag.FlagSet, dir string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("--flags-dir: %w", err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") { // A kubelet's own.
			continue
		}
		file, flag := filepath.Join(dir, name), flags.Lookup(name)
		if flag == nil {
			return fmt.Errorf("%s: there is no flag --%s", file, name)
		}
		if name == "release-image" || name == "flags-dir" {
			return fmt.Errorf("%s: --%s can be given only on the command line", file, name)
		}
		content, err := text.ReadFile(file)
		if err != nil {
			return err
		}
		value := strings.TrimSpace(string(content))
		if err := flags.Set(name, value); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}
