package node

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/project"
)

var (
	javaScriptFirst = []string{".js", ".json", ".node", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts"}
	typeScriptFirst = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".node"}
)

// typeScriptTwins returns the extensions of the files that compile to this one.
func typeScriptTwins(extension string) []string {
	switch extension {
	case ".js", ".jsx":
		return typeScriptFirst[0:2]
	case ".mjs":
		return typeScriptFirst[2:3]
	case ".cjs":
		return typeScriptFirst[3:4]
	}
	return nil
}

func isTypeScript(file string) bool {
	extension := path.Ext(file)
	return extension == ".ts" || extension == ".tsx" || extension == ".mts" || extension == ".cts"
}

func isDeclaration(file string) bool {
	return isTypeScript(file) && strings.HasSuffix(project.TrimExtension(file), ".d")
}

func (p *layout) Resolve(from, specifier string) []project.Module {
	f, typed := p.FolderAt(from), isTypeScript(from)
	specifier, _, _ = strings.Cut(specifier, "?")
	if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		if strings.HasSuffix(specifier, "/") || strings.HasSuffix(specifier, ".") {
			return p.modules(p.folderFile(f.Join(specifier), typed))
		}
		return p.modules(p.fileOrSource(f.Join(specifier), typed))
	}
	name, subpath := splitPackage(specifier)
	if name == "" || strings.Contains(name, ":") || project.Listed("javascript-external", name) {
		return nil
	}
	if found := p.mapped(f, specifier, typed); len(found) > 0 {
		return found
	}
	if files := slices.DeleteFunc(p.aliased(f, specifier, typed), func(file string) bool { return file == from }); len(files) > 0 {
		return p.modules(files...)
	}
	if original, renamed := strings.CutPrefix(f.Package.Dependencies[name], "npm:"); renamed {
		return []project.Module{{Kind: project.Library, Name: original + subpath[1:]}}
	}
	return p.inWorkspace(f.Package, specifier, typed)
}

func (p *layout) modules(files ...string) []project.Module {
	var found []project.Module
	for _, file := range files {
		if file != "" {
			found = append(found, project.Module{File: file, Kind: p.KindOf(file)})
		}
	}
	return found
}

// splitPackage splits "@scope/name/a/b" into the package and "./a/b".
func splitPackage(specifier string) (name, subpath string) {
	segments := 1
	if strings.HasPrefix(specifier, "@") {
		segments = 2
	}
	parts := strings.SplitN(specifier, "/", segments+1)
	name = strings.Join(parts[:min(segments, len(parts))], "/")
	return name, "." + specifier[len(name):]
}

// mapped applies the "imports" of the nearest manifest, whose targets may be libraries.
func (p *layout) mapped(f *project.Folder, specifier string, typed bool) []project.Module {
	pkg := f.Package
	for !f.IsPackage() && p.scopes[f.Path].Get("imports") == nil {
		f = f.Parent
	}
	imports := p.scopes[f.Path].imports
	if f.IsPackage() {
		imports = p.manifests[f.Path].imports
	}
	var found []project.Module
	for _, target := range imports.match(specifier) {
		if strings.HasPrefix(target, ".") {
			found = append(found, p.modules(p.everyTarget(f.Path, []string{target}, typed)...)...)
		} else if own := p.inWorkspace(pkg, target, typed); len(own) > 0 {
			found = append(found, own...)
		} else {
			found = append(found, project.Module{Kind: project.Library, Name: target})
		}
	}
	return found
}

// aliased applies "paths" and "baseUrl", of the nearest tsconfig and of those that it refers to.
func (p *layout) aliased(f *project.Folder, specifier string, typed bool) []string {
	var files []string
	name, _ := splitPackage(specifier)
	_, required := f.Package.Dependencies[name]
	for _, config := range p.withReferences(p.tsconfigOf(f)) {
		file := p.firstTarget(config.pathsBase(), config.paths.match(specifier), typed)
		if file == "" && config.baseURL != "" && !required {
			file = p.nodeFile(path.Join(config.baseURL, specifier), typed)
		}
		if file != "" {
			files = append(files, file)
		}
	}
	// No package has such a name, so the alias is set where we cannot see it.
	if len(files) == 0 && (strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~/")) {
		return p.everyTarget(f.Package.Dir, []string{"src" + specifier[1:], specifier[2:]}, typed)
	}
	return files
}

func (p *layout) workspacePackage(from *project.Package, name string) *project.Package {
	protocol, location, _ := strings.Cut(from.Dependencies[name], ":")
	if protocol == "file" || protocol == "link" {
		if f := p.Folder(path.Join(from.Dir, location)); f != nil && f.IsPackage() {
			return f.Package
		}
	}
	if from.Name != name {
		return p.packages[name]
	}
	// Without "exports" a package cannot import itself: it wraps a namesake.
	if p.manifests[from.Dir].Get("exports") == nil {
		return nil
	}
	return from
}

