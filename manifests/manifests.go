// Package manifests embeds the sources of the sample releases.
//
// A sample's release-manifests are the files of common/, overlaid with those of the directory named
// after its version, with placeholders filled in from its image-references as `oc adm release new`
// would. Its manifests directory is install/. The images are made up, and nothing pulls them.
package manifests

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	imagev1 "github.com/openshift/api/image/v1"

	"github.com/clusterversionoperator/cluster-version-operator/install"
)

//go:embed common 1.*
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
	placeholders, err := placeholdersOf(version)
	if err != nil {
		return fmt.Errorf("sample %s: %w", version, err)
	}
	if err := os.CopyFS(filepath.Join(dir, "manifests"), install.FS()); err != nil {
		return err
	}
	out := filepath.Join(dir, "release-manifests")
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, layer := range []string{"common", version} {
		entries, err := fs.ReadDir(sources, layer)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			text, err := sources.ReadFile(path.Join(layer, entry.Name()))
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(out, entry.Name()), []byte(placeholders.Replace(string(text))), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func placeholdersOf(version string) (*strings.Replacer, error) {
	text, err := sources.ReadFile(path.Join(version, "image-references"))
	if err != nil {
		return nil, err
	}
	var stream imagev1.ImageStream
	if err := json.Unmarshal(text, &stream); err != nil {
		return nil, err
	}
	const snapshot = "0.0.1-snapshot"
	var pairs []string
	for _, tag := range stream.Spec.Tags {
		pairs = append(pairs, "registry.example.com/sample/"+tag.Name+":placeholder", tag.From.Name)
		if operand, operandVersion, ok := strings.Cut(tag.Annotations["io.openshift.build.versions"], "="); ok {
			pairs = append(pairs, snapshot+"-"+operand, operandVersion)
		}
	}
	return strings.NewReplacer(append(pairs, snapshot, version)...), nil
}
