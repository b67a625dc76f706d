package lang

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/shape"
)

// A study is what one package turned out to be.
type study struct {
	// server is nil for a package that holds none; its gaps are then in gaps.
	server *model.Server
	gaps   []model.Gap
	// read names the files that were evaluated, sorted, and own those of them that start this package.
	read, own []string
	// missed are the files that the server needs, and whose effects were not recorded.
	missed []string
	// offered holds the names of the tools that were registered from each starting file.
	offered map[string][]string
}

// exhaustive is set by the test that summaries change no result.
var exhaustive bool

// studyPackage evaluates a package. What its code turns out to load or run
// among the files that were left out is part of it, and it is evaluated anew with them.
func studyPackage(ctx context.Context, shared *workspace, pkg *project.Package) *study {
	const maxRounds = 3
	files := &loader{workspace: shared, pkg: pkg, given: map[string]*ir.Module{}}
	defer files.close()
	for round := 1; ; round++ {
		s := evaluate(ctx, files, round == maxRounds)
		if len(s.missed) == 0 {
			return s
		}
		if round == maxRounds {
			s.server.Gaps = append(s.server.Gaps, shared.Gap(model.GapLimit, s.missed[0], "the server runs this file through too many others for it to be followed"))
			return s
		}
		files.pkg = withSources(files.pkg, s.missed)
	}
}

func evaluate(ctx context.Context, files *loader, isLast bool) *study {
	tree, pkg := files.Tree, files.pkg
	s := &study{gaps: slices.Clone(pkg.Gaps), offered: map[string][]string{}}
	starts := slices.Concat(pkg.Entries, pkg.Sources)
	files.parseAhead(ctx, starts)
	guard := func(span model.Span, work func()) {
		defer func() {
			if fault := recover(); fault != nil {
				s.gaps = append(s.gaps, model.NewGap(model.GapFault, span, "following this code failed: %s", fmt.Sprint(fault)))
			}
		}()
		if ctx.Err() == nil {
			work()
		}
	}

	m := eval.New(files, languages, library.New())
	taught := taughtFor(tree, pkg)
	m.Teach(taught)
	m.Exhaustive = exhaustive
	registry := newRegistry(m, pkg)
	registry.Taught = taught
	startup, install := &model.Behavior{}, &model.Behavior{}
	start := func(file string, phase eval.Phase) {
		guard(model.Span{File: files.Lower(file).File}, func() {
			module := m.Start(file, phase)
			phase.Behavior.Language = module.Code.Language.String()
			enterDeclared(m, module, files, phase)
		})
	}
	for _, file := range pkg.InstallFiles {
		if !slices.Contains(pkg.Entries, file) {
			start(file, eval.Phase{Behavior: install})
		}
	}
	for _, file := range starts {
		if !pkg.Auxiliary[file] {
			s.offered[file] = registry.ToolsDefinedBy(func() { start(file, eval.Phase{Behavior: startup}) })
		}
	}
	// These come late, so that what they import of the server is not taken for a part of the build.
	for _, file := range pkg.BuildFiles {
		start(file, eval.Phase{Behavior: install})
	}
	for _, file := range starts {
		if pkg.Auxiliary[file] {
			start(file, eval.Phase{Behavior: startup, Muted: true, Quiet: true})
		}
	}
	if len(m.Modules) > 0 {
		somewhere := model.Span{File: m.Modules[0].Code.File}
		guard(somewhere, func() { registry.Discover(eval.Phase{Behavior: startup, Deferred: true}) })
		if registry.IsServer() {
			guard(somewhere, func() { s.server = registry.Build(guard) })
			guard(somewhere, func() { registry.RunHooks(s.server, eval.Phase{Behavior: startup, Deferred: true}, guard) })
			guard(somewhere, func() { m.RunWorkers(startup, guard) })
		}
	}
	if s.server == nil && len(pkg.Foreign) == 0 && tree.AssumeServers && (len(m.Modules) > 0 || len(pkg.InstallScripts) > 0) {
		s.server = &model.Server{Kind: model.KindSource, Span: pkg.Span, Assumed: true, Program: &model.Program{}}
		if pkg.Span.IsZero() && len(m.Modules) > 0 {
			s.server.Span.File = m.Modules[0].Code.File
		}
	}
	for _, module := range m.Modules {
		s.read = append(s.read, module.Place.File)
		if s.server != nil && !pkg.Auxiliary[module.Place.File] && !slices.Contains(pkg.BuildFiles, module.Place.File) && module.Code.File != nil {
			s.server.Program.Sources = append(s.server.Program.Sources, module.Code.File)
		}
		s.gaps = append(s.gaps, module.Code.Gaps...)
	}
	slices.Sort(s.read)
	s.own = slices.DeleteFunc(starts, func(file string) bool { return pkg.Auxiliary[file] })
	s.gaps = append(s.gaps, m.Ledger.Gaps...)
	if s.server == nil && len(pkg.Foreign) > 0 {
		s.server = &model.Server{Kind: model.KindSource, Span: pkg.Foreign[0].Span, Program: &model.Program{}}
	}
	if s.server != nil {
		s.complete(tree, pkg, startup, install)
		s.server.Program.Taught = taught
		if guard(s.server.Span, func() { s.followCommands(m, files) }); len(s.missed) > 0 && !isLast {
			return s // It will be evaluated anew.
		}
		known := len(s.gaps)
		// Nothing is seen to load these, so they define no tools and leave no gaps. They are only swept.
		if dormant := (&model.Behavior{}); len(pkg.Dormant) > 0 {
			for _, file := range pkg.Dormant {
				start(file, eval.Phase{Behavior: dormant})
			}
			for _, module := range m.Modules {
				module.Missed = false // What only these import is no part of the server.
			}
			s.server.Program.Swept = append(s.server.Program.Swept, dormant)
		}
		guard(s.server.Span, func() { s.gaps = append(s.gaps, sweep(s.server, m, guard)...) })
		guard(s.server.Span, func() { addFacts(s.server, files, m) })
		guard(s.server.Span, func() {
			run := s.followCommands(m, files)
			s.gaps = append(s.gaps, run.Gaps...)
			addScripts(s.server.Program, run.Scripts)
		})
		s.server.Gaps = append(s.server.Gaps, s.gaps[known:]...)
	}
	return s
}

