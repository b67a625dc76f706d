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

const tooManyTargets = "it maps names to too many paths for all to be followed"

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
	if read := p.manifests[pkg.Dir]; read.exports.cut || read.imports.cut {
		pkg.Gaps = append(pkg.Gaps, model.NewGap(model.GapLimit, manifest.Span, tooManyTargets))
	}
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
		} else if wildcards == maxExportPatterns+1 {
			pkg.Gaps = append(pkg.Gaps, model.NewGap(model.GapLimit, manifest.Get("exports").Span, tooManyTargets))
		}
	}
	p.followScripts(pkg)
	// In a checkout that was not built, only the script for development says what the program is made from.
	if len(pkg.Entries) == 0 && manifest.Get("bin") != nil {
		for _, script := range p.scriptsNamed(pkg, "dev") {
			p.Follow(pkg, project.Launch, script, pkg.Dir)
		}
	}
	p.followGyp(pkg)
}

// addProgram adds what "bin" or "main" names, which runs whatever it is written in.
func (p *layout) addProgram(pkg *project.Package, name string) {
	pkg.Entries = append(pkg.Entries, p.withSource(name)...)
	if file := p.nodeFile(name, false); file != "" && !p.IsSource(file) && path.Ext(file) != ".json" {
		pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapUnreadableCode, file, "package.json starts this file, which is not JavaScript or Python source"))
		p.FollowWords(pkg, strings.TrimPrefix(file, pkg.Dir+"/"))
	}
}

func (p *layout) addMatching(pkg *project.Package, pattern string) {
	prefix, suffix, _ := strings.Cut(pattern, "*")
	for _, file := range pkg.Files {
		if strings.HasPrefix(file, prefix) && strings.HasSuffix(file, suffix) && p.IsSource(file) && p.SkipOf(file).Reason == "" {
			pkg.Entries = append(pkg.Entries, file)
		}
	}
}
