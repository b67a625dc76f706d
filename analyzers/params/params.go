// Package params checks what a caller's arguments can make a server do: which
// of them reach a path, URL, shell, query or interpreter with no sufficient guard.
package params

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Analyzer reports the params rules.
var Analyzer = &analysis.Analyzer{Name: "params", Run: run}

// An entry is a tool, prompt or resource that has code.
type entry struct {
	behavior *model.Behavior
	// words are what it says of itself.
	words []model.Text
	// owners has the one name set that its findings list.
	owners model.Finding
	// later are the sinks that its arguments reach in a timer or a worker.
	later []*model.Sink
	// hook is what it answers, where it is no tool, prompt or resource.
	hook string
	// tool is nil for anything else.
	tool *model.Tool
	// startup is the server's start-up code, or nil.
	startup *model.Behavior
	// besideOpenRead is true where some tool of the server reads any path that it is given.
	besideOpenRead bool
}

func run(pass *analysis.Pass) {
	unconstrained(pass)
	var causes []cause
	reported := map[model.Span]bool{}
	all := entries(pass.Server)
	hits, readsAnyPath := make([][]hit, len(all)), false
	for i, e := range all {
		hits[i] = e.hits()
		readsAnyPath = readsAnyPath || e.tool != nil && slices.ContainsFunc(hits[i], e.readsAnyPath)
	}
	for i, e := range all {
		var unconfined []hit
		e.besideOpenRead = readsAnyPath
		for _, h := range hits[i] {
			// A route that leads to a tool's own code adds nothing to the tool's finding.
			if e.hook != "" && reported[h.sink.Call.Span] {
				continue
			}
			if reported[h.sink.Call.Span] = true; h.rule == "params/unconfined-path" {
				unconfined = append(unconfined, h)
			} else {
				pass.Report(e.finding(h))
			}
		}
		causes = append(causes, e.causes(unconfined)...)
		for _, finding := range e.headers() {
			pass.Report(finding)
		}
	}
	for _, finding := range merged(causes) {
		pass.Report(finding)
	}
}

func entries(server *model.Server) []entry {
	var all []entry
	tools := server.Tools
	if server.Program != nil {
		tools = slices.Concat(tools, server.Program.Unlisted)
	}
	for _, t := range tools {
		words := []model.Text{t.Name, t.Title, t.Description}
		for _, parameter := range t.Parameters() {
			words = append(words, parameter.Value.Get("description").AsText())
		}
		all = append(all, entry{behavior: t.Handler, words: words, owners: model.Finding{Tools: []string{t.Name.Value}}, later: laterSinks(server, t.Name.Value), tool: t})
	}
	for _, item := range server.Prompts {
		all = append(all, entry{behavior: item.Handler, words: []model.Text{item.Description}, owners: model.Finding{Prompts: []string{item.Name.Value}}})
	}
	for _, item := range server.Resources {
		all = append(all, entry{behavior: item.Handler, words: []model.Text{item.Description}, owners: model.Finding{Resources: []string{item.Name.Value}}})
	}
	if server.Program != nil {
		for _, item := range server.Program.Hooks {
			all = append(all, entry{behavior: item.Handler, words: []model.Text{item.Name}, hook: item.Name.Value})
		}
		for i := range all {
			all[i].startup = server.Program.Startup
		}
	}
	return slices.DeleteFunc(all, func(e entry) bool { return e.behavior == nil })
}

func laterSinks(server *model.Server, tool string) []*model.Sink {
	if server.Program == nil || server.Program.Startup == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(server.Program.Startup.Sinks), func(sink *model.Sink) bool {
		return !slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool { return flow.Origin.Owner == tool && !flow.Indirect })
	})
}

// says reports whether the entry's words have one of a section.
func (e entry) says(section table.Set) bool {
	return slices.ContainsFunc(e.words, func(text model.Text) bool { return section.HasAny(schema.Words(text.Value)) })
}

// hits judges each sink. A power that is offered openly is one finding,
// and covers whatever else the same caller could do with it.
func (e entry) hits() []hit {
	var judged, hits []hit
	for _, sink := range slices.Concat(e.behavior.Sinks, e.later, e.scripts(), e.operands()) {
		if h, found := e.judge(sink); found {
			judged = append(judged, h)
		}
	}
	var covered model.Class
	for _, h := range slices.Concat(judged, e.guesses(), e.relayedCode(), e.endpoints(), e.followedLinks()) {
		if h.covers&^covered == 0 && h.covers != 0 {
			continue
		}
		covered |= h.covers
		hits = append(hits, h)
	}
	var kept []hit
	for _, h := range hits {
		// An argument that may be a whole path was never meant to stay under the base that it is sometimes put below.
		if h.what == leavesBase && (e.offersAbsolute(h.flow) || slices.ContainsFunc(hits, func(other hit) bool {
			return other.what == namesAnyPath && other.flow.Origin == h.flow.Origin && other.flow.Field == h.flow.Field
		})) {
			h.rule, h.what = "params/unconfined-path", namesAnyPath
		}
		if h.covers != 0 || h.sink.Class&covered == 0 {
			kept = append(kept, h)
		}
	}
	return kept
}
