package project

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A Language is how a front end's files are known, and what lays out its projects.
type Language struct {
	Name ir.Language
	// Extensions are in lower case. Interpreters are the programs of a "#!" line, without a version.
	Extensions, Interpreters []string
	// Open is called once the files of a tree are indexed, and before any package is known.
	Open func(*Project) Layout
}

// A Layout knows the manifests and imports of one language in one tree. Only
// its Manifests may change it: the rest is called from many goroutines.
type Layout interface {
	Manifests
	Imports
	Files
}

// Manifests makes packages of folders. Its first three methods are called in their order.
type Manifests interface {
	// ReadManifest fills in what a folder declares. An orphan has no declared package around it.
	ReadManifest(pkg *Package, orphan bool)
	// Link is called once, when all packages are known.
	Link()
	// FindEntries adds what a package starts and installs.
	FindEntries(pkg *Package)
	// Started says what a word of a command means, given those before it and the folder it is run in. It changes nothing.
	Started(dir string, before []string, word string) Started
}

// Imports finds modules.
type Imports interface {
	// Resolve returns all that an import may mean, the likeliest first, or nothing for a library of that name.
	Resolve(from, specifier string) []Module
	// Enclosing returns the module that the runtime evaluates before a file, or the zero Module.
	Enclosing(file string) Module
	// Submodule looks inside a module that has a Dir.
	Submodule(parent Module, name string) Module
}

// Files says what part a source file of the language plays.
type Files interface {
	// IsAuthored reports whether a file shows that the package ships what its build is made from.
	IsAuthored(file string) bool
	// BuildOutput returns the build folder that holds a file, the file itself
	// where it was compiled in place, or "" where it is not compiled.
	BuildOutput(file string) string
	// SkipReason says why a file is no starting point, or is "".
	SkipReason(file string) string
}

// A dialect is a Language with its Layout of one tree.
type dialect struct {
	Language
	Layout
}

// Language returns the language of a file, and whether it is source at all. A
// file without an extension is judged by its "#!" line.
func (p *Project) Language(file string) (ir.Language, bool) {
	if d := p.dialectOf(file); d != nil {
		return d.Name, true
	}
	return "", false
}

// IsSource reports whether some front end reads a file.
func (p *Project) IsSource(file string) bool { return p.dialectOf(file) != nil }

func (p *Project) dialectOf(file string) *dialect {
	if d := p.interpreted[file]; d != nil {
		return d
	}
	extension := strings.ToLower(path.Ext(file))
	if extension == "" {
		return p.interpreterOf(p.Text(file))
	}
	for _, d := range p.dialects {
		if slices.Contains(d.Extensions, extension) {
			return d
		}
	}
	return nil
}

// ReadAs makes source of a file that a runtime runs whatever its name. It is for FindEntries.
func (p *Project) ReadAs(file string, language ir.Language) {
	p.interpreted[file] = p.dialects[slices.IndexFunc(p.dialects, func(d *dialect) bool { return d.Name == language })]
}

func (p *Project) interpreterOf(text string) *dialect {
	for _, program := range interpreterLine(text) {
		for _, d := range p.dialects {
			if slices.Contains(d.Interpreters, program) {
				return d
			}
		}
	}
	return nil
}

// interpreterLine returns the words of a "#!" line, without folders and versions.
func interpreterLine(text string) []string {
	if !strings.HasPrefix(text, "#!") {
		return nil
	}
	line, _, _ := strings.Cut(text[2:], "\n")
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = strings.TrimRight(path.Base(word), "0123456789.")
	}
	return words
}
