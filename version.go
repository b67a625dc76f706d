package mcpaudit

import (
	"runtime/debug"
	"strings"
)

// version is set by a release build: -ldflags "-X github.com/mcpaudit/mcpaudit.version=1.2.3".
var version string

// Version returns the version of mcpaudit, without a leading "v". A build that
// is no release has Go's pseudo-version of its commit, or else "0.0.0-dev".
func Version() string {
	const module = "github.com/mcpaudit/mcpaudit"
	if version != "" {
		return strings.TrimPrefix(version, "v")
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if number, tagged := strings.CutPrefix(m.Version, "v"); tagged && m.Path == module {
				return number
			}
		}
	}
	return "0.0.0-dev"
}
