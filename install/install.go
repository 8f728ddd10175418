// Package install embeds the operator's own manifests: the manifests directory of a release.
package install

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml
var files embed.FS

// FS returns the manifests, which are Go templates.
func FS() fs.FS { return files }
