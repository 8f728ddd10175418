// Package manifests embeds the sources of the sample releases, and builds them as
// `kubectl cvo release new -f manifests/release-VERSION.yaml` does.
//
// The components are written as OpenShift's operators are: their files carry their run levels, and
// each ships its own ClusterOperator. The images are made up, and nothing pulls them.
package manifests

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"

	"github.com/clusterversionoperator/cluster-version-operator/install"
	"github.com/clusterversionoperator/cluster-version-operator/internal/author/build"
)

//go:embed *.yaml */*.yaml */*/*.yaml
var sources embed.FS

// Versions returns the versions of the samples, oldest first.
func Versions() []string { return []string{"1.0.0", "1.1.0", "1.1.1"} }

// WriteAll writes each sample to the subdirectory of dir named after it, and returns those, oldest first.
func WriteAll(dir string) ([]string, error) {
	var dirs []string
	for _, version := range Versions() {
		dirs = append(dirs, filepath.Join(dir, version))
		if err := Write(dirs[len(dirs)-1], version); err != nil {
			return nil, err
		}
	}
	return dirs, nil
}

// Write writes the payload of one sample to dir.
func Write(dir, version string) error {
	name := "release-" + version + ".yaml"
	data, err := sources.ReadFile(name)
	if err != nil {
		return fmt.Errorf("there is no sample %s", version)
	}
	spec, err := build.ParseSpec(name, data)
	if err != nil {
		return err
	}
	release, err := build.Build(context.Background(), build.Input{
		Spec: spec, Sources: sources, Operator: install.FS(),
		Pin: func(_ context.Context, image string) (string, error) {
			return "", fmt.Errorf("%s gives no digest for %s", name, image)
		},
	})
	if err != nil {
		return err
	}
	return release.WriteDir(dir)
}
