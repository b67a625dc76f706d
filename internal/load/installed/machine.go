package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Configs returns the configs of the current user's MCP clients that exist.
func Configs() []string { return existing("configs") }

// Caches returns the folders in which the current user's npx, uv and pipx keep packages.
func Caches() []string { return existing("caches") }

// existing fills in the variable that starts each place of a section, and keeps the places that exist.
func existing(section string) []string {
	home, _ := os.UserHomeDir() // A folder that is not known has no places.
	settings, _ := os.UserConfigDir()
	var found []string
	for _, place := range places()[section] {
		variable, rest, _ := strings.Cut(strings.TrimPrefix(place, "$"), "/")
		base, isOurs := map[string]string{"HOME": home, "APP": settings}[variable]
		if !isOurs {
			base = os.Getenv(variable)
		}
		name := filepath.Join(base, filepath.FromSlash(rest))
		if _, err := os.Stat(name); base != "" && err == nil && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}
