package project

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Shipped returns the file that a source file may mean by the end of a path, or "".
func (p *Project) Shipped(from, tail string) string {
	return p.nearest(from, tail, func(name string) bool { return p.files[name] })
}

// ShippedSources returns the names of the source files, and of the folders that
// hold some, in the folder that a source file may mean by the end of a path.
func (p *Project) ShippedSources(from, tail string) []string {
	dir := p.nearest(from, tail, func(name string) bool { return p.folders[name] != nil })
	if dir == "" {
		return nil
	}
	var names []string
	first, _ := slices.BinarySearch(p.Tree.Files, dir+"/")
	for _, file := range p.Tree.Files[first:] {
		name, inside := strings.CutPrefix(file, dir+"/")
		if !inside {
			break
		}
		if path.Ext(name) != "" && p.IsSource(file) && reasonFor(layout().files, file) != Declarations {
			name, _, _ = strings.Cut(name, "/")
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// nearest joins tail to a file's folder and then to each above it, within its package, until the result exists.
func (p *Project) nearest(from, tail string, exists func(string) bool) string {
	tail = path.Clean("/" + tail)
	for dir, top := path.Dir(from), p.PackageOf(from).Dir; tail != "/" && len(tail) <= MaxSpecifier; dir = path.Dir(dir) {
		if name := path.Join(dir, tail); exists(name) {
			return name
		}
		if dir == top || dir == "." {
			break
		}
	}
	return ""
}

// File returns any file of the tree, or nil. With an error it has only what is legible.
func (p *Project) File(name string) (*model.File, error) {
	if p.Read(name) == nil {
		return nil, nil
	}
	return p.Tree.Read(name)
}
