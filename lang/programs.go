package lang

import (
	"context"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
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

// unlinked returns the source that is built into none of the programs which have a tool of the
// server. A program links whole folders. It returns nil where no program is seen to have a tool.
func unlinked(server *model.Server, pkg *project.Package, m *eval.Machine) map[*model.File]bool {
	if len(pkg.Programs) == 0 {
		return nil
	}
	folders, imports := map[*model.File]string{}, map[string][]string{}
	for _, module := range m.Modules {
		if module.Code.File == nil || path.Ext(module.Place.File) != path.Ext(pkg.Programs[0][0]) {
			continue
		}
		folder := path.Dir(module.Place.File)
		folders[module.Code.File], imports[folder] = folder, append(imports[folder], importedFolders(module, m.Loader())...)
	}
	linked := map[string]bool{}
	for _, files := range pkg.Programs {
		reached := map[string]bool{}
		for queue := []string{path.Dir(files[0])}; len(queue) > 0; queue = queue[1:] {
			if !reached[queue[0]] {
				reached[queue[0]], queue = true, append(queue, imports[queue[0]]...)
			}
		}
		if slices.ContainsFunc(server.Tools, func(tool *model.Tool) bool { return reached[folders[tool.Span.File]] }) {
			maps.Copy(linked, reached)
		}
	}
	if len(linked) == 0 {
		return nil
	}
	apart := map[*model.File]bool{}
	for file, folder := range folders {
		if !linked[folder] {
			apart[file] = true
		}
	}
	return apart
}

func importedFolders(module *eval.Module, loader eval.Loader) (folders []string) {
	for _, node := range module.Code.Body {
		if statement, isImport := node.(*ir.Import); isImport {
			for _, place := range loader.ResolveAll(module.Place.File, statement.Module) {
				folders = append(folders, path.Dir(place.File))
			}
		}
	}
	return folders
}
