package config

import (
	"fmt"
	"strings"

	"github.com/hbollon/go-edlib"
)

// Unknown returns an error that offers the nearest known name, or else a short list of them.
func Unknown(what, name string, known []string) error {
	const mostListed = 16
	if near := nearest(name, known); near != "" {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, near)
	}
	if len(known) <= mostListed {
		return fmt.Errorf("unknown %s %q; choose from %s", what, name, strings.Join(known, ", "))
	}
	return fmt.Errorf("unknown %s %q", what, name)
}

func nearest(name string, known []string) string {
	const longestName = 100
	if len(name) > longestName {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", len(name)/3+2
	for _, candidate := range known {
		_, tail, _ := strings.Cut(candidate, "/") // a rule is often given without its analyzer
		if d := min(edlib.LevenshteinDistance(name, candidate), edlib.LevenshteinDistance(name, tail)); d < least && d < len(name) {
			best, least = candidate, d
		}
	}
	return best
}
