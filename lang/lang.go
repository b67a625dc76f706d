// Package lang works out, from source alone, which servers a tree holds, which
// tools they offer and what each handler does. It never runs the code.
//
// This package and those below it are free to change in any release: programs
// use the root package.
package lang

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// A Result is what was understood of one tree.
type Result struct {
	// Servers has one entry for each package that holds a server, and for its further programs that are one, sorted by Dir.
	Servers []*model.Server
	// Packages are the folders of all packages, servers or not.
	Packages []string
	// Gaps are those that belong to no server.
	Gaps []model.Gap
	// Read names the source files that were parsed, as in Tree.Files.
	Read    []string
	Skipped []model.Skip
}

// Understand evaluates the source in tree. Its only error is the context's.
func Understand(ctx context.Context, tree *model.Tree) (Result, error) {
	layout := project.Open(tree, layouts...)
	shared := &workspace{Project: layout}
	studies := make([]*study, len(layout.Packages))
	// Each package has an interpreter and a budget of its own, so the order in
	// which they are taken changes nothing.
	inParallel(len(studies), func(i int) {
		studies[i] = studyPackage(ctx, shared, layout.Packages[i])
	})
	wider := adoptions(layout, studies)
	inParallel(len(studies), func(i int) {
		if wider[i] != nil {
			studies[i] = studyPackage(ctx, shared, wider[i])
		}
	})
	further := make([][]*study, len(studies))
	inParallel(len(studies), func(i int) {
		studies[i], further[i] = separatePrograms(ctx, shared, cmp.Or(wider[i], layout.Packages[i]), studies[i])
	})
	var result Result
	for _, s := range slices.Concat(further...) {
		result.Servers, result.Read = append(result.Servers, s.server), append(result.Read, s.read...)
	}
	for i, s := range studies {
		result.Packages = append(result.Packages, layout.Packages[i].Dir)
		result.Read = append(result.Read, s.read...)
		if s.server != nil && isLibraryOf(s, studies) {
			continue
		}
		if s.server != nil {
			result.Servers = append(result.Servers, s.server)
		} else {
			result.Gaps = append(result.Gaps, accountFor(layout.Packages[i], s, studies, layout)...)
		}
	}
	slices.SortStableFunc(result.Servers, func(a, b *model.Server) int { return project.CompareDirs(a.Dir, b.Dir) })
	slices.Sort(result.Read)
	result.Read = slices.Compact(result.Read)
	// A file that starts nothing is still read where another imports it.
	result.Skipped = slices.DeleteFunc(slices.Clone(layout.Skipped), func(skip model.Skip) bool {
		_, read := slices.BinarySearch(result.Read, skip.Path)
		return read
	})
	return result, ctx.Err()
}

// isLibraryOf reports whether a package that defines nothing only serves another
// of the tree, whose audit has followed all that made it look like a server.
func isLibraryOf(s *study, all []*study) bool {
	if len(s.server.Tools)+len(s.server.Prompts) > 0 {
		return false
	}
	return slices.ContainsFunc(all, func(other *study) bool {
		if !slices.ContainsFunc(s.own, other.hasRead) || other.server == nil || len(other.server.Tools) == 0 {
			return false
		}
		followed := other.server.Program.Sources
		return slices.Contains(followed, s.server.Span.File) &&
			!slices.ContainsFunc(s.server.Gaps, func(gap model.Gap) bool { return !slices.Contains(followed, gap.Span.File) })
	})
}

// inParallel calls work for 0 to n-1, on every core.
func inParallel(n int, work func(i int)) {
	next := make(chan int)
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := range next {
				work(i)
			}
		})
	}
	for i := range n {
		next <- i
	}
	close(next)
	workers.Wait()
}
