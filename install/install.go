// Package install embeds the operator's own manifests: the manifests directory of a release.
//
// HyperShift copies that directory, removes files, and gives the rest to `oc apply`, which neither
// expands templates nor heeds annotations. So a file's name matters:
//
//   - What a hosted cluster must not get ends in _deployment.yaml or _servicemonitor.yaml.
//   - What is for one feature set has -Default, -CustomNoUpgrade, -DevPreviewNoUpgrade or
//     -TechPreviewNoUpgrade in its name. HyperShift before 4.22 knows no others.
package install

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml
var files embed.FS

// FS returns the manifests, which are Go templates.
func FS() fs.FS { return files }
