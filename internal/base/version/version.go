// Package version says which build of the programs this is.
package version

import "runtime/debug"

// stamp is set by the linker: -X <this package>.stamp=VERSION.
var stamp string

// String returns the version given to make, or else the one that Go recorded.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-dev"
}
