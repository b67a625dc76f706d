package packaging

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/front/python"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

func (p *layout) FindEntries(pkg *project.Package) {
	var references []string
	for _, keyPath := range []string{"project.scripts", "project.gui-scripts", "project.entry-points", "tool.poetry.scripts", "tool.poetry.plugins", "tool.smithery.server"} {
		references = append(references, p.settings(pkg, keyPath)...)
	}
	if setup := p.setupScript(pkg); setup != nil {
		p.addHook(pkg, path.Join(pkg.Dir, "setup.py"))
		references = append(references, entryPoints(setup.Data)...)
	}
	references = append(references, entryPoints(p.Text(path.Join(pkg.Dir, "setup.cfg")))...)
	for _, file := range pkg.Files {
		if path.Base(file) == "entry_points.txt" && p.FolderAt(file).Skip == nil {
			references = append(references, entryPoints(p.Text(file))...)
		}
	}
	for _, reference := range references {
		reference, _, _ = strings.Cut(reference, "[")
		p.FollowWords(pkg, "-m", strings.Join(strings.Fields(reference), ""))
	}
	for _, script := range p.settings(pkg, "tool.setuptools.script-files") {
		p.FollowWords(pkg, script)
	}
	p.findBuildHooks(pkg)
	p.findImplicit(pkg)
}

// settings returns the strings at a dotted path of keys in a package's pyproject.toml.
func (p *layout) settings(pkg *project.Package, keyPath string) []string {
	return project.StringsAt(p.pyprojects[pkg], strings.Split(keyPath, "."))
}

// entryPoints returns the "module:function" references that follow the first group of scripts.
func entryPoints(text string) []string {
	_, rest, _ := strings.Cut(text, "_scripts")
	return slices.DeleteFunc(project.CommandWords(rest), func(word string) bool { return !strings.Contains(word, ":") })
}

// findBuildHooks finds the package's own code that a build back end runs.
func (p *layout) findBuildHooks(pkg *project.Package) {
	tool := p.pyprojects[pkg].Get("tool")
	hooks := []*model.Value{tool.Get("hatch", "build", "hooks", "custom"), tool.Get("hatch", "metadata", "hooks", "custom"), tool.Get("hatch", "build", "targets", "custom")}
	for _, target := range tool.Get("hatch", "build", "targets").Fields() {
		hooks = append(hooks, target.Value.Get("hooks", "custom"))
	}
	names := slices.Concat(p.settings(pkg, "tool.poetry.build"), p.settings(pkg, "tool.pdm.build.custom-hook"))
	for _, hook := range hooks {
		if hook != nil {
			names = append(names, cmp.Or(hook.Get("path").Str(), "hatch_build.py"))
		}
	}
	if p.Has(path.Join(pkg.Dir, "hatch.toml")) {
		hatch := p.Parse(path.Join(pkg.Dir, "hatch.toml"))
		names = slices.Concat(names, []string{"hatch_build.py"}, project.StringsAt(hatch, strings.Split("build.hooks.custom.path", ".")), project.StringsAt(hatch, strings.Split("build.targets.*.hooks.custom.path", ".")))
	}
	backend := p.pyprojects[pkg].Get("build-system", "build-backend").Str()
	if strings.HasPrefix(backend, "pdm") {
		names = append(names, "pdm_build.py")
	}
	for _, name := range names {
		p.addHook(pkg, path.Join(pkg.Dir, name))
	}
	for _, dir := range p.settings(pkg, "build-system.backend-path") {
		module, _, _ := strings.Cut(backend, ":")
		p.addHook(pkg, p.pythonModule(path.Join(pkg.Dir, dir), module).File)
	}
	for _, class := range p.settings(pkg, "tool.setuptools.cmdclass") {
		module, _ := p.findInRoots(p.roots[pkg], project.TrimExtension(class), "")
		p.addHook(pkg, module.File)
	}
}

func (p *layout) addHook(pkg *project.Package, file string) {
	switch {
	case !p.Has(file):
	case p.KindOf(file) == project.Compiled:
		pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapUnreadableCode, file, "the build runs this module, which is compiled"))
	default:
		p.ReadAs(file, python.Name)
		pkg.InstallFiles, pkg.Hooks[file] = append(pkg.InstallFiles, file), true
	}
}

// findImplicit finds the files that are run for their names or their place alone.
func (p *layout) findImplicit(pkg *project.Package) {
	for _, file := range pkg.Files {
		switch f := p.FolderAt(file); {
		case path.Ext(file) == ".pth" && f.Skip == nil && runsCode(p.Text(file)):
			p.ReadAs(file, python.Name)
			pkg.InstallFiles = append(pkg.InstallFiles, file)
		case f.Skip != nil:
		case path.Base(file) == "__main__.py" && !f.Auxiliary:
			pkg.Entries = append(pkg.Entries, file)
		case path.Base(f.Path) == "scripts" && path.Ext(path.Dir(f.Path)) == ".data": // a wheel installs these as programs
			p.FollowWords(pkg, strings.TrimPrefix(file, pkg.Dir+"/"))
		}
	}
}

// runsCode tells a path file with code from one that only lists folders.
func runsCode(pth string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(pth, func(r rune) bool { return r == '\n' || r == '\r' }), python.IsRunInPathFile)
}

// pythonEntries returns the files that run when a module is started.
func (p *layout) pythonEntries(roots []string, name string) []string {
	module, _ := p.findInRoots(roots, name, "")
	var files []string
	if module.File != "" {
		files = append(files, module.File)
	}
	if main := path.Join(module.Dir, "__main__.py"); module.Dir != "" && p.Has(main) {
		files = append(files, main)
	}
	return files
}
