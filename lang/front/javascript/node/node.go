// Package node knows the manifests of JavaScript and TypeScript projects, and
// resolves their imports as Node and the TypeScript compiler do.
package node

import (
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/javascript"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// Language lays out JavaScript and TypeScript projects.
var Language = project.Language{
	Name:         javascript.Name,
	Extensions:   []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"},
	Interpreters: []string{"node", "nodejs", "bun", "deno", "tsx", "ts-node"},
	Open:         open,
}

type layout struct {
	*project.Project
	// manifests are those of packages, and scopes every package.json, even a nameless one. Both are keyed by folder.
	manifests, scopes map[string]manifest
	// packages are keyed by name. Of two with one name, the first wins.
	packages map[string]*project.Package
	// tsconfigs are keyed by file; a nil one is being read or is broken.
	tsconfigs map[string]*tsconfig
	// configured has the configuration of each folder that holds one.
	configured map[string]*tsconfig
}

// A manifest is a package.json or deno.json. The zero value is an absent one.
type manifest struct {
	*model.Value
	exports, imports patterns
	scripts          map[string][]model.Text
}

func open(tree *project.Project) project.Layout {
	p := &layout{
		Project: tree, manifests: map[string]manifest{}, scopes: map[string]manifest{},
		packages: map[string]*project.Package{}, tsconfigs: map[string]*tsconfig{}, configured: map[string]*tsconfig{},
	}
	for _, file := range p.Tree.Files {
		if path.Base(file) == "package.json" {
			p.scopes[path.Dir(file)] = newManifest(p.Parse(file))
		}
	}
	return p
}

func (p *layout) Link() {
	for _, pkg := range p.Packages {
		if name := p.manifests[pkg.Dir].Get("name").Str(); name != "" && p.packages[name] == nil && !pkg.Aside {
			p.packages[name] = pkg
		}
	}
	p.readTSConfigs(p.Folder("."))
}

func (*layout) Enclosing(string) project.Module { return project.Module{} }

func (*layout) Submodule(project.Module, string) project.Module { return project.Module{} }

func (p *layout) Started(dir string, before []string, word string) project.Started {
	if namesScript(before, word) {
		if scripts := p.scriptsNamed(p.PackageOf(dir), "pre"+word, word, "post"+word); len(scripts) > 0 {
			return project.Started{Scripts: scripts, Builds: strings.Contains(word, "build")}
		}
	}
	name, previous := path.Join(dir, word), project.Previous(before)
	if language, _ := p.Language(name); p.Has(name) && language == javascript.Name || previous == "node" || previous == "require" || typeScriptTwins(path.Ext(word)) != nil {
		return project.Started{Files: p.withSource(name)}
	}
	return project.Started{}
}

// withSource returns the source file that a path in a manifest or command
// means, after the one that it is built from. Either may be absent.
func (p *layout) withSource(name string) []string {
	var files []string
	for _, file := range []string{p.sourceOfBuild(name), p.nodeFile(name, false)} {
		if file != "" && p.IsSource(file) && !isDeclaration(file) {
			files = append(files, file)
		}
	}
	return files
}

// IsAuthored counts plain JavaScript only under src/, since a published package
// often has a launcher or two beside its build.
func (p *layout) IsAuthored(file string) bool {
	_, inSource := project.Within(path.Join(p.PackageOf(file).Dir, "src"), file)
	return inSource || isTypeScript(file)
}

func (p *layout) BuildOutput(file string) string {
	f := p.FolderAt(file)
	if isTypeScript(file) && !isDeclaration(file) {
		return ""
	}
	if f.Build != "" {
		return f.Build
	}
	if config := p.tsconfigOf(f); config != nil && config.outDir != "" && config.outDir != f.Package.Dir && config.outDir != "." {
		if _, ok := project.Within(config.outDir, file); ok {
			return config.outDir
		}
	}
	if p.FirstFile(project.TrimExtension(file), typeScriptTwins(path.Ext(file))) != "" {
		return file
	}
	return ""
}

func (p *layout) SkipReason(file string) string {
	f, text := p.FolderAt(file), p.Text(file)
	// A bundled server would name tools/list.
	if f.Browser && !isTypeScript(file) && f.Build == "" || strings.HasSuffix(file, ".min.js") && !strings.Contains(text, "tools/") || isPageScript(text) {
		return project.BrowserAssets
	}
	return ""
}

// isPageScript reports whether code is meant for a browser: it works on a page, and knows nothing of Node or of a server.
func isPageScript(text string) bool {
	hasAny := func(section string) bool {
		for word := range project.Section(section) {
			if strings.Contains(text, word) {
				return true
			}
		}
		return false
	}
	return strings.Contains(text, "document.") && hasAny("page-words") && !hasAny("server-words")
}
