package config

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// CheckGlob returns an error where a pattern is empty or malformed.
func CheckGlob(pattern string) error {
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a name or a glob", pattern)
	}
	return nil
}

// MatchName reports whether a name matches. A "*" also matches "/", which is common
// in the names of servers and rules.
func MatchName(pattern, name string) bool {
	return pattern == name || doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
}

// IsLiteral reports whether a pattern matches only itself.
func IsLiteral(pattern string) bool { return !strings.ContainsAny(pattern, `*?[{\`) }

// MatchTool reports whether a tool matches "tool" or "server::tool". The halves are
// matched apart, so that a tool cannot pose as another server's by its name.
func MatchTool(pattern, server, tool string) bool {
	if serverPattern, toolPattern, qualified := strings.Cut(pattern, "::"); qualified {
		return MatchName(serverPattern, server) && MatchName(toolPattern, tool)
	}
	return MatchName(pattern, tool)
}

// MatchPath reports whether a file, or a folder above it, matches. "**" spans folders.
func MatchPath(pattern, file string) bool {
	pattern = path.Clean(pattern)
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}
