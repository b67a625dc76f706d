// Package project works out the layout of a tree without parsing its source:
// which packages it holds, where an audit of each starts, and which file an
// import means.
package project

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A Project is the layout of one tree. Every path is one that Tree.Read takes.
// It does not change after Open, and is safe for concurrent use.
type Project struct {
	// Packages are sorted by Dir, after the root ".", which always exists.
	Packages []*Package
	// Skipped are the folders and files whose source is no starting point.
	Skipped []model.Skip

	tree    *model.Tree
	files   map[string]bool
	folders map[string]*folder
	// extensions maps "a/b" to the compiled Python module a/b.cpython-312.so.
	extensions map[string]string
	// nodePackages are keyed by name, pythonPackages by normalised name.
	nodePackages, pythonPackages map[string]*Package
	// tsconfigs are keyed by file; a nil one is being read or is broken.
	tsconfigs map[string]*tsconfig
	resolved  sync.Map // request → Module
}

// A Package is a folder with a manifest, without the packages nested in it.
type Package struct {
	Dir, Name string
	// Span is the name in the manifest, or zero.
	Span model.Span
	// Entries are the files that a manifest or a start script names, wherever
	// they lie, and the source that they are built from. Source comes first.
	Entries []string
	// Sources are the other files from which an audit starts.
	Sources []string
	// Built holds the files that are build output of source that is present.
	Built map[string]bool
	// Auxiliary holds the Sources that are scripts for developers.
	Auxiliary map[string]bool
	// InstallFiles are setup.py and the source files that install scripts name.
	InstallFiles []string
	// InstallScripts are the shell texts that a package manager runs.
	InstallScripts []model.Text
	// Dependencies maps a declared dependency to its version range. Python
	// names are normalised: lower case, with "-" between words.
	Dependencies map[string]string
	// Foreign has a gap for each server in a language that cannot be read.
	Foreign []model.Gap
	// Gaps are broken manifests, and code that runs and is not source.
	Gaps []model.Gap

	// files are all of its own files, sorted.
	files []string
	// declared is false for a root without a manifest.
	declared bool
	// node is its package.json or deno.json, and pyproject its pyproject.toml.
	node, pyproject  *model.Value
	exports, imports patterns
	// pythonRoots hold its own top-level modules, siblingRoots those of the
	// packages in the tree that it depends on.
	pythonRoots, siblingRoots []string
}

// Open works out the layout of tree. It reads manifests and little else.
func Open(tree *model.Tree) *Project {
	p := &Project{
		tree:           tree,
		files:          make(map[string]bool, len(tree.Files)),
		folders:        map[string]*folder{".": {path: "."}},
		extensions:     map[string]string{},
		nodePackages:   map[string]*Package{},
		pythonPackages: map[string]*Package{},
		tsconfigs:      map[string]*tsconfig{},
	}
	p.index(tree.Files)
	// Imports find the excluded files, which shape no package and start nothing.
	defer p.index(tree.Excluded)
	p.findPackages(p.folders["."])
	slices.SortFunc(p.Packages[1:], func(a, b *Package) int { return strings.Compare(a.Dir, b.Dir) })
	p.attachTSConfigs(p.folders["."])
	for _, pkg := range p.Packages {
		p.linkSiblings(pkg)
	}
	if tree.Entry != "" {
		for _, pkg := range p.Packages {
			pkg.Foreign, pkg.Gaps = nil, nil
		}
		p.PackageOf(tree.Entry).Entries = []string{tree.Entry}
		return p
	}
	for _, file := range tree.Files {
		pkg := p.PackageOf(file)
		pkg.files = append(pkg.files, file)
	}
	for _, pkg := range p.Packages {
		p.findNodeEntries(pkg)
		p.findPythonEntries(pkg)
		p.findLaunchedEntries(pkg)
		p.findForeignSource(pkg)
		p.sortFiles(pkg)
	}
	slices.SortFunc(p.Skipped, func(a, b model.Skip) int { return strings.Compare(a.Path, b.Path) })
	p.Skipped = slices.Compact(p.Skipped)
	return p
}

// PackageOf returns the nearest package that encloses a file or folder.
func (p *Project) PackageOf(file string) *Package { return p.folderAt(file).pkg }

// Language returns the language of a file, and whether it is source at all. A
// file without an extension is judged by its "#!" line.
func (p *Project) Language(file string) (ir.Language, bool) {
	switch strings.ToLower(path.Ext(file)) {
	case ".py", ".pyw":
		return ir.Python, true
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return ir.JavaScript, true
	case "":
		return scriptLanguage(p.text(file))
	}
	return 0, false
}

func scriptLanguage(text string) (ir.Language, bool) {
	if !strings.HasPrefix(text, "#!") {
		return 0, false
	}
	line, _, _ := strings.Cut(text[2:], "\n")
	for word := range strings.FieldsSeq(line) {
		switch strings.TrimRight(path.Base(word), "0123456789.") {
		case "python", "pypy", "uv":
			return ir.Python, true
		case "node", "nodejs", "bun", "deno", "tsx", "ts-node":
			return ir.JavaScript, true
		}
	}
	return 0, false
}

func (p *Project) isSource(file string) bool {
	_, ok := p.Language(file)
	return ok
}

// read returns a file of the tree, or nil where it is absent or unreadable. Of
// one that cannot be decoded it gives what is legible, so that a stray byte hides no entry point.
func (p *Project) read(name string) *model.File {
	if !p.files[name] {
		return nil
	}
	file, err := p.tree.Read(name)
	if err != nil && file.Data == "" {
		return nil
	}
	return file
}

func (p *Project) text(name string) string {
	if file := p.read(name); file != nil {
		return file.Data
	}
	return ""
}

// parse returns a document of the tree, or nil where it is absent or broken.
func (p *Project) parse(name string) *model.Value {
	file := p.read(name)
	if file == nil {
		return nil
	}
	value, err := document.Parse(file)
	if err != nil {
		return nil
	}
	return value
}

// gap returns a gap that concerns the whole of a file of the tree.
func (p *Project) gap(kind model.GapKind, name, reason string) model.Gap {
	file, _ := p.tree.Read(name) // An unreadable file still has its path.
	return model.NewGap(kind, model.Span{File: file}, reason)
}
