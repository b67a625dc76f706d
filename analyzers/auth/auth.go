// Package auth checks a server's own defences, and how it handles credentials.
//
// A flaw that the code shows is a finding of its own weight. A defence that is
// merely absent may be supplied by a gateway, so it is "not seen", and low or
// info. What only a network server needs is not asked of one on stdio.
package auth

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Analyzer reports the auth rules.
var Analyzer = &analysis.Analyzer{Name: "auth", Run: run}

func run(pass *analysis.Pass) {
	credentialParameters(pass)
	launchCredentials(pass)
	if program := pass.Server.Program; program == nil || program.Startup == nil {
		return
	}
	s := newServer(pass)
	s.literals()
	s.leaks()
	s.elicitations()
	s.cors()
	s.certificates()
	s.redirects()
	s.debugModes()
	// These defences have findings and no row: code that looks like one too often is none.
	s.egress()
	s.errors()
	s.auditLog()

	signature, claims := s.tokens()
	for _, row := range []struct {
		name string
		outcome
	}{
		{"authentication", s.authentication()},
		{"origin check", s.originCheck()},
		{"JWT algorithm", signature},
		{"JWT claims", claims},
		{"scopes", s.scopes()},
		{"tenant isolation", s.tenants()},
		{"bound SQL", s.boundSQL()},
		{"path confinement", s.confinement()},
		{"limits", s.limits()},
		{"rate limit", s.rateLimit()},
	} {
		pass.Defences = append(pass.Defences, row.defence(row.name))
	}
}

// A server is what the checks of one audit share.
type server struct {
	pass *analysis.Pass
	// units are all the code: start-up first, then each handler. tools are the tools among them.
	units, tools []*unit
	startup      *unit
	checks       []*check
	exposure
	// verifier is where callers are authenticated, or nowhere.
	verifier model.Span
	// authorising holds the checks that test a caller's rights.
	authorising map[checkKey]bool
	// layouts holds each query's text once it has been read.
	layouts map[string]*layout
	// passthrough is the finding for the first request that carries the caller's token, or nil.
	passthrough *model.Finding
}

// A unit is a handler or the start-up code.
type unit struct {
	*model.Behavior
	// tool is nil for anything but a tool.
	tool *model.Tool
	// owner is a finding that names the tool, prompt or resource, and no more.
	owner  model.Finding
	checks []*check
}

func newServer(pass *analysis.Pass) *server {
	program := pass.Server.Program
	s := &server{layouts: map[string]*layout{}, pass: pass, startup: &unit{Behavior: program.Startup}}
	s.units = []*unit{s.startup}
	for _, tool := range slices.Concat(pass.Server.Tools, program.Unlisted) {
		s.units = append(s.units, &unit{Behavior: tool.Handler, tool: tool, owner: model.Finding{Tools: []string{tool.Name.Value}}})
	}
	for _, item := range pass.Server.Prompts {
		s.units = append(s.units, &unit{Behavior: item.Handler, owner: model.Finding{Prompts: []string{item.Name.Value}}})
	}
	for _, item := range pass.Server.Resources {
		s.units = append(s.units, &unit{Behavior: item.Handler, owner: model.Finding{Resources: []string{item.Name.Value}}})
	}
	s.units = slices.DeleteFunc(s.units, func(u *unit) bool { return u.Behavior == nil })
	s.tools = slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return u.tool == nil })
	s.readChecks()
	s.exposure = s.findExposure()
	s.verifier = s.findVerifier()
	s.authorising = s.findAuthorising()
	return s
}

// report records a finding about a unit.
func (s *server) report(u *unit, finding model.Finding) {
	finding.Tools, finding.Prompts, finding.Resources = u.owner.Tools, u.owner.Prompts, u.owner.Resources
	s.pass.Report(finding)
}

// tagged returns the unit's calls that have one of the tags.
func (u *unit) tagged(tags ...string) []*model.Call {
	var calls []*model.Call
	for _, call := range u.Calls {
		if slices.Contains(tags, call.Tag) {
			calls = append(calls, call)
		}
	}
	return calls
}

// owns reports whether a place is in the server's own program. What another
// program of the repository does is no defence of this one. Fixture: go-other-program.
func (s *server) owns(place model.Span) bool { return !s.pass.Server.Program.Unlinked[place.File] }

// ownCalls is tagged, within the server's own program.
func (s *server) ownCalls(u *unit, tags ...string) []*model.Call {
	return slices.DeleteFunc(u.tagged(tags...), func(call *model.Call) bool { return !s.owns(call.Span) })
}

// An outcome is what was learnt of one defence. The zero value is "not applicable".
type outcome struct {
	// at is the first place where it was seen.
	at model.Span
	// missing is true where some place that needs it lacks it.
	missing bool
}

func (o *outcome) seen(at model.Span) {
	if o.at.IsZero() {
		o.at = at
	}
}

// needed is the outcome for a defence that applies, and was seen at a place or nowhere.
func needed(at model.Span) outcome { return outcome{at: at, missing: at.IsZero()} }

func (o outcome) defence(name string) model.Defence {
	switch {
	case o.missing:
		return model.Defence{Name: name, State: model.NotSeen}
	case o.at.IsZero():
		return model.Defence{Name: name, State: model.NotApplicable}
	}
	return model.Defence{Name: name, State: model.Seen, Span: o.at}
}
