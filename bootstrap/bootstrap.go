// Package bootstrap embeds the static pod for OpenShift's installer: /bootstrap in the operator's image.
package bootstrap

import (
	"embed"
	"io/fs"
)

//go:embed *.yaml
var files embed.FS

// FS returns the manifests, which are Go templates.
func FS() fs.FS { return files }
