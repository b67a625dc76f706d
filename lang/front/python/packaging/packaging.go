// Package packaging knows the manifests of Python projects, and resolves their imports as Python does.
package packaging

import (
	"path"
	"slices"
	"strings"
	"sync"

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
	// holders maps a top-level name to the folders that have a module of that name.
	holders map[string][]string
	// addedByPackage and addedByFile say which folders code may put on the search path.
	addedByPackage map[*project.Package]func() folderNames
	addedByFile    sync.Map // file → folderNames
}

func open(tree *project.Project) project.Layout {
	p := &layout{
		Project: tree, hasPython: map[string]bool{}, extensions: map[string]string{},
		packages: map[string]*project.Package{}, pyprojects: map[*project.Package]*model.Value{},
		holders: map[string][]string{}, addedByPackage: map[*project.Package]func() folderNames{},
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
		p.holders[name] = append(p.holders[name], path.Dir(file))
		for dir := path.Dir(file); !p.hasPython[dir]; dir = path.Dir(dir) {
			p.holders[path.Base(dir)] = append(p.holders[path.Base(dir)], path.Dir(dir))
			p.hasPython[dir] = true
		}
	}
	return p
}

func (p *layout) Link() {
	for _, pkg := range p.Packages {
		if name := normalizeDistribution(pkg.Name); name != "" && p.hasPython[pkg.Dir] && p.packages[name] == nil && !pkg.Aside {
			p.packages[name] = pkg
		}
	}
	for _, pkg := range p.Packages {
		p.linkSiblings(pkg)
		p.addedByPackage[pkg] = sync.OnceValue(func() folderNames { return p.findAddedFolders(pkg) })
	}
}

// Started knows "-m module", the imports of "-c", and "module:function" and "file.py:function" as launchers take them.
func (p *layout) Started(dir string, before []string, word string) project.Started {
	name, function, calls := strings.Cut(word, ":")
	if previous := project.Previous(before); !calls && previous != "-m" && previous != "import" && previous != "from" || name == "" {
		return project.Started{}
	}
	files := p.pythonEntries(append([]string{dir}, p.roots[p.PackageOf(dir)]...), name)
	if file := path.Join(dir, name); path.Ext(file) == ".py" && p.Has(file) {
		files = []string{file}
	}
	if len(files) == 0 {
		return project.Started{}
	}
	return project.Started{Files: files, Function: function}
}

func (p *layout) IsAuthored(file string) bool {
	return file != path.Join(p.PackageOf(file).Dir, "setup.py")
}

func (p *layout) BuildOutput(file string) string { return p.FolderAt(file).Build }

func (*layout) SkipReason(string) string { return "" }
