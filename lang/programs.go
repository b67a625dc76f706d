package lang

import (
	"context"
	"math"
	"path"
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/project"
)

// A program is one of those that a package builds, with the names of its tools.
type program struct{ files, tools []string }

// separatePrograms gives each further server of a package a study of its own, and studies
// the rest anew without them. The one at the package's top, or else the largest, keeps its place.
func separatePrograms(ctx context.Context, shared *workspace, pkg *project.Package, whole *study) (rest *study, others []*study) {
	without := *pkg
	for _, p := range furtherServers(pkg, whole) {
		alone := &project.Package{Dir: path.Dir(p.files[0]), Name: path.Base(path.Dir(p.files[0])), Sources: p.files, Files: pkg.Files, Dependencies: pkg.Dependencies}
		s := studyPackage(ctx, shared, alone)
		if s.server == nil {
			continue
		}
		// What the rest shares with it is still reached by the imports.
		others, without.Entries = append(others, s), slices.DeleteFunc(slices.Clone(without.Entries), s.hasRead)
		without.Sources = slices.DeleteFunc(slices.Clone(without.Sources), s.hasRead)
	}
	if others == nil {
		return whole, nil
	}
	return studyPackage(ctx, shared, &without), others
}

// furtherServers returns the programs that offer a tool which none before them has. One for each transport is still one server.
func furtherServers(pkg *project.Package, whole *study) []program {
	const most = 16 // Any further ones stay a part of the first.
	var serving []program
	for _, files := range pkg.Programs {
		p := program{files: files}
		for _, file := range files {
			p.tools = append(p.tools, whole.offered[file]...)
		}
		if p.tools = project.Unique(p.tools); len(p.tools) > 0 {
			serving = append(serving, p)
		}
	}
	rank := func(p program) int {
		if path.Dir(p.files[0]) == pkg.Dir {
			return math.MaxInt32
		}
		return len(p.tools)
	}
	slices.SortStableFunc(serving, func(a, b program) int { return rank(b) - rank(a) })
	known := map[string]bool{}
	serving = slices.DeleteFunc(serving, func(p program) bool {
		before := len(known)
		for _, name := range p.tools {
			known[name] = true
		}
		return len(known) == before
	})
	return serving[min(1, len(serving)):min(most, len(serving))]
}
