package config

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Stack is the configurations that hold for a target, the highest authority
// first: the reviewer's in the order given, then the target's own from its root
// inwards. The limits of each hold, and none can set aside a breach of an earlier one's.
type Stack []Layer

// A Layer is one configuration in a Stack. Its Policy.Rank is its place there, from 1.
type Layer struct {
	Config
	// Dir is the folder of the target that it governs, and that its paths start from.
	Dir string
}

// Push returns the stack with one more layer.
func (s Stack) Push(c Config, dir string) Stack {
	c.Policy.Rank = len(s) + 1
	// What is never read can breach no limit. So under an earlier one, excluded
	// files are read, and only the findings that this layer may set aside are.
	if slices.ContainsFunc(s, func(earlier Layer) bool { return earlier.Policy.Restricts() && earlier.Governs(dir) }) {
		for _, pattern := range c.Exclude {
			c.Ignores = append(slices.Clip(c.Ignores), &Ignore{Rules: []string{"*"}, Path: pattern, Reason: "excluded by " + pattern})
		}
		c.Exclude = nil
	}
	return append(slices.Clip(s), Layer{c, dir})
}

// Governs reports whether a path within the target lies in the layer's folder.
func (l Layer) Governs(inner string) bool {
	return l.Dir == "." || inner == l.Dir || strings.HasPrefix(inner, l.Dir+"/")
}

// Matches reports whether one of the layer's path patterns matches a file,
// which is given by its path within the target and as reports show it.
func (l Layer) Matches(pattern, inner, shown string) bool {
	return l.Governs(inner) && MatchPath(pattern, strings.TrimPrefix(inner, l.Dir+"/")) || MatchPath(pattern, shown)
}

// Excluding returns the pattern that excludes a file, or "".
func (s Stack) Excluding(inner, shown string) string {
	for _, layer := range s {
		for _, pattern := range layer.Exclude {
			if layer.Governs(inner) && layer.Matches(pattern, inner, shown) {
				return pattern
			}
		}
	}
	return ""
}

// Severity returns the one that the first layer to name a finding's rule gives it.
func (s Stack) Severity(finding *model.Finding) (model.Severity, bool) {
	for _, layer := range s {
		if severity, named := layer.Severities[finding.Rule]; named && !finding.Outranks(layer.Policy.Rank) {
			return severity, true
		}
	}
	return 0, false
}

// FailOn returns the threshold of the first layer that sets one for the whole target, and else the default.
// A layer below one with limits has no say, or it could let a breach of them pass.
func (s Stack) FailOn() (level model.Severity, named bool) {
	for _, layer := range s {
		if layer.FailOn != nil && layer.Dir == "." {
			return *layer.FailOn, true
		}
		if layer.Policy.Restricts() {
			break
		}
	}
	return model.Low, false
}

// Libraries returns the rows that the layers teach. A row takes away the opaque
// effect of a call, so none counts below a layer that forbids that effect.
func (s Stack) Libraries() []model.LibraryRow {
	var rows []model.LibraryRow
	for i, layer := range s {
		if slices.ContainsFunc(s[:i], func(earlier Layer) bool {
			allowed := earlier.Policy.AllowEffects
			return allowed != nil && !slices.Contains(allowed, string(model.Opaque)) && earlier.Governs(layer.Dir)
		}) {
			continue
		}
		for _, row := range layer.Libraries {
			row.Rank, row.Dir = layer.Policy.Rank, layer.Dir
			rows = append(rows, row)
		}
	}
	return rows
}