// addFacts gives the model what analyzers would otherwise have to read from the source.
func addFacts(server *model.Server, files *loader, m *eval.Machine) {
	server.Program.Unlinked = unlinked(server, files.pkg, m)
	server.Program.Credentials = credentials(server, files, m)
	modules := make([]*ir.Module, len(m.Modules))
	for i, module := range m.Modules {
		modules[i] = module.Code
	}
	shape.Fill(server, modules, m.Callees)
}

// complete adds what is known of the package to its server.
func (s *study) complete(tree *model.Tree, pkg *project.Package, startup, install *model.Behavior) {
	server := s.server
	server.Unnamed = server.Name == "" && pkg.Name == ""
	server.Dir, server.Name = pkg.Dir, cmp.Or(server.Name, pkg.Name, tree.Name)
	program := server.Program
	program.Startup, program.Install = startup, install
	program.InstallScripts, program.Scripts, program.Dependencies = pkg.InstallScripts, slices.Clip(pkg.Scripts), pkg.Dependencies
	server.Gaps = slices.Concat(server.Gaps, s.gaps, pkg.Foreign)
	// Code that was not followed to its end may have registered more.
	server.ToolsComplete = server.ToolsComplete && !slices.ContainsFunc(server.Gaps, func(gap model.Gap) bool {
		return gap.Tool == "" && gap.Kind != model.GapHarmlessParseError && gap.Kind != model.GapNoHandler && gap.Kind != model.GapUnresolved && gap.Kind != model.GapLost
	})
}
