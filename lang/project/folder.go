package project

import (
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Folder is one folder of the tree, with what it inherits from those above it.
type Folder struct {
	Path     string
	Parent   *Folder
	Children []*Folder
	// Files are the paths of the files directly inside.
	Files []string

	Package *Package
	// Skip is the outermost folder around this one that is no starting point.
	Skip *model.Skip
	// Build is the folder of build output that this one lies in, or "".
	Build string
	// Auxiliary is true among the scripts for developers, and Browser among a page's assets.
	Auxiliary, Browser bool

	// installed is true inside a folder that a package manager has filled.
	installed bool
}

// Join returns the path of a name in the folder.
func (f *Folder) Join(name string) string { return path.Join(f.Path, name) }

// IsPackage reports whether the folder is the top of its package.
func (f *Folder) IsPackage() bool { return f.Package.Dir == f.Path }

// Folder returns the folder of that name, or nil.
func (p *Project) Folder(name string) *Folder { return p.folders[name] }

func (p *Project) index(files []string) {
	for _, file := range files {
		p.files[file] = true
		f := p.makeFolder(path.Dir(file))
		f.Files = append(f.Files, file)
	}
}

func (p *Project) makeFolder(dir string) *Folder {
	if f := p.folders[dir]; f != nil {
		return f
	}
	if dir == "/" {
		return p.folders["."]
	}
	f := &Folder{Path: dir, Parent: p.makeFolder(path.Dir(dir))}
	f.Package = f.Parent.Package
	f.Parent.Children = append(f.Parent.Children, f)
	p.folders[dir] = f
	return f
}

// FolderAt returns the folder of that name, or else the nearest one around it.
func (p *Project) FolderAt(name string) *Folder {
	for ; name != "/"; name = path.Dir(name) {
		if f := p.folders[name]; f != nil {
			return f
		}
	}
	return p.folders["."]
}

// findPackages works downwards, because what a folder's name means depends on
// whether the folder above it is a package.
func (p *Project) findPackages(f *Folder) {
	if f.Parent != nil {
		f.inherit()
	}
	if !f.installed {
		// A build often holds a copy of its package's manifest.
		pkg := p.readPackage(f)
		isCopy := f.Build != "" && f.Package.Declared && (pkg.Name == "" || pkg.Name == f.Package.Name)
		if pkg.Declared && !isCopy || f.Parent == nil {
			pkg.Aside = f.Skip != nil || f.Parent != nil && f.Package.Aside
			p.Packages = append(p.Packages, pkg)
			f.Package, f.Skip, f.Build, f.Auxiliary, f.Browser = pkg, nil, "", false, false
		}
	}
	for _, child := range f.Children {
		p.findPackages(child)
	}
}

func (f *Folder) inherit() {
	parent, name := f.Parent, path.Base(f.Path)
	f.Package, f.Skip, f.Build = parent.Package, parent.Skip, parent.Build
	f.Browser = parent.Browser || Listed("browser-folders", name)
	f.Auxiliary = parent.Auxiliary
	f.installed = parent.installed || f.holdsInstalled() || layout().folders[name] == "dependencies"
	if parent.IsPackage() {
		if Listed("build-folders", name) {
			f.Build = f.Path
		} else {
			f.Auxiliary = Listed("auxiliary-folders", name) || strings.HasPrefix(name, ".")
		}
	}
	if reason := f.skipReason(); f.Skip == nil && reason != "" {
		f.Skip = &model.Skip{Path: f.Path, Reason: reason}
	}
}

func (f *Folder) skipReason() string {
	name := path.Base(f.Path)
	switch {
	case name == "test" && f.Parent.holdsTools():
		return ""
	case f.holdsInstalled():
		return "dependencies"
	case f.Parent.IsPackage() && layout().topFolders[name] != "":
		return layout().topFolders[name]
	}
	return layout().folders[name]
}

func (f *Folder) holdsTools() bool { return Listed("tool-folders", path.Base(f.Path)) }

// holdsInstalled recognises a folder into which dependencies were installed, as
// bundles have it. An unpacked package has only its own record.
func (f *Folder) holdsInstalled() bool {
	records := 0
	for _, child := range f.Children {
		if Listed("install-records", path.Ext(child.Path)) {
			records++
		}
	}
	return records > 1
}

// readPackage returns what the manifests in a folder declare, if there are any.
func (p *Project) readPackage(f *Folder) *Package {
	pkg := &Package{Dir: f.Path, Built: set{}, Hooks: set{}, Functions: map[string][]string{}, Auxiliary: set{}, Dependencies: map[string]string{}}
	// A mere list of dependencies makes a package only where none encloses it.
	orphan := f.Parent == nil || !f.Parent.Package.Declared && f.Skip == nil
	for _, d := range p.dialects {
		d.ReadManifest(pkg, orphan)
	}
	p.readForeignManifests(pkg, f)
	return pkg
}

// Manifest returns a package's manifest, or nil. A broken one is a gap, since
// the entries that it names are unknown.
func (p *Project) Manifest(pkg *Package, name string) *model.Value {
	file := path.Join(pkg.Dir, name)
	if !p.files[file] {
		return nil
	}
	value := p.Parse(file)
	if value == nil {
		pkg.Declared = true
		pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapUnreadFile, file, "the manifest cannot be read, so the files that it starts are unknown"))
	}
	return value
}

// NameAs names a package that has no name yet.
func (pkg *Package) NameAs(name model.Text) {
	if pkg.Name == "" {
		pkg.Name, pkg.Span = name.Value, name.Span
	}
}
