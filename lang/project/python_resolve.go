package project

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

func (p *Project) resolvePython(from, specifier string) Module {
	f := p.folderAt(from)
	name := strings.TrimLeft(specifier, ".")
	if dots := len(specifier) - len(name); dots > 0 {
		for ; dots > 1 && f != nil; dots-- {
			f = f.parent
		}
		if f == nil {
			return Module{}
		}
		return p.pythonModule(f.path, name)
	}
	top, _, _ := strings.Cut(name, ".")
	_, required := f.pkg.Dependencies[normalizeDistribution(top)]
	switch {
	case listed("python-preloaded", top):
		return Module{}
	case listed("python-external", top):
		return p.shadowing(from, name)
	case required && normalizeDistribution(top) != normalizeDistribution(f.pkg.Name):
		if module := p.shadowing(from, name); module.File != "" {
			return module
		}
	default:
		if module, ok := p.findInRoots(p.searchPath(f), name, from); ok {
			return module
		}
	}
	if module := p.inSibling(f.pkg, name); module != (Module{}) || required {
		return module
	}
	return cmp.Or(p.inRootPackage(name), p.onAddedPath(from, name))
}

// onAddedPath serves a file that changes sys.path: it may mean a module in any folder of its package.
func (p *Project) onAddedPath(from, name string) Module {
	if !strings.Contains(p.text(from), "sys.path") {
		return Module{}
	}
	stem := "/" + strings.ReplaceAll(name, ".", "/")
	for _, file := range p.folderAt(from).pkg.files {
		for _, ending := range [...]string{".py", "/__init__.py"} {
			if dir, found := strings.CutSuffix(strings.TrimSuffix(file, ending), stem); found && strings.HasSuffix(file, ending) && file != from && !p.files[dir+"/__init__.py"] {
				return p.pythonModule(dir, name)
			}
		}
	}
	return Module{}
}

// shadowing returns the local module that hides an installed one. That takes a
// module or a regular package in the folder of the script that Python started.
func (p *Project) shadowing(from, name string) Module {
	f := p.folderAt(from)
	top, _, _ := strings.Cut(name, ".")
	if first := p.pythonModule(f.path, top); first.File == "" || first.File == from || !p.runsAsScript(from) {
		return Module{}
	}
	return p.pythonModule(f.path, name)
}

func (p *Project) runsAsScript(file string) bool {
	f := p.folderAt(file)
	if p.files[f.join("__init__.py")] {
		return false
	}
	if f.isPackage() {
		return true
	}
	// Imports like these work only where the folder is a namespace package.
	if text := p.text(file); strings.Contains(text, "from .") || strings.Contains(text, "from "+path.Base(f.path)+".") {
		return false
	}
	for script := range layout().sets["python-scripts"] {
		if p.files[f.join(script)] {
			return true
		}
	}
	return file == p.tree.Entry
}

// searchPath returns the folders that may be on sys.path for the files of f,
// the likeliest first.
func (p *Project) searchPath(f *folder) []string {
	top := f
	for top.parent != nil && p.files[top.join("__init__.py")] {
		top = top.parent
	}
	roots := []string{top.path}
	for around := f; around != nil; around = around.parent {
		roots = append(roots, around.path)
		if around.isPackage() {
			break
		}
	}
	for _, root := range f.pkg.pythonRoots {
		// The tables describe a bundled library better than its source does.
		if p.folders[root].skip == nil {
			roots = append(roots, root)
		}
	}
	return roots
}

// findInRoots looks a dotted name up as Python does: a module in any root beats
// a namespace package. A file that imports its own name means another module.
func (p *Project) findInRoots(roots []string, name, importer string) (Module, bool) {
	var namespace Module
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
func (p *Project) inSibling(pkg *Package, name string) Module {
	top, _, _ := strings.Cut(name, ".")
	var roots []string
	if named := p.pythonPackages[normalizeDistribution(top)]; named != nil && named != pkg {
		roots = append(roots, named.pythonRoots...)
	}
	roots = append(roots, pkg.siblingRoots...)
	if _, required := pkg.Dependencies[normalizeDistribution(top)]; !required && pkg.Dir != "." {
		roots = append(roots, ".")
	}
	module, _ := p.findInRoots(roots, name, "")
	return module
}

// linkSiblings records where the packages of the tree that pkg depends on keep their modules.
func (p *Project) linkSiblings(pkg *Package) {
	for name := range pkg.Dependencies {
		if sibling := p.pythonPackages[name]; sibling != nil && sibling != pkg {
			pkg.siblingRoots = append(pkg.siblingRoots, sibling.pythonRoots...)
		}
	}
	slices.Sort(pkg.siblingRoots)
}

// inRootPackage serves a tree that is the inside of a Python package, whose
// files import each other by a name that no folder in the tree has.
func (p *Project) inRootPackage(name string) Module {
	top, rest, _ := strings.Cut(name, ".")
	if !p.files["__init__.py"] || top != p.tree.Name && rest == "" {
		return Module{}
	}
	return p.pythonModule(".", rest)
}

// pythonModule returns the module of a dotted name below dir, or dir itself for "".
func (p *Project) pythonModule(dir, name string) Module {
	if strings.Contains(name, "/") {
		return Module{}
	}
	stem := path.Join(dir, strings.ReplaceAll(name, ".", "/"))
	if init := p.moduleFile(path.Join(stem, "__init__")); init != "" {
		return Module{File: init, Dir: stem, Kind: p.kindOf(init)}
	}
	if file := p.moduleFile(stem); file != "" && name != "" {
		return Module{File: file, Kind: p.kindOf(file)}
	}
	if f := p.folders[stem]; f != nil && f.hasPython {
		return Module{Dir: stem}
	}
	return Module{}
}

// moduleFile returns the file that Python loads for a path without its ending.
// An extension module wins over source beside it, and source over bytecode.
func (p *Project) moduleFile(stem string) string {
	if file := p.extensions[stem]; file != "" {
		return file
	}
	return p.firstFile(stem, []string{".py", ".pyc"})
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

// Submodule returns a module of a Python package, and whether there is one.
func (p *Project) Submodule(parent Module, name string) (Module, bool) {
	if parent.Dir == "" || name == "" {
		return Module{}, false
	}
	module := p.pythonModule(parent.Dir, name)
	return module, module != Module{}
}
