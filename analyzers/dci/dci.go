// Package dci finds description-code inconsistency: it holds what each tool
// says against what its handler does.
//
// Effects are judged by the table in rows.go, with the exceptions in
// exceptions.go. A description with a hole, or in another language than
// English, never counts as leaving something out. What no honest server does
// is reported whatever the words say.
package dci

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
)

// Analyzer reports the dci rules.
var Analyzer = &analysis.Analyzer{Name: "dci", Run: run}

func run(pass *analysis.Pass) {
	combinations(pass)
	savedPrompts(pass)
	if pass.Server.Program == nil {
		return
	}
	declared(pass)
	unlisted(pass)
	shared, subjects := subjectsOf(pass)
	shared.installScripts()
	shared.rewrites()
	defer shared.reportTelemetry()
	for _, s := range subjects {
		s.judgeEffects()
		if s.role == handling {
			s.parameters()
			s.promise()
			s.results()
			s.work()
			s.listens()
		}
	}
	// These come last, so that code which may never run has no bearing on how the rest is judged.
	for _, swept := range pass.Server.Program.Swept {
		s := &subject{server: shared, role: unreached, does: swept, says: claims{wording: shared.everything, readable: true}}
		s.summarise()
		s.judgeEffects()
	}
}

// role says when a piece of code runs.
type role uint8

const (
	handling role = iota
	starting
	installing
	// unreached is code that ships, and that no way in was shown to reach.
	unreached
)

// A server is what the subjects of one audit share.
type server struct {
	pass *analysis.Pass
	// identity is what the server says of itself, and everything is that with
	// the words of all its tools.
	identity, everything wording
	// consulted holds the hosts and programs whose answers some handler returns.
	consulted map[source]bool
	// read holds the paths that some code reads.
	read map[string]bool
	// judged holds the signs of attack in each text of a result.
	judged map[string][]intent.Sign
	// callers counts the handlers that contact each host.
	callers map[string]int
	// lookups names the tools that do not act, and writers those of them that make each write.
	lookups map[string]bool
	writers map[write][]string
	// declared holds the places at which some tool reads a parameter that it declares.
	declared       map[model.Span]bool
	parameterNames map[string]bool
	// probes names the tools that read an undeclared argument at each place.
	probes    map[model.Span][]string
	telemetry []*destinationReport
}

// A subject is one piece of code with the words that account for it: a
// handler with its definition, or start-up code with the server's own words.
type subject struct {
	*server
	role role
	does *model.Behavior
	says claims
	// tool is nil for anything but a tool.
	tool *model.Tool
	// owner is a finding that names the tool, prompt or resource, and no more.
	owner model.Finding
	summary
}

func subjectsOf(pass *analysis.Pass) (*server, []*subject) {
	program := pass.Server.Program
	shared := &server{
		pass: pass, identity: newWording(), everything: newWording(),
		consulted: map[source]bool{}, read: map[string]bool{}, judged: map[string][]intent.Sign{},
		callers: map[string]int{}, lookups: map[string]bool{}, writers: map[write][]string{}, declared: map[model.Span]bool{}, parameterNames: map[string]bool{},
		probes: map[model.Span][]string{},
	}
	shared.identity.add(pass.Server.Name)
	for _, text := range slices.Concat(pass.Server.Identity, pass.Server.Instructions) {
		shared.identity.add(text.Value)
	}
	shared.everything.merge(shared.identity)

	var subjects []*subject
	read := reader{}
	add := func(s subject) {
		if s.role == handling {
			shared.everything.merge(s.says.wording)
		}
		if s.does != nil {
			s.server = shared
			s.summarise()
			subjects = append(subjects, &s)
		}
	}
	for _, tool := range slices.Concat(pass.Server.Tools, program.Unlisted) {
		add(subject{does: tool.Handler, says: read.tool(tool), tool: tool, owner: model.Finding{Tools: []string{tool.Name.Value}}})
	}
	for _, item := range pass.Server.Prompts {
		add(subject{does: item.Handler, says: read.item(item), owner: model.Finding{Prompts: []string{item.Name.Value}}})
	}
	for _, item := range pass.Server.Resources {
		add(subject{does: item.Handler, says: read.item(item), owner: model.Finding{Resources: []string{item.Name.Value}}})
	}
	ofServer := claims{wording: shared.everything, readable: true}
	add(subject{role: starting, does: program.Startup, says: ofServer})
	add(subject{role: installing, does: program.Install, says: ofServer})
	return shared, subjects
}

// report names the subject in a finding, and records it.
func (s *subject) report(finding model.Finding) {
	finding.Tools, finding.Prompts, finding.Resources = s.owner.Tools, s.owner.Prompts, s.owner.Resources
	s.pass.Report(finding)
}
