// Package project works out the layout of a tree without parsing its source:
// which packages it holds, where an audit of each starts, and which file an
// import means. What differs by language comes from the front ends.
package project

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Project is the layout of one tree. Every path is one that Tree.Read takes.
// It does not change after Open, and is safe for concurrent use.
type Project struct {
	// Packages are sorted by Dir, after the root ".", which always exists.
	Packages []*Package
	// Skipped are the folders and files whose source is no starting point.
	Skipped []model.Skip
	Tree    *model.Tree

	files    map[string]bool
	folders  map[string]*Folder
	dialects []*dialect
	// interpreted holds the files that are source only because of what runs them.
	interpreted map[string]*dialect
	// lookups counts down from maxLookups during Open.
	lookups  int
	resolved sync.Map // request → []Module
}

// A Package is a folder with a manifest, without the packages nested in it.
type Package struct {
	Dir, Name string
	// Span is the name in the manifest, or zero.
	Span model.Span
	// Entries are the files that a manifest or a start script names, wherever
	// they lie, and the source that they are built from. Source comes first.
	Entries []string
	// Functions holds the dotted names that a launcher calls in each of the Entries.
	Functions map[string][]string
	// Launches are the files that its own commands start, in whichever package they lie, and Configured those that a manifest or config for MCP starts.
	Launches, Configured []string
	// Sources are the other files from which an audit starts.
	Sources []string
	// Programs are the files of each program, where a package builds several.
	Programs [][]string
	// Built holds the files that are build output of source that is present.
	Built map[string]bool
	// Auxiliary holds the Sources that are scripts for developers.
	Auxiliary map[string]bool
	// Dormant are the files that ship as code and start nothing: build output, browser assets and the tests and tools' settings at the top of the package.
	Dormant []string
	// InstallFiles are the source files that run on installation.
	InstallFiles []string
	// Hooks holds those of them whose functions the installer calls.
	Hooks map[string]bool
	// BuildFiles are the scripts that a build runs on the way to an install or a launch.
	BuildFiles []string
	// InstallScripts are the shell texts that a package manager runs.
	InstallScripts []model.Text
	// Scripts are the other shell texts that run on a build or a launch.
	Scripts []model.Text
	// Dependencies maps a declared dependency to its version range. Names are
	// spelled as their registry compares them.
	Dependencies map[string]string
	// Foreign has a gap for each server in a language that cannot be read.
	Foreign []model.Gap
	// Gaps are broken manifests, and code that runs and is not source.
	Gaps []model.Gap

	// Files are all of its own files, sorted.
	Files []string
	// Declared is false for a root without a manifest.
	Declared bool
	// Aside is true in a folder that is named like tests or examples. Such a package stands in for no library.
	Aside bool
}

// Open works out the layout of tree. It reads manifests and little else.
func Open(tree *model.Tree, languages ...Language) *Project {
	p := &Project{Tree: tree, files: make(map[string]bool, len(tree.Files)), folders: map[string]*Folder{".": {Path: "."}}}
	p.interpreted, p.lookups = map[string]*dialect{}, maxLookups
	p.index(tree.Files)
	// Imports find the excluded files, which shape no package and start nothing.
	defer p.index(tree.Excluded)
	for _, language := range languages {
		p.dialects = append(p.dialects, &dialect{Language: language})
	}
	for _, d := range p.dialects {
		d.Layout = d.Open(p)
	}
	p.findPackages(p.folders["."])
	for _, d := range p.dialects {
		d.Link()
	}
	slices.SortFunc(p.Packages, func(a, b *Package) int { return CompareDirs(a.Dir, b.Dir) })
	if tree.Entry != "" {
		for _, pkg := range p.Packages {
			pkg.Foreign, pkg.Gaps = nil, nil
		}
		p.PackageOf(tree.Entry).Entries = []string{tree.Entry}
		return p
	}
	for _, file := range tree.Files {
		pkg := p.PackageOf(file)
		pkg.Files = append(pkg.Files, file)
	}
	for _, pkg := range p.Packages {
		for _, d := range p.dialects {
			d.FindEntries(pkg)
		}
		p.findLaunched(pkg)
	}
	for _, command := range tree.Commands {
		pkg := p.PackageOf(command.Dir)
		known := len(pkg.Launches)
		p.followArguments(pkg, command.Words, command.Dir)
		pkg.Configured = append(pkg.Configured, pkg.Launches[known:]...)
	}
	for _, pkg := range p.Packages {
		p.findForeignSource(pkg)
		p.sortFiles(pkg)
	}
	slices.SortFunc(p.Skipped, func(a, b model.Skip) int { return strings.Compare(a.Path, b.Path) })
	p.Skipped = slices.Compact(p.Skipped)
	return p
}

// CompareDirs orders folders by name, after the root.
func CompareDirs(a, b string) int {
	return strings.Compare(strings.TrimSuffix(a, "."), strings.TrimSuffix(b, "."))
}

// PackageOf returns the nearest package that encloses a file or folder.
func (p *Project) PackageOf(file string) *Package { return p.FolderAt(file).Package }

// Read returns a file of the tree, or nil where it is absent or unreadable. Of
// one that cannot be decoded it gives what is legible, so that a stray byte hides no entry point.
func (p *Project) Read(name string) *model.File {
	if !p.files[name] {
		return nil
	}
	file, err := p.Tree.Read(name)
	if err != nil && file.Data == "" {
		return nil
	}
	return file
}

// Text returns what Read does, or "".
func (p *Project) Text(name string) string {
	if file := p.Read(name); file != nil {
		return file.Data
	}
	return ""
}

// Parse returns a document of the tree, or nil where it is absent or broken.
func (p *Project) Parse(name string) *model.Value {
	file := p.Read(name)
	if file == nil {
		return nil
	}
	value, err := document.Parse(file)
	if err != nil {
		return nil
	}
	return value
}

// Gap returns a gap that concerns the whole of a file of the tree.
func (p *Project) Gap(kind model.GapKind, name, reason string) model.Gap {
	file, _ := p.Tree.Read(name) // An unreadable file still has its path.
	return model.NewGap(kind, model.Span{File: file}, reason)
}

// Has reports whether the tree lists a file.
func (p *Project) Has(name string) bool { return p.files[name] }

// SDK returns the name of an MCP library that the package depends on, or "".
func (pkg *Package) SDK() string {
	for _, name := range slices.Sorted(maps.Keys(Section("sdks"))) {
		if _, depends := pkg.Dependencies[name]; depends {
			return name
		}
	}
	return ""
}
