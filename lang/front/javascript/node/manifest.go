package node

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// maxExportPatterns bounds the wildcard exports that are each matched against
// every file of their package.
const maxExportPatterns = 64

func (p *layout) ReadManifest(pkg *project.Package, orphan bool) {
	manifest := p.Manifest(pkg, "package.json")
	// {"type": "module"} alone only tells Node how to read a folder.
	pkg.Declared = pkg.Declared || slices.ContainsFunc([]string{"name", "bin", "dependencies", "scripts", "workspaces"},
		func(key string) bool { return manifest.Get(key) != nil })
	for _, name := range []string{"deno.json", "deno.jsonc"} {
		if manifest == nil && orphan {
			manifest = p.Manifest(pkg, name)
			pkg.Declared = pkg.Declared || manifest != nil
		}
	}
	pkg.NameAs(manifest.Get("name").AsText())
	p.manifests[pkg.Dir] = newManifest(manifest)
	for _, group := range []string{"devDependencies", "peerDependencies", "optionalDependencies", "dependencies"} {
		for _, member := range manifest.Get(group).Fields() {
			pkg.Dependencies[member.Key.Value] = member.Value.Str()
		}
	}
}

func (p *layout) FindEntries(pkg *project.Package) {
	manifest := p.manifests[pkg.Dir].Value
	if manifest == nil {
		return
	}
	for _, target := range project.StringsAt(manifest.Get("bin"), nil) {
		p.addProgram(pkg, path.Join(pkg.Dir, target))
	}
	for _, target := range project.StringsAt(manifest.Get("main"), nil) {
		p.addProgram(pkg, path.Join(pkg.Dir, target))
	}
	wildcards := 0
	for _, target := range project.Unique(slices.Concat(project.StringsAt(manifest.Get("module"), nil), project.StringsAt(manifest.Get("exports"), nil))) {
		target = path.Join(pkg.Dir, target)
		if !strings.Contains(target, "*") {
			pkg.Entries = append(pkg.Entries, p.withSource(target)...)
		} else if wildcards++; wildcards <= maxExportPatterns {
			p.addMatching(pkg, target)
		}
	}
	scripts := scriptsOf(manifest)
	delete(scripts, "build") // What a start script builds with is not the server.
	for _, script := range scriptsRunBy(scripts, "prestart", "start", "serve") {
		pkg.Entries = append(pkg.Entries, p.SourcesNamed(pkg.Dir, project.CommandWords(script.Value))...)
	}
	p.findInstallScripts(pkg)
}

// addProgram adds what "bin" or "main" names, which runs whatever it is written in.
func (p *layout) addProgram(pkg *project.Package, name string) {
	pkg.Entries = append(pkg.Entries, p.withSource(name)...)
	if file := p.nodeFile(name, false); file != "" && !p.IsSource(file) && path.Ext(file) != ".json" {
		pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapUnreadableCode, file, "package.json starts this file, which is not JavaScript or Python source"))
	}
}

func (p *layout) addMatching(pkg *project.Package, pattern string) {
	prefix, suffix, _ := strings.Cut(pattern, "*")
	for _, file := range pkg.Files {
		if strings.HasPrefix(file, prefix) && strings.HasSuffix(file, suffix) && p.MayStart(file) && p.SkipOf(file).Reason == "" {
			pkg.Entries = append(pkg.Entries, file)
		}
	}
}

func (p *layout) findInstallScripts(pkg *project.Package) {
	pkg.InstallScripts = scriptsRunBy(scriptsOf(p.manifests[pkg.Dir].Value), "preinstall", "install", "postinstall")
	seen := map[string]bool{}
	// The list grows as scripts name shell files.
	for i := 0; i < len(pkg.InstallScripts); i++ {
		words := project.CommandWords(pkg.InstallScripts[i].Value)
		pkg.InstallFiles = append(pkg.InstallFiles, p.SourcesNamed(pkg.Dir, words)...)
		for _, word := range words {
			name := path.Join(pkg.Dir, word)
			if extension := path.Ext(name); seen[name] || extension != ".sh" && extension != ".bash" {
				continue
			}
			seen[name] = true
			if file := p.Read(name); file != nil {
				pkg.InstallScripts = append(pkg.InstallScripts, model.Verbatim(model.Span{File: file, End: len(file.Data)}))
			}
		}
	}
}

func scriptsOf(manifest *model.Value) map[string]model.Text {
	scripts := map[string]model.Text{}
	for _, member := range manifest.Get("scripts").Fields() {
		scripts[member.Key.Value] = member.Value.AsText()
	}
	return scripts
}

// scriptsRunBy takes the named scripts out of pending, and those that they hand
// on to with "npm run" or its like.
func scriptsRunBy(pending map[string]model.Text, names ...string) []model.Text {
	var scripts []model.Text
	for i := 0; i < len(names); i++ {
		script := pending[names[i]]
		if script.Value == "" {
			continue
		}
		delete(pending, names[i])
		scripts = append(scripts, script)
		words := slices.DeleteFunc(project.CommandWords(script.Value), func(word string) bool { return word[0] == '-' })
		for j := 1; j < len(words); j++ {
			switch words[j-1] {
			case "run", "run-script", "yarn", "pnpm":
				names = append(names, "pre"+words[j], words[j], "post"+words[j])
			}
		}
	}
	return scripts
}
