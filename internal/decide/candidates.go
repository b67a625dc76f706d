package decide

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/config"
)

// An ignoreIndex holds the positions of a list's ignores, by the one name that a
// finding must have for each to match. That is the zero key where there is none.
type ignoreIndex map[ignoreKey][]int

type ignoreKey struct{ fingerprint, tool, file string }

func keyOf(ignore *config.Ignore) ignoreKey {
	tool, file := ignore.Tool, path.Base(path.Clean(ignore.Path))
	if _, bare, qualified := strings.Cut(tool, "::"); qualified {
		tool = bare
	}
	switch {
	case ignore.Fingerprint != "":
		return ignoreKey{fingerprint: ignore.Fingerprint}
	case tool != "" && config.IsLiteral(tool):
		return ignoreKey{tool: tool}
	case config.IsLiteral(ignore.Path) && strings.Trim(file, "./") != "":
		return ignoreKey{file: file}
	}
	return ignoreKey{}
}

// candidates returns, in their order, those of the ignores that may match a finding.
func (g *Ignorer) candidates(ignores []*config.Ignore, f *Finding, inner string) []*config.Ignore {
	if len(ignores) == 0 {
		return nil
	}
	index := g.indexes[&ignores[0]]
	if index == nil {
		index = ignoreIndex{}
		for i, ignore := range ignores {
			index[keyOf(ignore)] = append(index[keyOf(ignore)], i)
		}
		g.indexes[&ignores[0]] = index
	}
	positions := slices.Clone(index[ignoreKey{}])
	for _, fingerprint := range append(slices.Clip(f.former), f.Fingerprint) {
		positions = append(positions, index[ignoreKey{fingerprint: fingerprint}]...)
	}
	for _, tool := range f.Tools {
		positions = append(positions, index[ignoreKey{tool: tool}]...)
	}
	for name := range strings.SplitSeq(inner+"/"+f.Path(), "/") {
		positions = append(positions, index[ignoreKey{file: name}]...)
	}
	slices.Sort(positions)
	var found []*config.Ignore
	for _, i := range slices.Compact(positions) {
		found = append(found, ignores[i])
	}
	return found
}
