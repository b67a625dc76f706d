package project

import (
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A folder is one folder of the tree, with what it inherits from those above it.
type folder struct {
	path     string
	parent   *folder
	children []*folder
	// files are the paths of the files directly inside.
	files []string
	// hasPython is true where a Python module lies inside, at any depth.
	hasPython bool
	// main is what its package.json, even a nameless one, offers to require.
	main string

	pkg *Package
	// skip is the outermost folder around this one that is no starting point.
	skip *model.Skip
	// build is the folder of build output that this one lies in, or "".
	build              string
	auxiliary, browser bool
	tsconfig           *tsconfig
}

func (f *folder) join(name string) string { return path.Join(f.path, name) }

func (f *folder) isPackage() bool { return f.pkg.Dir == f.path }

func (p *Project) index(files []string) {
	for _, file := range files {
		p.files[file] = true
		f := p.makeFolder(path.Dir(file))
		f.files = append(f.files, file)
		name, ok := pythonModuleName(file)
		if !ok {
			continue
		}
		if extension := path.Ext(file); extension == ".so" || extension == ".pyd" {
			p.extensions[f.join(name)] = file
		}
		for ; f != nil && !f.hasPython; f = f.parent {
			f.hasPython = true
		}
	}
}

func (p *Project) makeFolder(dir string) *folder {
	if f := p.folders[dir]; f != nil {
		return f
	}
	if dir == "/" {
		return p.folders["."]
	}
	f := &folder{path: dir, parent: p.makeFolder(path.Dir(dir))}
	f.pkg, f.tsconfig = f.parent.pkg, f.parent.tsconfig
	f.parent.children = append(f.parent.children, f)
	p.folders[dir] = f
	return f
}

// folderAt returns the folder of that name, or else the nearest one around it.
func (p *Project) folderAt(name string) *folder {
	for ; name != "/"; name = path.Dir(name) {
		if f := p.folders[name]; f != nil {
			return f
		}
	}
	return p.folders["."]
}

// findPackages works downwards, because what a folder's name means depends on
// whether the folder above it is a package.
func (p *Project) findPackages(f *folder) {
	if f.parent != nil {
		f.inherit()
	}
	f.main = p.parse(f.join("package.json")).Get("main").Str()
	// A build often holds a copy of its package's manifest.
	if f.skip == nil && (f.build == "" || !f.pkg.declared) {
		if pkg := p.readPackage(f); pkg.declared || f.parent == nil {
			p.Packages = append(p.Packages, pkg)
			p.register(pkg)
			f.pkg, f.build, f.auxiliary, f.browser = pkg, "", false, false
		}
	}
	for _, child := range f.children {
		p.findPackages(child)
	}
}

func (f *folder) inherit() {
	parent, name := f.parent, path.Base(f.path)
	f.pkg, f.skip, f.build = parent.pkg, parent.skip, parent.build
	f.browser = parent.browser || listed("browser-folders", name)
	f.auxiliary = parent.auxiliary
	if parent.isPackage() {
		if listed("build-folders", name) {
			f.build = f.path
		} else {
			f.auxiliary = listed("auxiliary-folders", name) || strings.HasPrefix(name, ".")
		}
	}
	if reason := f.skipReason(); f.skip == nil && reason != "" {
		f.skip = &model.Skip{Path: f.path, Reason: reason}
	}
}

func (f *folder) skipReason() string {
	name := path.Base(f.path)
	switch {
	case name == "test" && f.parent.holdsTools():
		return ""
	case f.holdsInstalledPython():
		return "dependencies"
	case f.parent.isPackage() && layout().topFolders[name] != "":
		return layout().topFolders[name]
	}
	return layout().folders[name]
}

func (f *folder) holdsTools() bool { return listed("tool-folders", path.Base(f.path)) }

// holdsInstalledPython recognises the target of "pip install --target", as
// bundles have it. An unpacked wheel has only its own record.
func (f *folder) holdsInstalledPython() bool {
	records := 0
	for _, child := range f.children {
		if strings.HasSuffix(child.path, ".dist-info") {
			records++
		}
	}
	return records > 1
}

// readPackage returns what the manifests in a folder declare, if there are any.
func (p *Project) readPackage(f *folder) *Package {
	pkg := &Package{Dir: f.path, Built: set{}, Auxiliary: set{}, Dependencies: map[string]string{}}
	// A mere list of dependencies makes a package only where none encloses it.
	orphan := f.parent == nil || !f.parent.pkg.declared
	p.readNodeManifest(pkg, orphan)
	p.readPythonManifests(pkg, orphan)
	p.readForeignManifests(pkg, f)
	return pkg
}

// register makes a package importable by name. Of two with one name, the first wins.
func (p *Project) register(pkg *Package) {
	if name := pkg.node.Get("name").Str(); name != "" && p.nodePackages[name] == nil {
		p.nodePackages[name] = pkg
	}
	if name := normalizeDistribution(pkg.Name); name != "" && p.folders[pkg.Dir].hasPython && p.pythonPackages[name] == nil {
		p.pythonPackages[name] = pkg
	}
}

// manifest returns a package's manifest, or nil. A broken one is a gap, since
// the entries that it names are unknown.
func (p *Project) manifest(pkg *Package, name string) *model.Value {
	file := path.Join(pkg.Dir, name)
	if !p.files[file] {
		return nil
	}
	value := p.parse(file)
	if value == nil {
		pkg.declared = true
		pkg.Gaps = append(pkg.Gaps, p.gap(model.GapUnreadFile, file, "the manifest cannot be read, so the files that it starts are unknown"))
	}
	return value
}

func (pkg *Package) nameAs(name model.Text) {
	if pkg.Name == "" {
		pkg.Name, pkg.Span = name.Value, name.Span
	}
}
