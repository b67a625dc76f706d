package node

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// lifecycle has the scripts that run without being asked for by name. Those of
// a build run on "npm install" in a checkout, and for a dependency from git.
var lifecycle = [...][]string{
	project.Launch:  {"prestart", "start", "poststart", "preserve", "serve"},
	project.Install: {"preinstall", "install", "postinstall"},
	project.Build:   {"prepublish", "preprepare", "prepare", "postprepare", "prepack", "postpack", "dependencies", "pnpm:devPreinstall"},
}

func (p *layout) followScripts(pkg *project.Package) {
	for occasion, names := range lifecycle {
		for _, script := range p.scriptsNamed(pkg, names...) {
			p.Follow(pkg, project.Occasion(occasion), script, pkg.Dir)
		}
	}
}

func (p *layout) scriptsNamed(pkg *project.Package, names ...string) []model.Text {
	var scripts []model.Text
	for _, name := range names {
		scripts = append(scripts, p.manifests[pkg.Dir].scripts[name]...)
	}
	return scripts
}

// scriptsOf keeps every value of a repeated name.
func scriptsOf(root *model.Value) map[string][]model.Text {
	scripts := map[string][]model.Text{}
	for _, member := range slices.Concat(root.Get("scripts").Fields(), root.Get("tasks").Fields()) {
		scripts[member.Key.Value] = append(scripts[member.Key.Value], member.Value.AsText())
	}
	return scripts
}

// namesScript reports whether a word of a command is the name of a manifest's script.
func namesScript(before []string, word string) bool {
	operands := slices.DeleteFunc(slices.Clone(before), func(word string) bool { return strings.HasPrefix(word, "-") })
	if len(operands) == 0 {
		return false
	}
	switch operands[len(operands)-1] {
	case "run", "run-script", "yarn", "pnpm", "task":
		return true
	case "npm", "bun":
		return word == "start" || word == "test"
	}
	return slices.ContainsFunc(operands, func(word string) bool { return word == "run-s" || word == "run-p" || word == "npm-run-all" })
}

var (
	// gypExpansion matches a command whose output is put in its place, up to the end of the string that holds it.
	gypExpansion = regexp.MustCompile(`[<>^]!@?\w*\((.*)\)`)
	gypAction    = regexp.MustCompile(`["']action["']\s*:\s*\[(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\]"'])*\]`)
)

// followGyp follows the commands of a native build, which npm runs for a binding.gyp with no script at all.
func (p *layout) followGyp(pkg *project.Package) {
	if !p.Has(path.Join(pkg.Dir, "binding.gyp")) {
		return
	}
	for _, name := range pkg.Files {
		if extension := path.Ext(name); extension != ".gyp" && extension != ".gypi" {
			continue
		}
		file := p.Read(name)
		if file == nil {
			pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapUnreadFile, name, "it cannot be read, so the commands of the build are unknown"))
			continue
		}
		var commands []model.Text
		for _, text := range project.QuotedIn(model.Span{File: file, End: len(file.Data)}) {
			if at := gypExpansion.FindStringSubmatchIndex(text.Value); at != nil {
				commands = append(commands, model.Verbatim(text.SpanOf(at[2], at[3])))
			}
		}
		for _, at := range gypAction.FindAllStringIndex(file.Data, -1) {
			commands = append(commands, project.QuotedIn(model.Span{File: file, Start: at[0], End: at[1]})[1:]...)
		}
		for _, command := range commands {
			p.Follow(pkg, project.Build, command, path.Dir(name), pkg.Dir)
		}
	}
}
