package config

import (
	"fmt"
	"strings"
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
		if d := min(distance(name, candidate), distance(name, tail)); d < least && d < len(name) {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts the insertions, deletions and replacements between two words.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
