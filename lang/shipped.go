package lang

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// enterDeclared calls what a launcher or an installer calls in a module, which nothing in the tree need do.
func enterDeclared(m *eval.Machine, module *eval.Module, files *loader, phase eval.Phase) {
	file, span := module.Place.File, module.Globals.Span
	pkg := files.PackageOf(file)
	for i := 0; pkg.Hooks[file] && i < len(m.Functions); i++ {
		if fn := m.Functions[i]; fn.Span.File == span.File && !m.Entered(fn) {
			m.Enter(fn, phase)
		}
	}
	if main := module.Globals.Get("main"); slices.Contains(files.pkg.Entries, file) && main.Is(value.Function) && !m.Entered(main.Obj) {
		m.Enter(main.Obj, phase)
	}
	for _, name := range pkg.Functions[file] {
		var fn *value.Object
		m.Do(module, span, phase, func() {
			callee := module.Globals.Value()
			for part := range strings.SplitSeq(name, ".") {
				callee = m.Attr(callee, part, span)
			}
			if callee.Is(value.Function) {
				fn = callee.Obj
			} else if callee.Is(value.Class) || callee.Is(value.Record) {
				m.Call(callee, value.Args{}, span)
			}
		})
		if fn != nil && !m.Entered(fn) {
			m.Enter(fn, phase)
		}
	}
}

// followCommands finds the shipped files that the server starts, and those that
// it needs although they lie among the scripts for developers.
func (s *study) followCommands(m *eval.Machine, files *loader) project.Run {
	modules, recorded := map[*model.File]*eval.Module{}, map[string]bool{}
	for _, module := range m.Modules {
		modules[module.Code.File], recorded[module.Place.File] = module, !module.Muffled
		if module.Missed {
			s.missed = append(s.missed, module.Place.File)
		}
	}
	defining := []*model.File{s.server.Span.File}
	for _, tool := range s.server.Tools {
		defining = append(defining, tool.Span.File)
	}
	for _, file := range defining {
		if module := modules[file]; module != nil && module.Muffled {
			s.missed = append(s.missed, module.Place.File)
		}
	}
	commands := map[string][]string{}
	for _, behavior := range s.server.Behaviors() {
		for _, effect := range behavior.Effects {
			if module := modules[effect.Call.Span.File]; module != nil && (effect.Kind == model.Process || effect.Kind == model.Code) {
				command := effect.Target
				if given := effect.Call.Arguments().Items; len(given) > 0 && len(given[0].Items) > 0 {
					command = given[0] // The target has lost the bounds of its words.
				}
				commands[module.Place.File] = append(commands[module.Place.File], commandsOf(command)...)
			}
		}
	}
	run := files.RunBy(commands)
	s.missed = project.Unique(append(s.missed, slices.DeleteFunc(run.Files, func(file string) bool { return recorded[file] })...))
	return run
}

// commandsOf returns the lines that a command may be.
func commandsOf(command model.Data) []string {
	var lines, words []string
	if len(command.Items) == 0 {
		for _, text := range append([]model.Text{command.Text}, command.Choices...) {
			lines = append(lines, text.Value)
		}
		return lines
	}
	for _, item := range command.Items {
		// An argument with blanks may be a line of its own, and is no part of this one.
		for _, word := range commandsOf(item) {
			if strings.ContainsAny(word, " \n") {
				lines, word = append(lines, word), model.HoleMark
			}
			words = append(words, word)
		}
	}
	return append(lines, strings.Join(words, " "))
}

func addScripts(program *model.Program, scripts []model.Text) {
	known := map[model.Span]bool{}
	for _, script := range slices.Concat(program.InstallScripts, program.Scripts) {
		known[script.Span] = true
	}
	for _, script := range scripts {
		if !known[script.Span] {
			program.Scripts = append(program.Scripts, script)
		}
	}
}

// withSources returns a copy of a package in which some files are the server's own.
func withSources(pkg *project.Package, files []string) *project.Package {
	wider := *pkg
	wider.Sources, wider.Auxiliary = project.Unique(slices.Concat(pkg.Sources, files)), maps.Clone(pkg.Auxiliary)
	for _, file := range files {
		delete(wider.Auxiliary, file)
	}
	return &wider
}

// adoptions returns, for each server that runs with code of a package that is no
// server, its own package with that code. Such code is what it launches there,
// and what the folders around it install or configure. The other items are nil.
func adoptions(layout *project.Project, studies []*study) []*project.Package {
	serverOf := map[*project.Package]*study{}
	for i, pkg := range layout.Packages {
		if studies[i].server != nil {
			serverOf[pkg] = studies[i]
		}
	}
	wider, taken := make([]*project.Package, len(studies)), map[string]bool{}
	for i, pkg := range layout.Packages {
		if serverOf[pkg] == nil {
			continue
		}
		// One server is enough to answer for a file.
		orphans := func(files ...[]string) []string {
			return slices.DeleteFunc(slices.Concat(files...), func(file string) bool {
				isKnown := taken[file] || serverOf[layout.PackageOf(file)] != nil || studies[i].hasRead(file)
				taken[file] = true
				return isKnown
			})
		}
		launched, installed := orphans(pkg.Launches), []string(nil)
		for f := layout.Folder(pkg.Dir).Parent; f != nil; f = f.Parent {
			if around := f.Package; f.IsPackage() && serverOf[around] == nil {
				launched = append(launched, orphans(around.Configured)...)
				installed = append(installed, orphans(around.InstallFiles, around.BuildFiles)...)
			}
		}
		if len(launched)+len(installed) > 0 {
			with := *pkg
			with.Entries, with.BuildFiles = slices.Concat(pkg.Entries, launched), slices.Concat(pkg.BuildFiles, installed)
			wider[i] = &with
		}
	}
	return wider
}

// accountFor settles a package in which no server was found. Its scripts go to
// the servers that it holds or serves, and it is named if it may be a server itself.
func accountFor(pkg *project.Package, s *study, all []*study, layout *project.Project) (gaps []model.Gap) {
	if !pkg.Aside || pkg.SDK() != "" {
		gaps = s.gaps
	}
	isUsed := false
	for _, other := range all {
		if other.server == nil {
			continue
		}
		uses := slices.ContainsFunc(s.own, other.hasRead)
		if _, holds := project.Within(pkg.Dir, other.server.Dir); uses || holds {
			addScripts(other.server.Program, slices.Concat(pkg.InstallScripts, pkg.Scripts))
		}
		isUsed = isUsed || uses
	}
	if sdk := pkg.SDK(); sdk != "" && len(s.own) > 0 && !isUsed {
		span := pkg.Span
		if span.IsZero() {
			span = layout.Gap(model.GapDynamicTools, s.own[0], "").Span
		}
		gaps = append(gaps, model.NewGap(model.GapDynamicTools, span, "the package %s depends on %s, and no server was recognised in it", cmp.Or(pkg.Name, pkg.Dir), sdk))
	}
	return gaps
}

func (s *study) hasRead(file string) bool {
	_, read := slices.BinarySearch(s.read, file)
	return read
}