// inWorkspace returns what a package of the tree offers under a specifier.
func (p *layout) inWorkspace(from *project.Package, specifier string, typed bool) []project.Module {
	name, subpath := splitPackage(specifier)
	pkg := p.workspacePackage(from, name)
	if pkg == nil || project.Listed("javascript-external", name) {
		return nil
	}
	manifest := p.manifests[pkg.Dir]
	if files := p.everyTarget(pkg.Dir, manifest.exports.match(subpath), typed); len(files) > 0 {
		return p.modules(files...)
	}
	targets := []string{subpath, path.Join("src", subpath)}
	if subpath == "." {
		targets = []string{manifest.Get("main").Str(), manifest.Get("module").Str(), "index", "src/index"}
	}
	return p.modules(p.firstTarget(pkg.Dir, targets, typed))
}

func (p *layout) everyTarget(dir string, targets []string, typed bool) []string {
	var files []string
	for i := range targets {
		if file := p.firstTarget(dir, targets[i:i+1], typed); file != "" {
			files = append(files, file)
		}
	}
	return files
}

func (p *layout) firstTarget(dir string, targets []string, typed bool) string {
	for _, target := range targets {
		if target == "" || isDeclaration(target) {
			continue
		}
		if file := p.fileOrSource(path.Join(dir, target), typed); file != "" {
			return file
		}
	}
	return ""
}

// fileOrSource prefers a build that is present to its source, since it is what runs.
func (p *layout) fileOrSource(name string, typed bool) string {
	if file := p.nodeFile(name, typed); file != "" {
		return file
	}
	return p.sourceOfBuild(name)
}

// nodeFile returns the file that a path means to Node or, if typed, to TypeScript.
func (p *layout) nodeFile(name string, typed bool) string {
	if file := p.plainFile(name, typed); file != "" {
		return file
	}
	if file := p.folderFile(name, typed); file != "" {
		return file
	}
	return p.unlistedFile(name)
}

// unlistedFile returns what a path means inside a folder that Tree.Files leaves
// out, such as node_modules. Code that is named by its path could hide there.
func (p *layout) unlistedFile(name string) string {
	if p.Folder(path.Dir(name)) != nil || !fs.ValidPath(name) {
		return ""
	}
	for _, ending := range []string{"", ".js", ".ts", "/index.js"} {
		if file, err := p.Tree.Read(name + ending); err == nil || file.Data != "" {
			return name + ending
		}
	}
	return ""
}

func (p *layout) plainFile(name string, typed bool) string {
	twin := p.FirstFile(project.TrimExtension(name), typeScriptTwins(path.Ext(name)))
	switch {
	case twin != "" && (typed || !p.Has(name)):
		return twin
	case p.Has(name) && (!typed || path.Ext(name) != ""):
		return name
	case typed:
		return p.FirstFile(name, typeScriptFirst)
	}
	return p.FirstFile(name, javaScriptFirst)
}

func (p *layout) folderFile(dir string, typed bool) string {
	f := p.Folder(dir)
	if f == nil {
		return ""
	}
	if main := p.scopes[dir].Get("main").Str(); main != "" {
		for _, name := range []string{main, path.Join(main, "index")} {
			if file := p.plainFile(f.Join(name), typed); file != "" {
				return file
			}
		}
	}
	return p.plainFile(f.Join("index"), typed)
}

// sourceOfBuild returns the source from which a path in a build folder is made,
// whether or not the build is present, or "".
func (p *layout) sourceOfBuild(name string) string {
	pkg := p.PackageOf(name)
	roots := []string{path.Join(pkg.Dir, "src"), pkg.Dir}
	relative, _ := project.Within(pkg.Dir, name)
	first, rest, _ := strings.Cut(relative, "/")
	inBuild := project.Listed("build-folders", first) || first == "lib"
	if config := p.tsconfigOf(p.Folder(pkg.Dir)); config != nil && config.outDir != "" {
		if inside, ok := project.Within(config.outDir, name); ok {
			rest, inBuild = inside, true
			if config.rootDir != "" {
				roots = append([]string{config.rootDir}, roots...)
			}
		}
	}
	if !inBuild {
		return ""
	}
	if typeScriptTwins(path.Ext(rest)) != nil {
		rest = project.TrimExtension(rest)
	}
	stems := []string{rest}
	if format, inner, _ := strings.Cut(rest, "/"); format == "esm" || format == "cjs" || format == "es" {
		stems = append(stems, inner)
	}
	for _, root := range roots {
		if file := p.firstStem(root, stems); file != "" && file != name {
			return file
		}
	}
	return ""
}

func (p *layout) firstStem(root string, stems []string) string {
	for _, stem := range stems {
		for _, name := range []string{stem, path.Join(stem, "index")} {
			if file := p.plainFile(path.Join(root, name), true); file != "" {
				return file
			}
		}
	}
	return ""
}
