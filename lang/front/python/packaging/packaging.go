// Package packaging knows the manifests of Python projects, and resolves their imports as Python does.
package packaging

import (
	"path"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/python"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// Language lays out Python projects.
var Language = project.Language{
	Name:         python.Name,
	Extensions:   []string{".py", ".pyw"},
	Interpreters: []string{"python", "pypy", "uv"},
	Open:         open,
}

type layout struct {
	*project.Project
	// hasPython holds the folders in which a module lies, at any depth.
	hasPython map[string]bool
	// extensions maps "a/b" to the compiled module a/b.cpython-312.so.
	extensions map[string]string
	// packages are keyed by normalised name. Of two with one name, the first wins.
	packages   map[string]*project.Package
	pyprojects map[*project.Package]*model.Value
	// roots hold a package's own top-level modules, and siblingRoots those of
	// the packages in the tree that it depends on.
	roots, siblingRoots map[*project.Package][]string
}

func open(tree *project.Project) project.Layout {
	p := &layout{
		Project: tree, hasPython: map[string]bool{}, extensions: map[string]string{},
		packages: map[string]*project.Package{}, pyprojects: map[*project.Package]*model.Value{},
		roots: map[*project.Package][]string{}, siblingRoots: map[*project.Package][]string{},
	}
	for _, file := range slices.Concat(p.Tree.Files, p.Tree.Excluded) {
		name, ok := pythonModuleName(file)
		if !ok {
			continue
		}
		if extension := path.Ext(file); extension == ".so" || extension == ".pyd" {
			p.extensions[path.Join(path.Dir(file), name)] = file
		}
		for dir := path.Dir(file); !p.hasPython[dir]; dir = path.Dir(dir) {
			p.hasPython[dir] = true
		}
	}
	return p
}

func (p *layout) Link() {
	for _, pkg := range p.Packages {
		if name := normalizeDistribution(pkg.Name); name != "" && p.hasPython[pkg.Dir] && p.packages[name] == nil {
			p.packages[name] = pkg
		}
	}
	for _, pkg := range p.Packages {
		p.linkSiblings(pkg)
	}
}

func (p *layout) Started(dir, previous, word string) []string {
	if previous == "-m" {
		return p.pythonEntries(p.PackageOf(dir), word)
	}
	return nil
}

func (p *layout) IsAuthored(file string) bool {
	return file != path.Join(p.PackageOf(file).Dir, "setup.py")
}

func (p *layout) BuildOutput(file string) string { return p.FolderAt(file).Build }

func (*layout) SkipReason(string) string { return "" }
