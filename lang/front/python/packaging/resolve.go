package packaging

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/project"
)

// Resolve takes a dotted specifier, with leading dots where it is relative.
func (p *layout) Resolve(from, specifier string) []project.Module {
	usual := p.onUsualPath(from, specifier)
	added := p.onAddedPath(from, specifier, usual != project.Module{})
	switch {
	case usual != project.Module{}:
		return append([]project.Module{usual}, added...)
	case len(added) > 0 && p.isInstalled(from, specifier):
		return append(added, project.Module{Kind: project.Library, Name: specifier})
	}
	return added
}

// Enclosing returns the __init__ of the nearest package around a file.
func (p *layout) Enclosing(file string) project.Module {
	for f := p.FolderAt(file); f != nil; f = f.Parent {
		if init := p.moduleFile(f.Join("__init__")); init != "" && init != file {
			return project.Module{File: init, Dir: f.Path, Kind: p.KindOf(init)}
		}
		if f.IsPackage() {
			break
		}
	}
	return project.Module{}
}

func (p *layout) onUsualPath(from, specifier string) project.Module {
	f := p.FolderAt(from)
	name := strings.TrimLeft(specifier, ".")
	if dots := len(specifier) - len(name); dots > 0 {
		for ; dots > 1 && f != nil; dots-- {
			f = f.Parent
		}
		if f == nil {
			return project.Module{}
		}
		return p.pythonModule(f.Path, name)
	}
	top, _, _ := strings.Cut(name, ".")
	_, required := f.Package.Dependencies[normalizeDistribution(top)]
	switch {
	case project.Listed("python-preloaded", top):
		return project.Module{}
	case project.Listed("python-external", top):
		return p.shadowing(from, name)
	case required && normalizeDistribution(top) != normalizeDistribution(f.Package.Name):
		if module := p.shadowing(from, name); module.File != "" {
			return module
		}
	default:
		if module, ok := p.findInRoots(p.searchPath(f), name, from); ok {
			return module
		}
	}
	if module := p.inSibling(f.Package, name); module != (project.Module{}) || required {
		return module
	}
	return p.inRootPackage(name)
}

// shadowing returns the local module that hides an installed one. That takes a
// module or a regular package in the folder of the script that Python started.
func (p *layout) shadowing(from, name string) project.Module {
	f := p.FolderAt(from)
	top, _, _ := strings.Cut(name, ".")
	if first := p.pythonModule(f.Path, top); first.File == "" || first.File == from || !p.runsAsScript(from) {
		return project.Module{}
	}
	return p.pythonModule(f.Path, name)
}

func (p *layout) runsAsScript(file string) bool {
	f := p.FolderAt(file)
	if p.Has(f.Join("__init__.py")) {
		return false
	}
	if f.IsPackage() {
		return true
	}
	// Imports like these work only where the folder is a namespace package.
	if text := p.Text(file); strings.Contains(text, "from .") || strings.Contains(text, "from "+path.Base(f.Path)+".") {
		return false
	}
	for script := range project.Section("python-scripts") {
		if p.Has(f.Join(script)) {
			return true
		}
	}
	return file == p.Tree.Entry
}

// searchPath returns the folders that may be on sys.path for the files of f,
// the likeliest first.
func (p *layout) searchPath(f *project.Folder) []string {
	top := f
	for top.Parent != nil && p.Has(top.Join("__init__.py")) {
		top = top.Parent
	}
	roots := []string{top.Path}
	for around := f; around != nil; around = around.Parent {
		roots = append(roots, around.Path)
		if around.IsPackage() {
			break
		}
	}
	for _, root := range p.roots[f.Package] {
		// The tables describe a bundled library better than its source does.
		if p.Folder(root).Skip == nil {
			roots = append(roots, root)
		}
	}
	return roots
}

// findInRoots looks a dotted name up as Python does: a module in any root beats
// a namespace package. A file that imports its own name means another module.
func (p *layout) findInRoots(roots []string, name, importer string) (project.Module, bool) {
	var namespace project.Module
	for _, root := range roots {
		switch module := p.pythonModule(root, name); {
		case module.File != "" && (module.File != importer || module.Dir != "" || strings.Contains(name, ".")):
			return module, true
		case module.File == "" && namespace.Dir == "":
			namespace = module
		}
	}
	return namespace, namespace.Dir != ""
}

// inSibling looks in the other packages of the tree: the one that is named for
// the module, those that pkg depends on, and the root. Any other is a stranger
// whose "utils" is not ours.
func (p *layout) inSibling(pkg *project.Package, name string) project.Module {
	top, _, _ := strings.Cut(name, ".")
	var roots []string
	if named := p.packages[normalizeDistribution(top)]; named != nil && named != pkg {
		roots = append(roots, p.roots[named]...)
	}
	roots = append(roots, p.siblingRoots[pkg]...)
	if _, required := pkg.Dependencies[normalizeDistribution(top)]; !required && pkg.Dir != "." {
		roots = append(roots, ".")
	}
	module, _ := p.findInRoots(roots, name, "")
	return module
}

// linkSiblings records where the packages of the tree that pkg depends on keep their modules.
func (p *layout) linkSiblings(pkg *project.Package) {
	for name := range pkg.Dependencies {
		if sibling := p.packages[name]; sibling != nil && sibling != pkg {
			p.siblingRoots[pkg] = append(p.siblingRoots[pkg], p.roots[sibling]...)
		}
	}
	slices.Sort(p.siblingRoots[pkg])
}

// inRootPackage serves a tree that is the inside of a Python package, whose
// files import each other by a name that no folder in the tree has.
func (p *layout) inRootPackage(name string) project.Module {
	top, rest, _ := strings.Cut(name, ".")
	if !p.Has("__init__.py") || top != p.Tree.Name && rest == "" {
		return project.Module{}
	}
	return p.pythonModule(".", rest)
}

// pythonModule returns the module of a dotted name below dir, or dir itself for "".
func (p *layout) pythonModule(dir, name string) project.Module {
	if strings.Contains(name, "/") {
		return project.Module{}
	}
	stem := path.Join(dir, strings.ReplaceAll(name, ".", "/"))
	if init := p.moduleFile(path.Join(stem, "__init__")); init != "" {
		return project.Module{File: init, Dir: stem, Kind: p.KindOf(init)}
	}
	if file := p.moduleFile(stem); file != "" && name != "" {
		return project.Module{File: file, Kind: p.KindOf(file)}
	}
	if f := p.Folder(stem); f != nil && p.hasPython[f.Path] {
		return project.Module{Dir: stem}
	}
	return project.Module{}
}

// moduleFile returns the file that Python loads for a path without its ending.
// An extension module wins over source beside it, and source over bytecode.
func (p *layout) moduleFile(stem string) string {
	if file := p.extensions[stem]; file != "" {
		return file
	}
	return p.FirstFile(stem, []string{".py", ".pyc"})
}

// pythonModuleName returns the name by which Python imports a file, and whether it can.
func pythonModuleName(file string) (string, bool) {
	switch path.Ext(file) {
	case ".py", ".pyc", ".so", ".pyd":
		name, _, _ := strings.Cut(path.Base(file), ".")
		return name, name != "" && path.Base(path.Dir(file)) != "__pycache__"
	}
	return "", false
}

func (p *layout) Submodule(parent project.Module, name string) project.Module {
	return p.pythonModule(parent.Dir, name)
}
