// Package gomod knows go.mod, and resolves the imports of Go source among the modules of a tree.
package gomod

import (
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// Language lays out Go projects.
var Language = project.Language{Name: semantics.Name, Extensions: []string{".go"}, Open: open}

type layout struct {
	*project.Project
	// roots maps a module's folder to the paths that lead to folders from there: its own, and those that it replaces.
	roots map[string]map[string]string
	// shared has the path of every module that another may use. Of two with one path, the first wins.
	shared map[string]string
	// clauses maps a file to the name of its package.
	clauses sync.Map
}

func open(tree *project.Project) project.Layout {
	return &layout{Project: tree, roots: map[string]map[string]string{}, shared: map[string]string{}}
}

func (p *layout) ReadManifest(pkg *project.Package, _ bool) {
	file := p.Read(path.Join(pkg.Dir, "go.mod"))
	if file == nil {
		return
	}
	roots, block, offset := map[string]string{}, "", 0
	pkg.Declared, p.roots[pkg.Dir] = true, roots
	for line := range strings.Lines(file.Data) {
		start := offset
		offset += len(line)
		line, _, _ = strings.Cut(line, "//")
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"`()", r) })
		if block != "" {
			words = append([]string{block}, words...)
		}
		switch arrow := slices.Index(words, "=>"); {
		case strings.Contains(line, ")"):
			block = ""
		case len(words) == 1 && strings.Contains(line, "("):
			block = words[0]
		case len(words) == 2 && words[0] == "module":
			start += strings.LastIndex(line, words[1])
			roots[words[1]] = pkg.Dir
			pkg.NameAs(model.Text{Value: semantics.LastElement(words[1]), Span: model.Span{File: file, Start: start, End: start + len(words[1])}})
		case len(words) == 3 && words[0] == "require":
			pkg.Dependencies[words[1]] = words[2]
		case arrow > 1 && arrow+1 < len(words) && words[0] == "replace" && strings.HasPrefix(words[arrow+1], "."):
			roots[words[1]] = path.Join(pkg.Dir, words[arrow+1])
		}
	}
}

func (p *layout) Link() {
	for _, pkg := range p.Packages {
		for module, dir := range p.roots[pkg.Dir] {
			if _, taken := p.shared[module]; !taken && dir == pkg.Dir && !pkg.Aside {
				p.shared[module] = dir
			}
		}
	}
}

// FindEntries names no entry: every file is a starting point, and a package main runs its own function.
func (p *layout) FindEntries(pkg *project.Package) {
	seen := map[string]bool{}
	for _, file := range pkg.Files {
		if dir := path.Dir(file); path.Ext(file) == ".go" && !seen[dir] && p.FolderAt(file).Skip == nil {
			seen[dir] = true
			if files := slices.DeleteFunc(p.filesIn(dir), func(file string) bool { return p.clause(file) != "main" }); len(files) > 0 {
				pkg.Programs = append(pkg.Programs, files)
			}
		}
	}
}

// Started knows the folder that "go run" is given.
func (p *layout) Started(dir string, before []string, word string) project.Started {
	if i := slices.Index(before, "run"); i < 1 || path.Base(before[i-1]) != "go" || !strings.HasPrefix(word, ".") {
		return project.Started{}
	}
	return project.Started{Files: p.filesIn(path.Join(dir, word))}
}

// filesIn returns the Go files of a folder, without its tests.
func (p *layout) filesIn(dir string) []string {
	if p.Folder(dir) == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Folder(dir).Files), func(file string) bool { return path.Ext(file) != ".go" || isTest(file) })
}

// Resolve gives one file of a package, which loads the others.
func (p *layout) Resolve(from, specifier string) (found []project.Module) {
	if specifier == semantics.OwnPackage {
		clause := p.clause(from)
		for _, file := range p.filesIn(path.Dir(from)) {
			if p.clause(file) == clause {
				found = append(found, project.Module{File: file})
			}
		}
		return found
	}
	files := p.filesIn(p.folderOf(from, specifier))
	// A generator may lie beside a package, as a program behind a build tag.
	if i := slices.IndexFunc(files, func(file string) bool { return p.clause(file) != "main" }); i >= 0 {
		return []project.Module{{File: files[i]}}
	}
	return nil
}

// folderOf returns the folder that an import path leads to, or "". No module stands in for the standard library.
func (p *layout) folderOf(from, specifier string) string {
	if first, _, _ := strings.Cut(specifier, "/"); project.Listed("go-external", first) {
		return ""
	}
	f := p.FolderAt(from)
	for f.Parent != nil && p.roots[f.Path] == nil {
		f = f.Parent
	}
	for module := specifier; module != "." && module != "/"; module = path.Dir(module) {
		for _, roots := range [...]map[string]string{p.roots[f.Path], p.shared} {
			if dir, known := roots[module]; known {
				return path.Join(dir, strings.TrimPrefix(specifier, module))
			}
		}
	}
	return ""
}

// clause returns the name of a file's package, or "".
func (p *layout) clause(file string) string {
	name, known := p.clauses.Load(file)
	if !known {
		syntax, _ := parser.ParseFile(token.NewFileSet(), "", p.Text(file), parser.PackageClauseOnly|parser.SkipObjectResolution)
		name, _ = p.clauses.LoadOrStore(file, syntax.Name.Name)
	}
	return name.(string)
}

func (*layout) Enclosing(string) project.Module { return project.Module{} }

func (*layout) Submodule(project.Module, string) project.Module { return project.Module{} }

func (*layout) IsAuthored(string) bool { return true }

func (*layout) BuildOutput(string) string { return "" }

// SkipReason goes by the go command, which builds a test file into no program, whatever its folder.
func (*layout) SkipReason(file string) string {
	if isTest(file) {
		return "tests"
	}
	return ""
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }
